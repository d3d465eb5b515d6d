"""Settles one person's hands once the whole file is known: which is which, and which is dominant."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from signcam.core.values import Hand, Head
from signcam.trackers.hands.effort import PACE_S, Efforts, checked_choice, right_lead
from signcam.trackers.hands.settings import FILE_SETTINGS

GAP_S = 0.25  # a hand that is unseen for longer may be another when it returns
ARM_WEIGHT = 2.0  # of the side that the arm is on, against 1 for the side that the tracker gave
SWAP_S = 0.45  # a hand that changes side in mid-air counts as much against the tracker as this long a stretch


@dataclass
class _Stretch:
    """Frames in which each side stays on one hand. `swapped` if its first frame has the sides of the last changed."""

    start: float
    swapped: bool
    trust_s: float = 0.0
    efforts: list[float] = field(default_factory=lambda: [0.0, 0.0])


@dataclass(frozen=True)
class Settlement:
    """`right` is the dominant side. From each odd entry of `flips` to the next, in seconds, the sides change over."""

    right: bool
    flips: tuple[float, ...] = ()

    def apply(self, time: float, hands: Iterable[Hand]) -> tuple[Hand, ...]:
        """One frame's hands as settled, the dominant one first."""
        flipped = bisect_right(self.flips, time) % 2 == 1
        settled: list[Hand] = []
        for hand in hands:
            right = hand.right != flipped
            dominant = right == self.right
            if flipped or dominant != hand.dominant:
                hand = Hand(hand.landmarks, right, dominant, hand.confidence, hand.measured)
            settled.insert(0 if dominant else len(settled), hand)
        return tuple(settled)


class Hindsight:
    """The first of two passes: `add` every frame in order, then `settle`. It keeps no frames."""

    def __init__(self) -> None:
        self._stretches: list[_Stretch] = []
        self._time = -math.inf
        self._efforts = Efforts()

    def add(self, time: float, head: Head | None, hands: Sequence[Hand]) -> None:
        if not hands:
            return
        step_s, self._time = time - self._time, time
        if self._efforts.changed_over(hands) or step_s > GAP_S:
            self._stretches.append(_Stretch(time, swapped=step_s <= GAP_S))
        stretch = self._stretches[-1]
        stretch.trust_s += min(step_s, 0.05) * len(hands)
        for sample in self._efforts.samples(time, head, hands):
            stretch.efforts[sample.right] += sample.effort
            stretch.trust_s += ARM_WEIGHT * PACE_S * sample.fit

    def settle(self, dominant: str = "auto") -> Settlement:
        flipped = self._flipped()
        pairs = list(zip(self._stretches, flipped, strict=True))
        left, right = (sum(stretch.efforts[side != flip] for stretch, flip in pairs) for side in (False, True))
        flips = (stretch.start for (stretch, flip), last in zip(pairs, [False, *flipped], strict=False) if flip != last)
        choice = checked_choice(dominant)
        return Settlement(
            right_lead(left, right, FILE_SETTINGS.right_hand_doubt) >= 0 if choice == "auto" else choice == "right",
            tuple(flips),
        )

    def _flipped(self) -> list[bool]:
        """For each stretch, whether its sides were called wrong: the cheapest story, by Viterbi's method."""
        costs, steps = [0.0, 0.0], []
        for stretch in self._stretches:
            swap = SWAP_S * stretch.swapped
            ways = [min((costs[old] + swap * (old == new), old) for old in (False, True)) for new in (False, True)]
            costs = [ways[False][0], ways[True][0] + max(stretch.trust_s, 0.01)]
            steps.append((ways[False][1], ways[True][1]))
        flip, flipped = costs[True] < costs[False], []
        for step in reversed(steps):
            flipped.append(flip)
            flip = step[flip]
        return flipped[::-1]


def settle_hands(
    times: Sequence[float], heads: Sequence[Head | None], hands: Sequence[Sequence[Hand]], dominant: str = "auto"
) -> list[tuple[Hand, ...]]:
    """Both passes over one person's frames."""
    hindsight = Hindsight()
    for frame in zip(times, heads, hands, strict=True):
        hindsight.add(*frame)
    return list(map(hindsight.settle(dominant).apply, times, hands))
