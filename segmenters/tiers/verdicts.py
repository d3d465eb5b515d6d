"""One tier's votes, values and labels on the latest ticks, kept up to date as more arrive."""

from copy import copy

import numpy as np

from signcam.segmenters.tiers.smoothing import SUPPORT_TICKS, Latch
from signcam.segmenters.tiers.tier import Tier
from signcam.segmenters.views import AHEAD_TICKS
from signcam.segmenters.views.ticks import Ticks

# A tick's label depends on this many later ticks: 0.4 s.
DELAY_TICKS = AHEAD_TICKS + SUPPORT_TICKS


class Verdicts:
    """The arrays end at the latest tick. The last `DELAY_TICKS` are what they would be if the video ended now."""

    def __init__(self) -> None:
        self.votes, self.values, self.labels = np.zeros(0), np.zeros(0), np.zeros(0, bool)
        self._latch = Latch()

    def extend(self, tier: Tier, ticks: Ticks, added: int) -> None:
        """The last `added` ticks are new: work out again every vote, value and label that they can change."""
        ticks, count = ticks.needing(tier.needs), len(ticks)
        kept = min(len(self.votes), count - added)
        votes, values, labels = np.full(count, -1.0), np.full(count, -1.0), np.zeros(count, bool)
        for new, old in (votes, self.votes), (values, self.values), (labels, self.labels):
            new[count - added - kept : count - added] = old[len(old) - kept :]

        at = np.arange(max(count - added - AHEAD_TICKS, 0), count)
        votes[at] = tier.votes(ticks, at)

        at = np.arange(max(count - added - DELAY_TICKS, 0), count)
        smoothed, coming = tier.smoothing.apply(votes, ticks, at)
        sides, final = ticks.sides[at], max(len(at) - DELAY_TICKS, 0)
        settled = self._latch.run(tier.smoothing, smoothed[:final], coming[:final], sides[:final])
        provisional = copy(self._latch).run(tier.smoothing, smoothed[final:], coming[final:], sides[final:])
        values[at], labels[at] = smoothed, settled + provisional
        self.votes, self.values, self.labels = votes, values, labels
