"""Which unlabelled frames self-training labels, and in how many rounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.tiers.spans import LONGEST_FRAME_S, runs_of

Item = TypeVar("Item")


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

    A run of values above `edge` is positive if it reaches `peak` and lasts `shortest_s`. It stays unlabelled if
    it only passes zero. Everything else is negative. No run crosses a gap in the times.
    """

    peak: float = 0.4
    edge: float = -0.4
    shortest_s: float = 0.45

    def choose(self, values: Array, times: Array) -> Array:
        targets = np.full(len(values), -1, np.int8)
        breaks = np.flatnonzero(np.diff(times) > LONGEST_FRAME_S) + 1
        for first, last in pairwise([0, *breaks, len(values)]):
            for start, stop in first + runs_of(values[first:last] > self.edge):
                if (highest := values[start:stop].max()) > 0:
                    targets[start:stop] = highest > self.peak and times[stop - 1] - times[start] >= self.shortest_s
        return targets


@dataclass(frozen=True)
class SelfTraining:
    """Clips are dealt into `rounds` groups, with a retraining after each. With None, each clip is a round."""

    choice: SurestFrames | WholeSpans = SurestFrames()
    rounds: int | None = None

    def groups(self, takes: Sequence[Item]) -> list[Sequence[Item]]:
        count = min(self.rounds or len(takes), len(takes))
        return [takes[first::count] for first in range(count)]
