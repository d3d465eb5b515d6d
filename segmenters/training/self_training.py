"""Learning from unlabelled frames, which get their labels from their neighbours by way of smoothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.metrics import runs_of
from signcam.segmenters.model import Model
from signcam.segmenters.scoring import score_frames
from signcam.segmenters.training.augment import Take


@dataclass(frozen=True)
class SurestFrames:
    """The paper's choice: a clip's p and n most confident frames. None is given a label that its score opposes."""

    positives: int = 8
    negatives: int = 8

    def choose(self, values: Array, times: Array) -> Array:
        targets = np.zeros(len(values), np.int8)
        for sign, most in ((1, self.positives), (-1, self.negatives)):
            surest = np.argsort(-sign * values, kind="stable")[:most]
            targets[surest[sign * values[surest] > 0]] = sign
        return targets


@dataclass(frozen=True)
class WholeSpans:
    """A confident frame vouches for the doubtful ones beside it, and those are the ones that teach something.

    A run of values above `edge` is fingerspelling if it reaches `peak` and lasts `shortest_s`. It stays unlabelled if
    it only passes zero. Everything else is negative.
    """

    peak: float = 0.4
    edge: float = -0.4
    shortest_s: float = 0.45

    def choose(self, values: Array, times: Array) -> Array:
        targets = np.full(len(values), -1, np.int8)
        for start, stop in runs_of(values > self.edge):
            if (highest := values[start:stop].max()) > 0:
                targets[start:stop] = highest > self.peak and times[stop - 1] - times[start] >= self.shortest_s
        return targets


@dataclass(frozen=True)
class SelfTraining:
    """Clips are dealt into `rounds` groups, with a retraining after each. With None, each clip is a round."""

    choice: SurestFrames | WholeSpans = SurestFrames()
    rounds: int | None = None

    def groups(self, takes: Sequence[Take]) -> list[Sequence[Take]]:
        count = min(self.rounds or len(takes), len(takes))
        return [takes[first::count] for first in range(count)]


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
