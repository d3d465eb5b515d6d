"""One hand from frame to frame: carried by optical flow, and corrected by readings of the landmark model."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from signcam.core.values import Array
from signcam.trackers.hands.landmarks import Reading, palm_centre, palm_length
from signcam.trackers.network import Patch

VIEW_PIXELS = 64
VIEW_PALMS = 4.5
FLOW_JOINTS = [0, 2, 5, 6, 9, 10, 13, 14, 17, 18]
FLOW_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
STILL_CONTRAST = 0.2  # a change counts from this share of the hand's contrast, so that dim light is no different
MEMORY_S = 0.4  # of the running means of side and presence


class Claim(NamedTuple):
    """How well a hand fits a person, as a log-likelihood, and its side of their body, from -1 for the left to 1."""

    fit: float
    place: float


class Track:
    """`owner` and `right` are whose hand this is taken to be, and which. `claims` holds each person's case."""

    def __init__(self, image: Array, time: float, reading: Reading, right: bool) -> None:
        self.owner: int | None = None
        self.right = right
        self.claims: dict[int, Claim] = {}
        self.presence = 0.0
        self.chirality = 0.0  # the model's opinion, from -1 for a left hand to 1
        self.born = self.moved_at = time
        self.read_at = -math.inf
        self.correct(image, time, reading)

    def weigh(self, number: int, claim: Claim) -> None:
        """Add what the last reading says for one person."""
        old = self.claims.get(number, claim)
        self.claims[number] = Claim(*(mean + self._share * (new - mean) for mean, new in zip(old, claim, strict=True)))

    def same_hand(self, other: "Track") -> bool:
        length = max(self.length, other.length)
        if math.dist(self.centre, other.centre) > length:
            return False
        return bool(np.hypot(*(self.landmarks - other.landmarks)[:, :2].T).mean() < 0.4 * length)

    def correct(self, image: Array, time: float, reading: Reading) -> None:
        self.landmarks = self._read = reading.landmarks
        self.centre, self.length = palm_centre(self.landmarks), palm_length(self.landmarks)
        self._share = 1 - math.exp((self.read_at - time) / min(MEMORY_S, time - self.born + 1e-3))
        self.chirality += self._share * (reading.chirality - self.chirality)
        self.presence += self._share * (reading.presence - self.presence)
        self.read_at, self.measured = time, True
        self._patch = Patch(self.centre[0], self.centre[1], VIEW_PALMS * self.length)
        self._view = self._patch.grey(image, VIEW_PIXELS)
        joints = self._patch.to_crop(self.landmarks[:, :2], VIEW_PIXELS).astype(np.float32) - 0.5
        x, y, width, height = cv2.boundingRect(joints)
        self._hand = np.s_[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2]
        self._joints = joints[FLOW_JOINTS]

    def carry(self, image: Array, time: float) -> bool:
        """Move the landmarks with the picture since the last reading. False if the hand's picture is unchanged."""
        self.measured = False
        view = self._patch.grey(image, VIEW_PIXELS)
        before = self._view[self._hand]
        change = cv2.blur(cv2.subtract(view[self._hand], before, dtype=cv2.CV_32F), (2, 2))
        if cv2.norm(change, cv2.NORM_INF) <= STILL_CONTRAST * cv2.meanStdDev(before)[1][0, 0]:
            return False
        self.moved_at = time
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            self._view, view, self._joints, self._joints.copy(), winSize=(8, 8), maxLevel=2, criteria=FLOW_STOP
        )
        steps = np.sort((moved - self._joints)[found[:, 0] > 0], axis=0)
        if (count := len(steps)) > len(self._joints) / 2:
            x, y = (steps[count // 2] + steps[(count - 1) // 2]) * (self._patch.side / VIEW_PIXELS / 2)
            self.landmarks = self._read + np.array([x, y, 0])
            self.centre = (self._patch.x + float(x), self._patch.y + float(y))
        return True
