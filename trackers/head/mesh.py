"""Runs MediaPipe's face mesh: 468 points in three dimensions."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from signcam.core.values import Array
from signcam.trackers.detector import Detection
from signcam.trackers.network import Network, Patch

POINTS = 468
SPAN = 1.5  # the crop that the network was trained on, in sizes of the face
RIGHT_EYE, LEFT_EYE = 33, 263  # the outer corners


@dataclass(frozen=True, eq=False)
class Mesh:
    """`points` are x, y and depth in pixels. `odds` is the log odds of a face: over 15 for a plain one."""

    points: Array
    odds: float

    @cached_property
    def patch(self) -> Patch:
        """The crop in which to fit the mesh again."""
        x, y, _ = self.points.T
        left, right, top, bottom = float(x.min()), float(x.max()), float(y.min()), float(y.max())
        roll_rad = math.atan2(y[LEFT_EYE] - y[RIGHT_EYE], x[LEFT_EYE] - x[RIGHT_EYE])
        return Patch((left + right) / 2, (top + bottom) / 2, SPAN * max(right - left, bottom - top, 1), roll_rad)


def patch_of(face: Detection) -> Patch:
    x, y = face.box.centre.tolist()
    return Patch(x, y, SPAN * face.box.width, eye_slope(face))


def eye_slope(face: Detection) -> float:
    """In radians. In profile the eyes nearly meet, and their slope means little."""
    across, down = face.points[1] - face.points[0]
    return math.atan2(down, max(across, 0.3 * face.box.width))


class MeshFitter:
    def __init__(self) -> None:
        self._network = Network("face_landmark.tflite")

    def __call__(self, image: Array, patch: Patch) -> Mesh:
        size = self._network.size
        points, odds = self._network(patch.crop(image, size, cv2.BORDER_REPLICATE))
        matrix, placed = patch.matrix(size), np.eye(3) * (patch.side / size)
        placed[:2, :2] = matrix[:, :2]
        across_first = placed @ points.reshape(POINTS, 3).T
        across_first[:2] += matrix[:, 2:]
        return Mesh(across_first.T, odds.item())
