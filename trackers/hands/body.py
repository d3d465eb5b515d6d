"""Where a person's hands can be, judged from the head. Distances are in head widths from its centre."""

import math

from signcam.core.values import Head
from signcam.trackers.hands.landmarks import PALM_HEADS
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.track import Claim, Track

TURN_S = 1.0  # the shoulders follow the head's yaw this slowly, so a glance does not turn them
AHEAD_HEADS = 0.9  # how far in front of the head people sign
FOREARM_HEADS = 1.6
ELBOW_DROP_HEADS = 2.4
HIGHEST_HEADS, LOWEST_HEADS = -3.0, 7.0


class Body:
    def __init__(self, head: Head, time: float, settings: HandSettings) -> None:
        self._settings = settings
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

    def reaches(self, centre: tuple[float, float], length: float, chirality: float = 0.0) -> bool:
        """A neighbour's nearer hand is of the wrong side for where it is: ours would have to reach far across."""
        settings = self._settings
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
        """A hand held out between two people still points back to its owner's elbow."""
        aside = (track.centre[0] - self.front) / self.width
        wrist, knuckle = track.landmarks[0].tolist(), track.landmarks[9].tolist()
        forearm = FOREARM_HEADS / max(math.dist(wrist, knuckle), 1.0)
        elbow_aside = (wrist[0] - self.x) / self.width + forearm * (wrist[0] - knuckle[0])
        elbow_drop = (wrist[1] - self.y) / self.width + forearm * (wrist[1] - knuckle[1])
        misfits = (
            aside / 1.6,
            elbow_aside / 1.3,
            (elbow_drop - ELBOW_DROP_HEADS) / 2.0,
            math.log(track.length / self.width / PALM_HEADS) / 0.35,
        )
        return Claim(-sum(misfit**2 for misfit in misfits) / 2, -math.tanh(aside) * (1 - self.facing**2))
