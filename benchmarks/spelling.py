"""Fingerspelling spans on signers whom no part of the model saw, and what each view and part of the training adds."""

from dataclasses import replace

import numpy as np
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from spelling_corpus import labelled, load, parser, pooled, show, unseen, with_tier

from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.metrics import Figures, compare
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import CLASSIC, DEFAULT, network
from signcam.segmenters.segmenter import segment
from signcam.segmenters.tiers.smoothing import Smoothing
from signcam.stream.offline.corpora import assess_signers
from signcam.stream.offline.reports import HEADINGS, cells, signer_table, view_table

CONTINUOUS = ("how2sign_1", "how2sign_5")


def only_views(model, views):
    members = [member for member in model.tiers["fingerspelling"].members if member.view in views]
    total = sum(member.weight for member in members)
    weights = [member.weight / total if total else 1 / len(members) for member in members]
    return with_tier(model, members=tuple(replace(m, weight=w) for m, w in zip(members, weights, strict=True)))


def area(model, clips):
    """Under the ROC curve of the unsmoothed vote, on the labelled frames that have a hand."""
    votes = np.concatenate([[score.raw for score in segment(model, clip.frames)[0]] for clip in clips])
    targets = np.concatenate([clip.targets * clip.frames["seen"] for clip in clips])
    return f"{roc_auc_score(targets[targets != 0], votes[targets != 0]):.2f}"


def neighbours(model_for, clips):
    """Each two of a signer's words in one movement: the first ends with its last shape, and the second starts with its
    first a fifth of a second later. The words are cut where the model puts their edges when each stands alone.
    """
    figures = Figures()
    for signer in CONTINUOUS:
        model = model_for(signer)
        words = [
            (clip, span)
            for clip in labelled(clips, signer)
            for span in segment(model, clip.frames)[1]
            if (clip.targets[clip.frames_in(span)] > 0).mean() > 0.7
        ]
        for (one, first), (other, second) in zip(words, words[1:] + words[:1], strict=True):
            head, tail = (
                one.frames[: one.frames_in(first).stop][-150:],
                other.frames[other.frames_in(second).start :][:150],
            )
            head, tail = head[head["time"] > first.start - 0.3].copy(), tail[tail["time"] < second.end + 0.3].copy()
            tail["time"] += (shift := head["time"][-1] + 0.2 - tail["time"][0])
            tail["hands"][:, 0] += head["hands"][-1, 0, 0] - tail["hands"][0, 0, 0]
            stretches = Stretch(first.start, first.end, True), Stretch(second.start + shift, second.end + shift, True)
            clip = Clip(np.concatenate([head, tail]), (*stretches, Stretch(0, 1e3, False)))
            figures += compare(segment(model, clip.frames)[1], clip)
    return figures


def look_alikes(clips):
    model, rows = Model.load(), []
    for name in ("numbers/numbers", "numbers/Num", "gestures/"):
        chosen = [clip for clip in clips if clip.name.startswith(name)]
        labels = [score.label for clip in chosen for score in segment(model, clip.frames)[0]]
        rows.append((name, f"{pooled(lambda _: model, chosen).false_share:.1%}", f"{np.mean(labels):.1%}"))
    show("Not fingerspelling, by the shipped model", ("Clips", "Frames in spans", "Frames labelled at once"), *rows)
    (clip,) = (clip for clip in clips if clip.name.startswith("short_words/"))
    spans = segment(model, clip.frames)[1]
    found = [[s.value for s in spans if s.start < word.end and s.end > word.start] for word in clip.stretches]
    show("Short words", ("Word", "Read"), *((w.text, " ".join(f)) for w, f in zip(clip.stretches, found, strict=True)))


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--quick", action="store_true", help="skip the rows that need further training")
    options = arguments.parse_args()
    entries, clips = load(options.data)
    tested, model_for = labelled(clips), unseen(options)
    print(
        view_table(Model.load().only("fingerspelling")),
        signer_table(dict(assess_signers(model_for, tested))),
        sep="\n\n",
    )

    continuous = [clip for clip in tested if clip.signer in CONTINUOUS]
    parts = {
        "All, without clips picked by motion": [clip for clip in tested if not entries[clip.name].picked_by_motion],
        "How2Sign": continuous,
    }
    rows = [(name, *cells(pooled(model_for, part))) for name, part in parts.items()]
    show("Parts", ("Clips", *HEADINGS), *rows, ("Two words in one movement", *cells(neighbours(model_for, clips))))
    look_alikes(load(options.data, "more_signing")[1])

    def row(name, model_for):
        everyone, signing = pooled(model_for, tested), pooled(model_for, continuous)
        return name, *(f"{value:.2f}" for each in (everyone, signing) for value in (each.frame_f1, each.span_f1))

    def changed(change, *settings, **named):
        return lambda signer: change(model_for(signer), *settings, **named)

    views = [*DEFAULT.estimators, "letters"]
    rows = [row("Default", model_for), row("Only letters", changed(only_views, {"letters"}))]
    rows += [row(f"Without {view}", changed(only_views, set(views) - {view})) for view in views]
    rows.append(row("No smoothing or latch", changed(with_tier, smoothing=Smoothing(0, 0, 0))))
    if not options.quick:
        rows.append(row("Another seed", unseen(options, replace(DEFAULT, seed=1))))
        rows.append(row("No self-training", unseen(options, DEFAULT, labelled)))
        # Without augmentation there are a tenth as many rows, so the networks get ten times the passes.
        longer = {
            view: clone(each).set_params(max_iter=10 * each.max_iter) for view, each in DEFAULT.estimators.items()
        }
        plain = replace(DEFAULT, draws=0, estimators=longer)
        rows.append(row("No self-training or augmentation", unseen(options, plain, labelled)))
        rows.append(row("Classic, no self-training", unseen(options, CLASSIC, labelled)))
    show("Ablation", ("Model", "Frame F1", "Word F1", "How2Sign frame F1", "How2Sign word F1"), *rows)

    paper = unseen(options, replace(DEFAULT, estimators={"curvature_change": network(8)}), labelled)
    models = dict.fromkeys(views, model_for) | {"curvature_change": paper}
    rows = [
        (view, *(area(only_views(models[view](signer), {view}), labelled(clips, signer)) for signer in CONTINUOUS))
        for view in models
    ]
    show("Each view alone: area under the ROC curve", ("View", *CONTINUOUS), *rows)


if __name__ == "__main__":
    main()
