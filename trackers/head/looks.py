"""Tells people apart by the look of the face and the colours of hair, skin and clothes."""

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.descriptors import describe_box
from signcam.trackers.head.filters import crop
from signcam.trackers.head.geometry import moved

COLOURS = 9  # a look begins with three numbers for each zone
MAX_LOOKS = 32
LASTING_LOOKS = 8
COLOUR_WEIGHT, SAME_PERSON = 0.45, 0.28
NEW_LOOK = 0.5
ZONE_LIMIT = 0.7  # an arm or a passer-by can change one zone wholly
_COLUMN = (0, 0.35, -0.2, 0.92)  # from the hair down to the chest: 2.5 heads tall
_ZONES = slice(1, 3), slice(5, 11), slice(16, 20)


def look_of(image: Array, head: Box) -> Array:
    """Medians, so that a hand over part of the face or chest changes little."""
    column = cv2.cvtColor(crop(image, moved(head, _COLUMN), 20), cv2.COLOR_BGR2YCrCb)
    zones = np.array(
        [np.sort(column[zone].reshape(-1, 3), axis=0)[10 * (zone.stop - zone.start)] for zone in _ZONES], float
    )
    light = np.log(zones[:, 0] + 20)
    light[[0, 2]] -= light[1]
    hues = 4 * (zones[:, 1:] - 128) / (zones[:, :1] + 40)
    return np.concatenate([np.c_[light * [0.5, 0.5, 0.7], hues].ravel(), describe_box(image, head)], dtype=np.float32)


def differences(look: Array, others: Array) -> tuple[float, float]:
    """The likeness of the most similar shape, up to 1, and the distance to the nearest colours."""
    zones = np.abs(others[:, :COLOURS] - look[:COLOURS]).reshape(-1, 3, 3).sum(axis=2)
    return float((others[:, COLOURS:] @ look[COLOURS:]).max()), float(zones.clip(max=ZONE_LIMIT).sum(axis=1).min())


class Gallery:
    """A bounded set of looks. The first ones are never replaced."""

    def __init__(self) -> None:
        self.looks: list[Array] = []

    def __bool__(self) -> bool:
        return bool(self.looks)

    def resemblance(self, look: Array) -> float:
        """Above 0 for the same person."""
        if not self.looks:
            return -np.inf
        shape, colour = differences(look, np.array(self.looks))
        return shape - COLOUR_WEIGHT * colour - SAME_PERSON

    def forget(self, looks: list[Array]) -> None:
        self.looks = [kept for kept in self.looks if not any(kept is look for look in looks)]

    def add(self, look: Array) -> None:
        if self.resemblance(look) < NEW_LOOK:
            self.looks.append(look)
        if len(self.looks) > MAX_LOOKS:
            del self.looks[LASTING_LOOKS]
