"""One hand from frame to frame: carried by optical flow, and corrected by readings of the landmark model."""

import math

import cv2
import numpy as np

from signcam.trackers.hands.landmarks import Reading, palm_centre, palm_length
from signcam.trackers.network import Patch
from signcam.trackers.values import Array, Head

VIEW_PIXELS = 64
VIEW_PALMS = 4.5
FLOW_JOINTS = [0, 2, 5, 6, 9, 10, 13, 14, 17, 18]
FLOW_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
SIDE_MEMORY_S = 0.4


class Track:
    def __init__(self, image: Array, time: float, reading: Reading, head: Head | None) -> None:
        self.rightness = 0.0
        self.born = time
        self.read_at = -math.inf
        self.correct(image, time, reading, head)
        self.right = self.rightness > 0

    def correct(self, image: Array, time: float, reading: Reading, head: Head | None) -> None:
        self.landmarks = self._read = reading.landmarks
        self.presence = reading.presence
        self.centre, self.length = palm_centre(self.landmarks), palm_length(self.landmarks)
        # The model sometimes takes a palm for the back of the other hand, so the side of the body counts too.
        place = 0.0 if head is None else math.tanh((head.box.centre[0] - self.centre[0]) / head.box.width)
        share = 1 - math.exp((self.read_at - time) / min(SIDE_MEMORY_S, time - self.born + 1e-3))
        self.rightness += share * (reading.rightness + place - self.rightness)
        self.read_at = time
        self._patch = Patch(self.centre[0], self.centre[1], VIEW_PALMS * self.length)
        self._view = self._patch.grey(image, VIEW_PIXELS)
        self._joints = self._patch.to_crop(self.landmarks[:, :2], VIEW_PIXELS).astype(np.float32) - 0.5

    def carry(self, image: Array) -> bool:
        """Move the landmarks with the picture since the last reading. False if the hand's picture is unchanged."""
        view = self._patch.grey(image, VIEW_PIXELS)
        x, y, width, height = cv2.boundingRect(self._joints)
        hand = np.s_[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2]
        contrast = cv2.meanStdDev(self._view[hand])[1][0, 0]
        if cv2.norm(cv2.blur(view, (2, 2))[hand], cv2.blur(self._view, (2, 2))[hand], cv2.NORM_INF) <= 0.2 * contrast:
            self.landmarks, self.centre = self._read, palm_centre(self._read)
            return False
        joints = self._joints[FLOW_JOINTS]
        moved, found, _ = cv2.calcOpticalFlowPyrLK(  # type: ignore[call-overload]
            self._view, view, joints, None, winSize=(11, 11), maxLevel=2, criteria=FLOW_STOP
        )
        steps = np.sort((moved - joints)[found[:, 0] > 0], axis=0)
        if len(steps) > len(joints) / 2:
            step = (steps[len(steps) // 2] + steps[(len(steps) - 1) // 2]) / 2 * self._patch.side / VIEW_PIXELS
            self.landmarks = self._read + np.append(step, 0)
            self.centre = palm_centre(self.landmarks)
        return True
