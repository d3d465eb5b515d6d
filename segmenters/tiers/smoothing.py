"""From votes to steady values and labels, with no look across a gap."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.views.ticks import Ticks

SUPPORT_TICKS = 4
OFFSETS = np.arange(-SUPPORT_TICKS, SUPPORT_TICKS + 1)


@dataclass(frozen=True)
class Smoothing:
    """A Gaussian over four ticks either side, then a latch against flicker. A `sigma_ticks` of 0 smooths nothing.

    A label changes once the value has crossed zero and the coming votes are past zero by `margin`. It then holds for
    `hold_ticks`, which is so the shortest span and the shortest pause. With both at 0 the label is the value's sign.
    """

    sigma_ticks: float = 3.0
    margin: float = 0.2
    hold_ticks: int = 6

    @cached_property
    def _kernels(self) -> Array:
        gaussian = np.exp(-0.5 * (OFFSETS / self.sigma_ticks) ** 2) if self.sigma_ticks else OFFSETS == 0
        return np.stack([gaussian, OFFSETS >= 0], 1).astype(float)

    def apply(self, votes: Array, ticks: Ticks, at: Array) -> tuple[Array, Array]:
        """The smoothed value of each tick in `at`, and the mean of the votes that come next."""
        near = ticks.around(at, OFFSETS)
        inside = near == at[:, None] + OFFSETS
        values, coming = (((votes[near] * inside) @ self._kernels) / (inside @ self._kernels)).T
        return np.clip(values, -1, 1), coming


@dataclass
class Latch:
    """The label of the latest tick, and for how many ticks it must still hold."""

    label: bool = False
    held: int = 0

    def run(self, smoothing: Smoothing, values: Array, coming: Array, sides: Array) -> list[bool]:
        labels = []
        for value, ahead, side in zip(values.tolist(), coming.tolist(), sides.tolist(), strict=True):
            self.held = max(self.held - 1, 0)
            if not side:
                self.label, self.held = False, 0
            elif not self.held and self.label != (value > 0):
                lead = -ahead if self.label else ahead
                if not smoothing.margin or lead >= smoothing.margin:
                    self.label, self.held = not self.label, smoothing.hold_ticks
            labels.append(self.label)
        return labels
