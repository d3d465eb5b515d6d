"""What a model learns from and is scored on."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from signcam.segmenters.frames import to_frames
from signcam.segmenters.values import Observation
from signcam.trackers.values import Array

# Labels come in whole milliseconds, so an edge may lie this far after the frame that it means.
ROUNDING_S = 0.002


@dataclass(frozen=True)
class Stretch:
    """Seconds that are known to be fingerspelling, or known not to be. `end` is the first moment outside."""

    start: float
    end: float
    spelling: bool


@dataclass(frozen=True, eq=False)
class Clip:
    """Continuous footage of one signer. Time outside every stretch is unlabelled, never negative."""

    frames: Array
    stretches: tuple[Stretch, ...] = ()
    name: str = ""
    signer: str = ""

    @classmethod
    def of(
        cls, observations: Iterable[Observation], stretches: Iterable[Stretch] = (), name: str = "", signer: str = ""
    ) -> "Clip":
        """Reads the observations once, and keeps a kilobyte of each."""
        return cls(to_frames(observations), tuple(stretches), name, signer)

    @cached_property
    def targets(self) -> Array:
        """For each frame 1 (fingerspelling), -1 (not) or 0 (unlabelled). Where stretches overlap, spelling wins."""
        targets, times = np.zeros(len(self.frames), np.int8), self.frames["time"] + ROUNDING_S
        for stretch in sorted(self.stretches, key=lambda stretch: stretch.spelling):
            first, last = np.searchsorted(times, (stretch.start, stretch.end))
            targets[first:last] = 1 if stretch.spelling else -1
        return targets
