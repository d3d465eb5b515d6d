"""The paper's Tables 1 to 4 and its stage-by-stage plots, over random draws of the labelled clips.

Each draw trains on three clips of how2sign_5 and validates on a fourth. Experiment 1 tests on that signer's other
labelled clips, and experiment 2 on how2sign_1.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from spelling_corpus import draw_clips, labelled, load, parser, show, spread

from signcam.segmenters.metrics import assess
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import CLASSIC
from signcam.segmenters.segmenter import segment
from signcam.segmenters.tiers.smoothing import Smoothing
from signcam.segmenters.training import Learner
from signcam.segmenters.training.augment import Take
from signcam.segmenters.training.self_training import self_train
from signcam.segmenters.training.splits import unlabelled_takes

PAPER = replace(CLASSIC, tier=replace(CLASSIC.tier, name="spans"))  # under another name, no letters are read
UNSMOOTHED = Smoothing(0, 0, 0)
MANY = 20
STAGES = ("without unlabelled data", "with 1 unlabelled clip", f"with {MANY} unlabelled clips")


def takes(clips):
    return [Take(clip.frames, clip.targets) for clip in clips]


def stages(recipe, four, unlabelled, relabel=lambda chosen: chosen):
    """The model at each of `STAGES`."""
    learner = Learner(recipe, takes(four[3:]))
    first = learner.learn(takes(four[:3]))
    later = list(self_train(first, unlabelled, lambda chosen: learner.learn(relabel(chosen)), recipe.self_training))
    return first, later[0], later[-1]


def alone(model, number):
    return replace(model, members=(replace(model.members[number], weight=1.0),), smoothing=UNSMOOTHED)


def accuracies(model, clips):
    on_k, on_dk, final = (
        assess(Model.of(each), clips, each.name) for each in (alone(model, 0), alone(model, 1), model)
    )
    return 1 - on_k.frame_error, 1 - on_dk.frame_error, 1 - final.frame_error, final.frame_f1


def diagnose(recipe, four, others):
    """Self-train on clips whose labels are known but hidden, then again with the chosen frames' true labels."""
    pool, tested = others[::2], others[1::2]
    truth, right = {id(clip.frames): clip.targets for clip in pool}, {1: [], -1: []}

    def note(chosen):
        for frames, targets in chosen:
            for kind, marks in right.items():
                marks += (truth[id(frames)][targets == kind] == kind).tolist()
        return chosen

    def correct(chosen):
        return [Take(frames, truth[id(frames)] * (targets != 0)) for frames, targets in chosen]

    first, _, guessed = stages(recipe, four, takes(pool), note)
    told = stages(recipe, four, takes(pool), correct)[-1]
    errors = (assess(Model.of(model), tested, model.name).frame_error for model in (first, guessed, told))
    return np.mean(right[1] or [0]), np.mean(right[-1]), *errors


def plot(before, after, clip, path):
    figure, rows = plt.subplots(5, 2, figsize=(9, 5.5), sharex=True, sharey=True, layout="constrained")
    for column, title, model in zip(rows.T, STAGES[::2], (before, after), strict=True):
        models = alone(model, 0), alone(model, 1), replace(model, smoothing=UNSMOOTHED), model
        lines = [
            clip.targets,
            *([score.value for score in segment(Model.of(each), clip.frames, each.name)[0]] for each in models),
        ]
        for axes, name, line in zip(column, ("Labels", "On K", "On dK", "Weighted", "Smoothed"), lines, strict=True):
            axes.axhline(0, color="0.7", linewidth=0.5)
            axes.fill_between(range(len(line)), -1.1, 1.1, where=clip.targets > 0, color="#f3d9a4", step="mid")
            axes.plot(line, color="#14567a", linewidth=1.2, drawstyle="steps-mid")
            axes.set(ylabel=name, ylim=(-1.1, 1.1), yticks=(-1, 1))
            axes.label_outer()
        column[0].set_title(title.capitalize())
        column[-1].set_xlabel("Frame")
    figure.savefig(path, dpi=90)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--draws", type=int, default=10)
    arguments.add_argument("--plots", type=Path, default=Path(), metavar="DIR")
    options = arguments.parse_args()
    options.plots.mkdir(parents=True, exist_ok=True)
    clips = load(options.data)[1]
    unlabelled = unlabelled_takes(clips, PAPER.tier)
    accuracy, weights, causes = defaultdict(list), defaultdict(list), []
    for draw in range(options.draws):
        rng = np.random.default_rng(draw)
        four, others = draw_clips(labelled(clips, "how2sign_5"), 4, rng)
        chosen = [unlabelled[number] for number in rng.permutation(len(unlabelled))[:MANY]]
        experiments = {1: others, 2: labelled(clips, "how2sign_1")}
        for smoothed, smoothing in ((True, CLASSIC.tier.smoothing), (False, UNSMOOTHED)):
            models = stages(replace(PAPER, tier=replace(PAPER.tier, smoothing=smoothing), seed=draw), four, chosen)
            for stage, model in zip(STAGES, models, strict=True):
                weights[smoothed, stage].append([member.weight for member in model.members])
                for number, tested in experiments.items():
                    accuracy[smoothed, number, stage].append(accuracies(model, tested))
            for number, tested in experiments.items() if smoothed and not draw else ():
                clip = max(tested, key=lambda clip: (clip.targets > 0).sum())
                plot(models[0], models[-1], clip, options.plots / f"stages-{number}.png")
        causes.append(diagnose(replace(PAPER, seed=draw), four, others))

    def cells(draws):
        return map(spread, np.transpose(draws))

    for first, smoothed, note in ((1, True, ""), (3, False, ", without smoothing")):
        rows = [(f"{n}. {stage}", *cells(accuracy[smoothed, n, stage])) for n in (1, 2) for stage in STAGES]
        show(f"Table {first}: accuracy{note}", ("Experiment", "On K", "On dK", "Final", "Final frame F1"), *rows)
        rows = [(stage.capitalize(), *cells(weights[smoothed, stage])) for stage in STAGES]
        show(f"Table {first + 1}: weights{note}", ("Both experiments", "On K", "On dK"), *rows)
    names = "Added positives that are right", "Added negatives that are right", "Error before", "Error after"
    rows = zip((*names, "Error after, had the added frames their true labels"), cells(causes), strict=True)
    show("Self-training on clips whose labels are hidden", ("What", "Share"), *rows)


if __name__ == "__main__":
    main()
