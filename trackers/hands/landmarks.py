"""Reads a hand's 21 landmarks from a patch, and says which patch to read next."""

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from signcam.core.values import Array
from signcam.trackers.detector import Detection
from signcam.trackers.model_files import model_bytes
from signcam.trackers.network import Network, Patch
from signcam.trackers.quantize import quantized

FRAMED = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # the joints that the model was trained to have framed
PALM_BONES = ((0, 5, 1.07), (0, 9, 1.0), (0, 13, 0.94), (0, 17, 0.92), (5, 17, 0.78))  # two joints, and a length
PALM_WEIGHTS = np.bincount([0, 1, 5, 9, 13, 17], minlength=21) / 6
PALM_HEADS = 0.7  # a usual palm length, in head widths
DEPTH_SCALE = 2.5  # the model gives depth at 0.4 of the scale of x and y


@dataclass(frozen=True, eq=False)
class Reading:
    """`chirality` runs from -1, surely a left hand, to 1."""

    landmarks: Array
    presence: float
    chirality: float


class LandmarkReader:
    def __init__(self) -> None:
        self._network = Network(_model(), brighten=True)

    def read(self, image: Array, patch: Patch, right: bool) -> Reading:
        """A left hand is shown to the model mirrored, so that both hands get the same errors."""
        size = self._network.size
        patch = replace(patch, mirrored=not right)
        points, presence, handedness, _ = self._network(patch.crop(image, size))
        points = points.reshape(21, 3).astype(float)
        depth = (points[:, 2:] - points[0, 2]) * DEPTH_SCALE * patch.side / size
        chirality = (2 * float(handedness[0]) - 1) * (1 if right else -1)
        return Reading(np.hstack([patch.to_picture(points[:, :2], size), depth]), float(presence[0]), chirality)


@cache
def _model() -> bytes:
    return quantized(model_bytes("hand_landmark_lite.tflite"))


def palm_length(landmarks: Array) -> float:
    """From wrist to middle knuckle, in pixels. Depth counts, so turning the hand hardly changes it."""
    joints = landmarks.tolist()
    return max(sum(math.dist(joints[one], joints[other]) / length for one, other, length in PALM_BONES) / 5, 1.0)


def palm_centre(landmarks: Array) -> tuple[float, float]:
    x, y, _ = (PALM_WEIGHTS @ landmarks).tolist()
    return x, y


def patch_of_palm(palm: Detection) -> Patch:
    up, angle = _upright(palm.points[2] - palm.points[0])
    x, y = palm.box.centre + 0.5 * palm.box.height * up
    return Patch(x, y, 2.6 * max(palm.box.width, palm.box.height), angle)


def patch_of_hand(landmarks: Array) -> Patch:
    points = landmarks[:, :2]
    up, angle = _upright((points[5] + 2 * points[9] + points[13]) / 4 - points[0])
    axes = np.array([[-up[1], up[0]], up])
    turned = points[FRAMED] @ axes.T
    low, high = turned.min(axis=0), turned.max(axis=0)
    x, y = (low + high) / 2 @ axes + 0.1 * (high[1] - low[1]) * up
    return Patch(x, y, max(2 * float((high - low).max()), 1.0), angle)


def _upright(direction: Array) -> tuple[Array, float]:
    """The unit vector along `direction`, and the angle of the patch in which it points up."""
    angle = math.atan2(direction[0], -direction[1])
    return np.array([math.sin(angle), -math.cos(angle)]), angle
