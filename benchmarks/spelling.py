"""Fingerspelling on signers whom the model never saw, and what each view and each part of the training adds."""

from dataclasses import replace

from sklearn.base import clone
from spelling_corpus import labelled, load, parser, show, trainable

from signcam.segmenters.metrics import Figures, assess
from signcam.segmenters.recipes import CLASSIC, DEFAULT
from signcam.segmenters.tiers.smoothing import Smoothing
from signcam.stream.offline.corpora import assess_signers, unseen_models
from signcam.stream.offline.reports import HEADINGS, cells, signer_table


def pooled(model_for, clips):
    return sum((assess(model_for(clip.signer), [clip]) for clip in clips), Figures())


def only_views(model, views):
    tier = model.tiers["fingerspelling"]
    members = [member for member in tier.members if member.view in views]
    total = sum(member.weight for member in members)
    return model.of(replace(tier, members=tuple(replace(each, weight=each.weight / (total or 1)) for each in members)))


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--quick", action="store_true", help="skip the rows that need further training")
    options = arguments.parse_args()
    entries, clips = load(options.data)
    tested, lessons = labelled(clips), trainable(clips)
    model_for = unseen_models(lessons, DEFAULT)
    print(signer_table(dict(assess_signers(model_for, tested))))

    continuous = [clip for clip in tested if clip.name.startswith("how2sign/")]
    parts = {
        "All, without clips picked by motion": [clip for clip in tested if not entries[clip.name].picked_by_motion],
        "How2Sign": continuous,
        "How2Sign, without clips picked by motion": [c for c in continuous if not entries[c.name].picked_by_motion],
        "The sign clips of dpan_words": [
            clip for clip in tested if clip.name.startswith("dpan_words/") and entries[clip.name].labels == {"sign"}
        ],
    }
    show("Parts", ("Clips", *HEADINGS), *((name, *cells(pooled(model_for, part))) for name, part in parts.items()))

    def row(name, model_for):
        everyone, signing = pooled(model_for, tested), pooled(model_for, continuous)
        return name, *(f"{value:.2f}" for each in (everyone, signing) for value in (each.frame_f1, each.span_f1))

    def changed(change, *settings):
        return lambda signer: change(model_for(signer), *settings)

    views, headings = list(DEFAULT.estimators), ("Frame F1", "Span F1", "How2Sign frame F1", "How2Sign span F1")
    rows = [row("Default", model_for)]
    rows += [row(f"Only {view}", changed(only_views, {view})) for view in views]
    rows += [row(f"Without {view}", changed(only_views, set(views) - {view})) for view in views]
    rows.append(row("Votes of -1 or 1", changed(lambda model: replace(model, rated=False))))
    rows.append(row("No smoothing or latch", changed(lambda model: replace(model, smoothing=Smoothing(0, 0, 0)))))
    if not options.quick:
        rows.append(row("Another seed", unseen_models(lessons, replace(DEFAULT, seed=1))))
        rows.append(row("No self-training", unseen_models(labelled(lessons), DEFAULT)))
        # Without augmentation there are a tenth as many rows, so the networks get ten times the passes.
        longer = {view: clone(each).set_params(max_iter=30) for view, each in DEFAULT.estimators.items()}
        plain = replace(DEFAULT, draws=0, estimators=longer)
        rows.append(row("No self-training or augmentation", unseen_models(labelled(lessons), plain)))
        rows.append(row("Classic, no self-training", unseen_models(labelled(lessons), CLASSIC)))
    show("Ablation", ("Model", *headings), *rows)


if __name__ == "__main__":
    main()
