"""What a model learns from and is scored on."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.frames import to_frames
from signcam.segmenters.values import Observation, Span

# Labels come in whole milliseconds, so an edge may lie this far after the frame that it means.
ROUNDING_S = 0.002


@dataclass(frozen=True)
class Stretch:
    """Seconds in which a tier is known to occur, or known not to. `end` is the first moment outside.

    A `present` of None keeps the time out of everything, self-training included.
    """

    start: float
    end: float
    present: bool | None
    text: str = ""


@dataclass(frozen=True, eq=False)
class Clip:
    """Footage of one signer, with one tier's labels. Time outside every stretch is unlabelled, never negative."""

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
        """For each frame 1 (the tier occurs), -1 (it does not) or 0 (unlabelled). Where stretches overlap, 1 wins."""
        return np.where(self._during(True), 1, np.where(self._during(False), -1, 0)).astype(np.int8)

    @cached_property
    def unlabelled(self) -> Array:
        """For each frame, whether it lies outside every stretch."""
        return (self.targets == 0) & ~self._during(None)

    def frames_in(self, stretch: Stretch | Span) -> slice:
        return slice(*self._times.searchsorted((stretch.start, stretch.end)).tolist())

    @cached_property
    def _times(self) -> Array:
        return self.frames["time"] + ROUNDING_S

    def _during(self, present: bool | None) -> Array:
        inside = np.zeros(len(self.frames), bool)
        for stretch in self.stretches:
            if stretch.present == present:
                inside[self.frames_in(stretch)] = True
        return inside
