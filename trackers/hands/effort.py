"""How much each hand signs. Both the live choice of dominant hand and a file's rest on this one measure."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Head
from signcam.trackers.hands.body import Body
from signcam.trackers.hands.landmarks import PALM_HEADS, palm_centre, palm_length

CHOICES = ("auto", "left", "right")
PACE_S = 0.11  # movement is measured over this long, whatever the frame rate
LAP_HEADS = 3.2  # a palm this far below the head's centre is at rest
CHEST_HEADS = 2.0  # and from here up it is raised
DOUBTED = 0.1  # the weight of a hand's effort while the other may be signing unseen


class Seen(Protocol):
    @property
    def landmarks(self) -> Array: ...
    @property
    def right(self) -> bool: ...


class Sample(NamedTuple):
    """`height` is 0 in the lap and 1 at the chest. `pace` runs from 0, for a still hand, towards 1.

    `fit` is 1 if the arm is plainly on the side that the hand is given, and -1 if plainly on the other.
    """

    right: bool
    height: float
    pace: float
    fit: float
    effort: float


def checked_choice(choice: str) -> str:
    if choice not in CHOICES:
        raise SigncamError(f"The dominant hand must be auto, left or right, not {choice!r}.")
    return choice


def right_lead(left: float, right: float, doubt: float) -> float:
    """Positive if these total efforts speak for the right hand, which gets up to `doubt` for nothing."""
    return float(right - left + min(doubt, right))


class Efforts:
    """Follows one person's hands from frame to frame."""

    def __init__(self) -> None:
        self._body: Body | None = None
        self._centres: dict[bool, tuple[float, float]] = {}
        self._last_seen: dict[bool, tuple[float, float]] = {}
        self._before: dict[bool, tuple[float, Array]] = {}

    def changed_over(self, hands: Sequence[Seen]) -> bool:
        """Move on to a new frame. True if its hands lie where the opposite sides were, and not where their own were."""
        before, self._centres = self._centres, {hand.right: palm_centre(hand.landmarks) for hand in hands}
        same, opposite = (
            [
                math.dist(centre, before[side != cross])
                for side, centre in self._centres.items()
                if (side != cross) in before
            ]
            for cross in (False, True)
        )
        if not opposite or (same and sum(opposite) / len(opposite) > 0.5 * sum(same) / len(same)):
            return False
        if changed := min(opposite) < palm_length(hands[0].landmarks):
            self._before = {not side: sample for side, sample in self._before.items()}
        return changed

    def samples(self, time: float, head: Head | None, hands: Sequence[Seen]) -> list[Sample]:
        """For the hands that are due one. Effort is seconds spent up and moving, the higher the better."""
        self._last_seen |= self._centres
        samples, body = [], self._follow(head, time)
        for hand in hands:
            then, before = self._before.get(hand.right, (-math.inf, hand.landmarks))
            if time - then < PACE_S:
                continue
            self._before[hand.right] = time, hand.landmarks
            centre, sign = self._centres[hand.right], 1 if hand.right else -1
            length, steps = palm_length(hand.landmarks), hand.landmarks - before
            pace = math.tanh(float(np.hypot(steps[:, 0], steps[:, 1]).sum()) / 21 / length / (time - then) / 4)
            if body:
                outward = (body.front - centre[0]) / body.width * sign
                drop, fit = body.drop(centre), body.side(hand.landmarks, centre) * sign
            else:  # the higher hand is taken to be at the chest
                below = centre[1] - min(y for _, y in self._centres.values())
                outward, drop, fit = 1.0, CHEST_HEADS + below / length * PALM_HEADS, 0.0
            height = max(LAP_HEADS - max(drop, 0.5), 0) / (LAP_HEADS - CHEST_HEADS)
            trust = 1.0 if len(hands) == 2 else self._trust_alone(hand.right, outward, length)
            effort = trust * (height**2 + 0.02) * (0.15 + pace) * (1 + 0.5 * math.tanh(outward))
            if math.isfinite(effort):
                samples.append(Sample(hand.right, height, pace, fit, effort * min(time - then, 1.5 * PACE_S)))
        return samples

    def _trust_alone(self, right: bool, outward: float, length: float) -> float:
        """Hands that meet hide each other, so one that seems alone may not be: before the chest, and above all where
        the other was last seen.
        """
        if math.dist(self._centres[right], self._last_seen.get(not right, (math.inf, 0))) < 2 * length:
            return DOUBTED
        return 0.4 if outward < 0.5 else 1.0

    def _follow(self, head: Head | None, time: float) -> Body | None:
        if head is None:
            return None
        self._body = self._body or Body(head, time)
        self._body.follow(head, time)
        return self._body
