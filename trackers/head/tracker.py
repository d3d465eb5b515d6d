import math

import numpy as np

from signcam.trackers.detector import FAR_FACES, NEAR_FACES, Detector
from signcam.trackers.network import Patch
from signcam.trackers.values import Array, Box, Head, as_bgr


class HeadTracker:
    def __init__(self, settings: object = None) -> None:
        self._far, self._near = Detector(FAR_FACES), Detector(NEAR_FACES)
        self.reset()

    def reset(self) -> None:
        self._state: Array | None = None
        self._seen = self._time = -math.inf

    def start(self, image: Array, box: tuple[float, float, float, float]) -> None:
        self._state = np.array([*np.add(Box(*box).centre, (0, 0.1 * box[2])), box[2] / 0.95])

    def choose(self, image: Array, x: float, y: float) -> bool:
        return False

    def pose_map(self) -> dict[str, list]:
        return {
            "points": [[yaw, pitch] for pitch in (-60, -30, -15, 0, 15, 30, 60) for yaw in range(-90, 91, 15)],
            "near": [44, 45, 46],
        }

    def update(self, image: Array, time: float) -> Head | None:
        image = as_bgr(image)
        step, self._time = max(time - self._time, 0), time
        if self._state is None:
            faces = self._far.find(image) or self._near.find(image)
            if not faces:
                return None
            self._state, step = np.array([*faces[0].box.centre, faces[0].box.width]), math.inf
        x, y, side = self._state
        if faces := self._near.find(image, Patch(x, y, 2.6 * side), 0.6):
            gain = 1 - np.exp(-step / np.array([0.04, 0.04, 0.5]))
            self._state += gain * ([*faces[0].box.centre, faces[0].box.width] - self._state)
            self._seen = time
        elif time - self._seen > 0.7:
            self._state = None
            return None
        x, y, side = self._state
        return Head(Box.around((x, y - 0.1 * side), 0.95 * side, 1.2 * side), 0.0, 0.0, 0.9 if faces else 0.4)
