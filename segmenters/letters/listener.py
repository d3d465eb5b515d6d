"""The latest ticks of one signer, each with what the reader's networks say of it."""

import math
from dataclasses import dataclass

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.letters.network import AHEAD_TICKS, OUTPUTS, SPELLING, Memory, Network, nothing
from signcam.segmenters.letters.reader import Reader
from signcam.segmenters.letters.sightings import to_sightings
from signcam.segmenters.views.ticks import Ticks

CONTEXT_TICKS = 20  # what a network that starts late is shown before a word
_UNHEARD = np.zeros(OUTPUTS, np.float32)


@dataclass(slots=True)
class Tick:
    """Its output comes `AHEAD_TICKS` later. `value`, which is NaN with no hand, and `label` are the tier's verdict."""

    time: float
    side: int
    sighting: Array
    output: Array
    value: float = math.nan
    label: bool = False


class Listener:
    """`reader` may be replaced. The owner removes `ticks` from the front once it is done with them."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.ticks: list[Tick] = []
        self._network: Network | None = None
        self._memory: Memory | None = None

    def hear(self, ticks: Ticks, times: Array) -> Array:
        """The log-odds of fingerspelling for the `AHEAD_TICKS` before these ticks, which they change, and for these."""
        sightings = to_sightings(ticks)
        self.ticks += map(Tick, times.tolist(), ticks.sides.tolist(), sightings, [_UNHEARD] * len(ticks))
        outputs = self._run(sightings, self.ticks[-len(ticks) - AHEAD_TICKS : -AHEAD_TICKS])
        return np.concatenate([outputs[:, -1], outputs[-1, -2 : SPELLING - 1 : -1]])

    def finish(self) -> None:
        self._run(nothing(AHEAD_TICKS), self.ticks[-AHEAD_TICKS:])

    def second_look(self, first: int, stop: int) -> Array:
        """The mean output of all the networks, for these ticks."""
        start = max(first - CONTEXT_TICKS, 0)
        sightings = np.array([tick.sighting for tick in self.ticks[start : stop + AHEAD_TICKS]])
        others = (network.read_out(sightings)[first - start : stop - start] for network in self.reader.networks[1:])
        return np.mean([np.array([tick.output for tick in self.ticks[first:stop]]), *others], 0)

    def _run(self, sightings: Array, heard: list[Tick]) -> Array:
        if self._network is not self.reader.networks[0]:
            self._network, self._memory = self.reader.networks[0], None
        outputs, self._memory = self._network.run(sightings, self._memory)
        for tick, output in zip(reversed(heard), outputs[::-1], strict=False):
            tick.output = output
        return outputs
