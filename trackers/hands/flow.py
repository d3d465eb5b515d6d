"""Whether a hand's picture has changed since its last reading, and how far it has moved."""

import math
from statistics import median

import cv2
import numpy as np

from signcam.core.values import Array
from signcam.trackers.network import Patch

VIEW_PIXELS = 64
VIEW_PALMS = 4.5
SLACK_PALMS = 0.3  # a view serves again while the hand is this near its centre and its size
JOINTS = np.array([0, 2, 5, 6, 9, 10, 13, 14, 17, 18])
STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
STILL_CONTRAST = 0.2  # a change counts from this share of the hand's contrast, so that dim light is no different


class Flow:
    def __init__(self) -> None:
        self._patch = Patch(math.inf, math.inf, 1)

    def start(self, image: Array, landmarks: Array, centre: tuple[float, float], length: float) -> None:
        """Remember the hand as it is now. After the first time, `changed` must have seen this picture."""
        patch = self._patch
        if math.dist((*centre, length), (patch.x, patch.y, patch.side / VIEW_PALMS)) > SLACK_PALMS * length:
            self._patch = patch = Patch(*centre, VIEW_PALMS * length)
            self._now = patch.grey(image, VIEW_PIXELS)
        self._before = self._now
        corner = (patch.x - patch.side / 2, patch.y - patch.side / 2)
        joints = ((landmarks[:, :2] - corner) * (VIEW_PIXELS / patch.side) - 0.5).astype(np.float32)
        x, y, width, height = cv2.boundingRect(joints)
        self._hand = np.s_[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2]
        self._joints = joints[JOINTS]

    def changed(self, image: Array) -> bool:
        self._now = self._patch.grey(image, VIEW_PIXELS)
        before = self._before[self._hand]
        change = cv2.blur(cv2.subtract(self._now[self._hand], before, dtype=cv2.CV_32F), (2, 2))
        return cv2.norm(change, cv2.NORM_INF) > STILL_CONTRAST * cv2.meanStdDev(before)[1][0, 0]

    def step(self) -> tuple[float, float] | None:
        """The joints' median move, in pixels of the picture that `changed` saw. None if most were lost."""
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            self._before, self._now, self._joints, self._joints.copy(), winSize=(8, 8), maxLevel=2, criteria=STOP
        )
        steps = [step for step, (kept,) in zip((moved - self._joints).tolist(), found.tolist(), strict=True) if kept]
        if len(steps) <= len(JOINTS) / 2:
            return None
        x, y = (median(axis) * self._patch.side / VIEW_PIXELS for axis in zip(*steps, strict=True))
        return x, y
