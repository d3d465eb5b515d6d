"""Learning from unlabelled frames, which get their labels from their neighbours by way of smoothing."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from signcam.segmenters.augment import Take
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import SelfTraining
from signcam.segmenters.scoring import score_frames
from signcam.trackers.values import Array


def self_train(
    model: Model, takes: Sequence[Take], learn: Callable[[list[Take]], Model], settings: SelfTraining
) -> Iterator[Model]:
    """The model after each round. In `takes`, a target of 1 marks each frame that may be given a label.

    `learn` adds newly labelled frames to all that it was given before, retrains and weighs the views again.
    """
    for group in np.array_split(np.arange(len(takes)), count_rounds(takes, settings) or 1):
        labelled = [Take(takes[each].frames, confident(model, takes[each], settings)) for each in group]
        if any(take.targets.any() for take in labelled):
            model = learn(labelled)
        if len(group):
            yield model


def count_rounds(takes: Sequence[Take], settings: SelfTraining) -> int:
    return min(settings.rounds or len(takes), len(takes))


def confident(model: Model, take: Take, settings: SelfTraining) -> Array:
    """Targets for the free frames that the model is surest of, and 0 for the rest."""
    values = np.array([score.value for score in score_frames(model, take.frames)])
    values *= (take.targets != 0) & take.frames["seen"]
    targets = np.zeros(len(values), np.int8)
    for sign, most in ((1, settings.positives), (-1, settings.negatives)):
        surest = np.argsort(-sign * values, kind="stable")[:most]
        targets[surest[sign * values[surest] > settings.confidence]] = sign
    return targets
