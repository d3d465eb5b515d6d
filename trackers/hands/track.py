"""One hand from frame to frame: carried by optical flow, and corrected by readings of the landmark model."""

import math

import cv2
import numpy as np

from signcam.core.values import Array, Head
from signcam.trackers.hands.landmarks import Reading, palm_centre, palm_length
from signcam.trackers.network import Patch

VIEW_PIXELS = 64
VIEW_PALMS = 4.5
FLOW_JOINTS = [0, 2, 5, 6, 9, 10, 13, 14, 17, 18]
FLOW_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
STILL_CONTRAST = 0.2  # a change counts from this share of the hand's contrast, so that dim light is no different
MEMORY_S = 0.4  # of the running means of side and presence


class Track:
    def __init__(self, image: Array, time: float, reading: Reading, head: Head | None) -> None:
        self.presence = 0.0
        self.chirality = 0.0  # the model's opinion, from -1 for a left hand to 1
        self._place = 0.0  # the same from the side of the body
        self.born = self.moved_at = time
        self.read_at = -math.inf
        self.correct(image, time, reading, head)
        self.right = self.rightness > 0

    @property
    def rightness(self) -> float:
        """The model sometimes takes a palm for the back of the other hand, so the side of the body counts too."""
        return self.chirality + self._place

    def correct(self, image: Array, time: float, reading: Reading, head: Head | None) -> None:
        self.landmarks = self._read = reading.landmarks
        self.centre, self.length = palm_centre(self.landmarks), palm_length(self.landmarks)
        place = 0.0 if head is None else math.tanh((head.box.centre[0] - self.centre[0]) / head.box.width)
        share = 1 - math.exp((self.read_at - time) / min(MEMORY_S, time - self.born + 1e-3))
        self.chirality += share * (reading.chirality - self.chirality)
        self.presence += share * (reading.presence - self.presence)
        self._place += share * (place - self._place)
        self.read_at = time
        self._patch = Patch(self.centre[0], self.centre[1], VIEW_PALMS * self.length)
        self._view = self._patch.grey(image, VIEW_PIXELS)
        joints = self._patch.to_crop(self.landmarks[:, :2], VIEW_PIXELS).astype(np.float32) - 0.5
        x, y, width, height = cv2.boundingRect(joints)
        self._hand = np.s_[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2]
        self._joints = joints[FLOW_JOINTS]

    def carry(self, image: Array, time: float) -> bool:
        """Move the landmarks with the picture since the last reading. False if the hand's picture is unchanged."""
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
            self.centre = np.array([self._patch.x + x, self._patch.y + y])
        return True
