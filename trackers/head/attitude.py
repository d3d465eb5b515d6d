"""A head's yaw, pitch and roll from frame to frame.

Flow from a keyframe gives the quick changes, and readings of the face set the level. While something covers the face,
the last clean keyframe is kept and the readings are not believed.
"""

import math

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.angles import turned
from signcam.trackers.head.flow import Keyframe, Motion
from signcam.trackers.head.geometry import apart, gain
from signcam.trackers.head.reading import PLAIN_ODDS, Reading

COVER_ODDS = 4.5  # a fall in the mesh's odds that means a cover, unless the head has turned
STILL, ROUGHLY_STILL = (6, 0.07), (12, 0.25)  # degrees, and head sizes
WHOLE_SHARE = 0.85
USUAL_S, COVERED_USUAL_S, LOST_USUAL_S = 0.7, 20.0, 4.0
STILL_TRUST, MOVING_TRUST, MOVING_DEGREES = 0.3, 0.85, 2.0
PROFILE_TRUST = np.array([0.5, 0.2, 0.2])  # in profile, flow sees a nod well and a turn badly
GUESS_S, COVERED_GUESS_S, CORRECTION_S, UPRIGHT_S = 0.08, 1.5, 2.0, 3.0
NOD_DEGREES, SIDE_DEGREES = 35, 50


class Attitude:
    def __init__(self) -> None:
        self.angles = self._key_angles = np.zeros(3)
        self.motion: Motion | None = None
        self._key: Keyframe | None = None
        self._usual_odds = self._side = 0.0
        self._correction: Array | None = None
        self._covered_at: Box | None = None
        self._known = False

    def follow(self, image: Array) -> Motion | None:
        """Turn with the flow from the keyframe, if that holds."""
        self.motion = motion = self._key.motion(image) if self._key else None
        if not (motion and self._key):
            self._key = None
        elif self._key.flat and abs(self._key_angles[0]) > NOD_DEGREES:  # side on, a head that tips is nodding
            nod = math.degrees(motion.spin_rad[2]) / math.sin(math.radians(self._key_angles[0]))
            self.angles = self._key_angles + np.array([0, nod, 0])
        else:
            self.angles = turned(self._key_angles, motion.spin_rad)
        return motion

    @property
    def covered(self) -> bool:
        return self._covered_at is not None

    def judge(self, reading: Reading | None, head: Box, step_s: float) -> None:
        """A face is covered if it reads worse than it did, though the head has hardly moved."""
        motion, odds = self.motion, reading.mesh.odds if reading and reading.mesh else 0.0
        if motion:  # a turn lowers the odds too, so a mesh that still fits well is doubted only on a stiller head
            degrees, sizes = STILL if odds > PLAIN_ODDS else ROUGHLY_STILL
            still = motion.turn_degrees < degrees and motion.travel < sizes
            time_s = USUAL_S if motion.share > WHOLE_SHARE else COVERED_USUAL_S
        else:
            there = self._covered_at is not None and apart(self._covered_at, head) < ROUGHLY_STILL[1]
            still, time_s = there and odds < PLAIN_ODDS, LOST_USUAL_S
        self._usual_odds += gain(step_s, time_s) * (odds - self._usual_odds)
        if not still or odds > self._usual_odds - COVER_ODDS or self._usual_odds < PLAIN_ODDS:
            self._covered_at, self._usual_odds = None, max(odds, self._usual_odds * still)
        elif motion:
            self._covered_at = head

    def believe(self, image: Array, reading: Reading, head: Box, keyframe: bool) -> None:
        """Move toward a reading, and perhaps make this picture the keyframe, with `head` as its usual box."""
        trust: Array | float = 1.0
        if self.motion:
            moved = min(max(self.motion.turn_degrees, math.dist(reading.angles, self.angles) - 1.5) / MOVING_DEGREES, 1)
            trust = STILL_TRUST + moved * (MOVING_TRUST - STILL_TRUST)
            trust = trust + reading.profile * (PROFILE_TRUST - trust)
        elif self._known:
            trust = 1 - 0.4 * reading.profile
        self.angles = self._key_angles = self.angles + trust * (reading.angles - self.angles)
        self._key = (
            Keyframe(image, head, reading.mesh if abs(self.angles[0]) < SIDE_DEGREES else None) if keyframe else None
        )
        self._side = np.sign(self.angles[0]) * (abs(self.angles[0]) > SIDE_DEGREES)
        self.motion, self._correction, self._known = None, None, True

    def guess(self, pose: Array, step_s: float, sureness: float) -> None:
        """Carry on by the manifold's yaw and pitch, less what they got wrong when the face was last seen."""
        if self._correction is None:
            self._correction = (self.angles[:2] - pose) * self._known
        self._correction = self._correction * (1 - gain(step_s, CORRECTION_S))
        yaw, pitch = (pose + self._correction).clip(-90, 90).tolist()
        if self._side:  # the face went round that way, and the back of a head has no pose of its own
            yaw = self._side * max(self._side * yaw, SIDE_DEGREES)
        rate = gain(step_s * sureness**2, COVERED_GUESS_S if self.covered else GUESS_S) if self._known else 1
        self.angles = self.angles + np.array([rate, rate, gain(step_s, UPRIGHT_S)]) * ((yaw, pitch, 0) - self.angles)
        self._known = True

    def let_go(self) -> None:
        self._key = self.motion = None
