"""Decides, as the frames come, which hand is dominant."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from signcam.core.values import Head
from signcam.trackers.hands.effort import DOUBTED, Efforts, Seen, right_lead
from signcam.trackers.hands.settings import HandSettings

DOWN_S = 0.35  # a hand that is down or unseen for this long has stopped signing
IDLE_S = 1.2  # and so has one that is still for this long
START_S = 0.5  # a hand that has not been seen by now is not merely slow to be found
PATIENCE = 2.0  # seconds that the usual hand is waited for, for each unit of effort that it leads by
LEAD, LEAD_SHARE = 0.15, 0.03  # what it takes to become the usual hand: so much effort, and this share of all


@dataclass
class _Side:
    total: float = 0.0
    up_at: float = -math.inf
    active_at: float = -math.inf

    def standing(self, time: float) -> int:
        """0 for a hand that is down, 1 for one that is up but still, and 2 for one that is signing."""
        if time - self.up_at > DOWN_S:
            return 0
        return 1 if time - self.active_at > IDLE_S else 2


class Dominance:
    """The hand that has signed most, unless the other is signing alone. `right` is None until a hand shows."""

    def __init__(self, settings: HandSettings) -> None:
        self._settings = settings
        self._efforts = Efforts()
        self._sides = [_Side(), _Side()]
        self._time = self._unrivalled_at = -math.inf
        self._start = math.inf
        self._usual = True
        self.right: bool | None = None

    def update(self, time: float, head: Head | None, hands: Sequence[Seen]) -> None:
        changed_over = self._efforts.changed_over(hands)
        if not hands:
            self._unrivalled_at = time
            return
        if changed_over and sum(side.total for side in self._sides) < 1:  # it was never the hand it was taken for
            self._sides.reverse()
            self.right = None
        self._add(time, head, hands)
        left, right = (side.total for side in self._sides)
        lead = right_lead(left, right, self._settings.right_hand_doubt)
        if self.right is None:
            self.right = self._usual = lead > 0
        elif abs(lead) > min(LEAD, 0.3 * (left + right)) + LEAD_SHARE * (left + right):
            self._usual = lead > 0
        usual, other = self._sides[self._usual], self._sides[not self._usual]
        if usual.standing(time) >= other.standing(time):
            self._unrivalled_at = time
            if usual.standing(time) > 0:
                self.right = self._usual
        elif time - self._unrivalled_at >= min(PATIENCE * (usual.total - other.total), self._settings.takeover_s):
            self.right = not self._usual

    def _add(self, time: float, head: Head | None, hands: Sequence[Seen]) -> None:
        kept, self._time = math.exp(-min(time - self._time, 0.2) / self._settings.dominance_memory_s), time
        self._start = min(self._start, time)
        for side in self._sides:
            side.total *= kept
        for sample in self._efforts.samples(time, head, hands):
            side = self._sides[sample.right]
            early = time - self._start < START_S and len(hands) == 1 and not self._sides[not sample.right].total
            side.total += sample.effort * (DOUBTED if early else 1)
            if sample.pace > 0.15 or side.standing(time) == 0:  # a hand that has just come up has moved
                side.active_at = time
            if sample.height > 0.5:
                side.up_at = time
