"""Settles one person's hands once the whole file is known: which is which, and which is dominant."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from signcam.core.values import Array, Hand, Head
from signcam.trackers.hands.dominance import checked_choice
from signcam.trackers.hands.landmarks import PALM_HEADS, palm_centre, palm_length

GAP_S = 0.25  # a hand that is unseen for longer may be another when it returns
SWAP_S = 0.6  # a hand that changes side in mid-air counts as much against the tracker as this long a stretch
PACE_S = 0.11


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
        self._centres: dict[bool, tuple[float, float]] = {}
        self._before: dict[bool, tuple[float, Array]] = {}

    def add(self, time: float, head: Head | None, hands: Sequence[Hand]) -> None:
        if not hands:
            return
        step_s, self._time = time - self._time, time
        before, self._centres = self._centres, {hand.right: palm_centre(hand.landmarks) for hand in hands}
        if step_s > GAP_S:
            self._begin(time, swapped=False)
        elif _changed_over(before, self._centres):
            length = palm_length(hands[0].landmarks)
            near = any(
                math.dist(at, before.get(not side, (math.inf, 0))) < length for side, at in self._centres.items()
            )
            self._begin(time, swapped=near)
        stretch = self._stretches[-1]
        stretch.trust_s += min(step_s, 0.1)
        for hand in hands:
            then, landmarks = self._before.get(hand.right, (-math.inf, hand.landmarks))
            if time - then >= PACE_S:
                self._before[hand.right] = time, hand.landmarks
                length = palm_length(hand.landmarks)
                y = self._centres[hand.right][1]
                if head:
                    drop = (y - head.box.y - head.box.height / 2) / max(head.box.width, 1)
                else:
                    drop = 2 + (y - min(at[1] for at in self._centres.values())) / length * PALM_HEADS
                travel = float(np.abs(hand.landmarks - landmarks)[:, :2].sum()) / 21 / 1.27 / length
                height = max(3.2 - max(drop, 0.5), 0) / 1.2
                effort = (height**2 + 0.02) * (0.3 + math.tanh(travel / (time - then) / 4)) * min(time - then, 0.15)
                stretch.efforts[hand.right] += effort if math.isfinite(effort) else 0

    def settle(self, dominant: str = "auto") -> Settlement:
        flipped = self._flipped()
        pairs = list(zip(self._stretches, flipped, strict=True))
        lead = sum(stretch.efforts[not flip] - stretch.efforts[flip] for stretch, flip in pairs)
        flips = (stretch.start for (stretch, flip), last in zip(pairs, [False, *flipped], strict=False) if flip != last)
        return Settlement(lead >= 0 if checked_choice(dominant) == "auto" else dominant == "right", tuple(flips))

    def _begin(self, time: float, swapped: bool) -> None:
        self._stretches.append(_Stretch(time, swapped))
        self._before = {}

    def _flipped(self) -> list[bool]:
        """For each stretch, whether its sides were called wrong: the cheapest story, by Viterbi's method."""
        costs, steps = [0.0, 0.0], []
        for stretch in self._stretches:
            swap = SWAP_S * stretch.swapped
            ways = [min((costs[old] + swap * (old == new), old) for old in (False, True)) for new in (False, True)]
            costs = [ways[False][0], ways[True][0] + stretch.trust_s]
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


def _changed_over(before: dict[bool, tuple[float, float]], now: dict[bool, tuple[float, float]]) -> bool:
    """Whether the hands lie much nearer to where the opposite sides were than to their own."""
    same, opposite = (
        [math.dist(centre, before[side != cross]) for side, centre in now.items() if (side != cross) in before]
        for cross in (False, True)
    )
    return bool(opposite) and (not same or sum(opposite) / len(opposite) < 0.5 * sum(same) / len(same))
