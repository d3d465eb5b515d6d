"""Where a person's hands can be, judged from the head. Distances are in head widths from its centre."""

import math

from signcam.core.values import Array, Head
from signcam.trackers.hands.landmarks import PALM_HEADS
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.track import Claim, Track

TURN_S = 1.0  # the shoulders follow the head's yaw this slowly, so a glance does not turn them
AHEAD_HEADS = 0.9  # how far in front of the head people sign
FOREARM_HEADS = 1.1
USUAL_PALM_HEADS = 0.58
ARM_DROP_HEADS = 2.4
HIGHEST_HEADS, LOWEST_HEADS = -3.0, 7.0


class Body:
    def __init__(self, head: Head, time: float) -> None:
        self.facing = 0.0  # from -1, in profile towards the picture's left, to 1
        self.seen_at = -math.inf
        self.follow(head, time)

    def follow(self, head: Head, time: float) -> None:
        left, top, width, height = head.box
        self.x, self.y, self.width = left + width / 2, top + height / 2, max(width, 1.0)
        share = 1 - math.exp((self.seen_at - time) / TURN_S)
        self.facing += share * (-math.sin(math.radians(head.yaw)) - self.facing)
        self.seen_at = time

    @property
    def front(self) -> float:
        """The x that parts the right hand's side from the left's. In profile it lies ahead of the face."""
        return self.x + AHEAD_HEADS * self.facing * self.width

    def drop(self, centre: tuple[float, float]) -> float:
        return (centre[1] - self.y) / self.width

    def reaches(self, centre: tuple[float, float], length: float, chirality: float, settings: HandSettings) -> bool:
        """A neighbour's nearer hand is of the wrong side for where it is: ours would have to reach far across."""
        scale = max(length / PALM_HEADS, self.width)  # a hand held towards the camera looks larger, and farther out
        outward = (self.front - centre[0]) / scale * (1 if chirality > 0 else -1)
        across = settings.reach_heads
        if abs(chirality) > 0.8:
            across += (settings.cross_heads - across) * (1 - self.facing**2)
        return (
            -across < outward < settings.reach_heads
            and HIGHEST_HEADS < (centre[1] - self.y) / scale < LOWEST_HEADS
            and settings.min_palm_heads < length / self.width < settings.max_palm_heads
        )

    def claim(self, track: Track) -> Claim:
        """A hand held out between two people still points back along its own arm."""
        x, y = self._arm(track.landmarks, track.centre)
        misfits = (
            ((track.centre[0] - self.x) / self.width - AHEAD_HEADS / 2 * self.facing) / 1.5,
            x / 1.5,
            (y - ARM_DROP_HEADS) / 2.0,
            math.log(track.length / self.width / USUAL_PALM_HEADS) / 0.35,
        )
        return Claim(-sum(misfit**2 for misfit in misfits) / 2, self.side(track.landmarks, track.centre))

    def side(self, landmarks: Array, centre: tuple[float, float]) -> float:
        """From -1 for the left to 1. A hand may cross the chest, but its arm stays on its own side."""
        x, _ = self._arm(landmarks, centre)
        return math.tanh(1.5 * (AHEAD_HEADS * self.facing - x)) * (1 - self.facing**2 / 2)

    def _arm(self, landmarks: Array, centre: tuple[float, float]) -> tuple[float, float]:
        """The middle of the forearm, if the wrist is straight."""
        wrist, knuckle = landmarks[0].tolist(), landmarks[9].tolist()
        back = FOREARM_HEADS / max(math.dist(wrist, knuckle), 1.0)
        x = (centre[0] - self.x) / self.width
        return x + back * (wrist[0] - knuckle[0]), self.drop(centre) + back * (wrist[1] - knuckle[1])
