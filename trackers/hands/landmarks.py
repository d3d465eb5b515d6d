"""Reads a hand's 21 landmarks from a patch, and says which patch to read next."""

import math
from dataclasses import dataclass, replace

import numpy as np

from signcam.core.values import Array
from signcam.trackers.detector import Detection
from signcam.trackers.hands.precision import landmark_model
from signcam.trackers.hands.skin import Skin
from signcam.trackers.network import Network, Patch

FRAMED = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # the joints that the model was trained to have framed
BONE_PALMS = (1.07, 1.0, 0.94, 0.92)  # from the wrist to each knuckle
WIDTH_PALMS = 0.78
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
        self._network = Network(landmark_model(), brighten=True)

    def read(self, image: Array, patch: Patch, right: bool, skin: Skin) -> Reading:
        """A left hand is shown to the model mirrored, so that both hands get the same errors."""
        size = self._network.size
        patch = replace(patch, mirrored=not right)
        points, presence, handedness, _ = self._network(skin.in_white_light(patch.crop(image, size)))
        landmarks = points.reshape(21, 3).astype(float)
        landmarks[:, :2] = patch.to_picture(landmarks[:, :2], size)
        landmarks[:, 2] = (landmarks[:, 2] - landmarks[0, 2]) * (DEPTH_SCALE * patch.side / size)
        return Reading(landmarks, float(presence[0]), (2 * float(handedness[0]) - 1) * (1 if right else -1))


def palm_length(landmarks: Array) -> float:
    """From wrist to middle knuckle, in pixels. Depth counts, so turning the hand hardly changes it."""
    wrist, knuckles = landmarks[0].tolist(), landmarks[5::4].tolist()
    bones = [math.dist(wrist, knuckle) / usual for knuckle, usual in zip(knuckles, BONE_PALMS, strict=True)]
    return max((sum(bones) + math.dist(knuckles[0], knuckles[-1]) / WIDTH_PALMS) / 5, 1.0)


def palm_centre(landmarks: Array) -> tuple[float, float]:
    x, y, _ = (PALM_WEIGHTS @ landmarks).tolist()
    return x, y


def patch_of_palm(palm: Detection) -> Patch:
    up = _unit(complex(*(palm.points[2] - palm.points[0])))
    return _patch(complex(*palm.box.centre) + 0.5 * palm.box.height * up, 2.6 * max(palm.box[2:]), up)


def patch_of_hand(landmarks: Array) -> Patch:
    points = [complex(x, y) for x, y, _ in landmarks.tolist()]
    up = _unit((points[5] + 2 * points[9] + points[13]) / 4 - points[0])
    turned = [points[joint] / up for joint in FRAMED]
    along, across = sorted(point.real for point in turned), sorted(point.imag for point in turned)
    height, width = along[-1] - along[0], across[-1] - across[0]
    return _patch(complex(along[0] + 0.6 * height, across[0] + width / 2) * up, max(2 * height, 2 * width, 1.0), up)


def _unit(direction: complex) -> complex:
    return direction / abs(direction) if direction else -1j


def _patch(centre: complex, side: float, up: complex) -> Patch:
    return Patch(centre.real, centre.imag, side, math.atan2(up.real, -up.imag))
