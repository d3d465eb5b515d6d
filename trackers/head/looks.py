"""Tells people apart by the look of the face and the colours of hair, skin and clothes."""

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.descriptors import describe_box
from signcam.trackers.head.filters import crop
from signcam.trackers.head.geometry import moved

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
        looks = np.array(self.looks)
        colour = np.abs(looks[:, :9] - look[:9]).reshape(-1, 3, 3).sum(axis=2).clip(max=ZONE_LIMIT).sum(axis=1).min()
        return float((looks[:, 9:] @ look[9:]).max() - COLOUR_WEIGHT * colour - SAME_PERSON)

    def add(self, look: Array) -> None:
        if self.resemblance(look) < NEW_LOOK:
            self.looks.append(look)
        if len(self.looks) > MAX_LOOKS:
            del self.looks[LASTING_LOOKS]
