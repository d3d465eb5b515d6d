"""Learning from unlabelled frames, which get their labels from their neighbours by way of smoothing."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from signcam.segmenters.model import Model
from signcam.segmenters.pseudo_labels import SelfTraining, SurestFrames, WholeSpans
from signcam.segmenters.scoring import score_frames
from signcam.segmenters.training.augment import Take


def self_train(
    model: Model, takes: Sequence[Take], learn: Callable[[list[Take]], Model], settings: SelfTraining
) -> Iterator[Model]:
    """The model after each round. In `takes`, a target other than 0 marks each frame that may be given a label.

    `learn` adds newly labelled frames to all that it was given before, retrains, and weighs the views again.
    """
    for group in settings.groups(takes):
        labelled = [_labelled(take, model, settings.choice) for take in group]
        if any(take.targets.any() for take in labelled):
            model = learn(labelled)
        yield model


def _labelled(take: Take, model: Model, choice: SurestFrames | WholeSpans) -> Take:
    free, targets = np.flatnonzero(take.targets), np.zeros(len(take.frames), np.int8)
    values = np.array([score.value for score in score_frames(model, take.frames)])
    targets[free] = choice.choose(values[free], take.frames["time"][free])
    return Take(take.frames, targets)
