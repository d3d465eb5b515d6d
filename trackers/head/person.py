"""Tells the followed person from others, by the look of the face and the colours of hair, skin and clothes."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.descriptors import describe_box
from signcam.trackers.head.filters import crop
from signcam.trackers.head.geometry import moved

MAX_LOOKS = 32
LASTING_LOOKS = 8
COLOUR_WEIGHT, SAME_PERSON = 0.45, 0.28
LEEWAY = 0.1  # people come back in another pose
CLEARLY = 0.35
NEW_LOOK = 0.5
ZONE_LIMIT = 0.7  # an arm or a passer-by can change one zone wholly
_COLUMN = (0, 0.35, -0.2, 0.92)  # from the hair down to the chest: 2.5 heads tall
_ZONES = slice(1, 3), slice(5, 11), slice(16, 20)


@dataclass(frozen=True, eq=False)
class Look:
    shape: Array
    colours: Array

    @classmethod
    def of(cls, image: Array, head: Box) -> "Look":
        """Medians, so that a hand over part of the face or chest changes little."""
        column = cv2.cvtColor(crop(image, moved(head, _COLUMN), 20), cv2.COLOR_BGR2YCrCb)
        zones = np.array(
            [np.sort(column[zone].reshape(-1, 3), axis=0)[10 * (zone.stop - zone.start)] for zone in _ZONES], float
        )
        light = np.log(zones[:, 0] + 20)
        light[[0, 2]] -= light[1]
        hues = 4 * (zones[:, 1:] - 128) / (zones[:, :1] + 40)
        return cls(describe_box(image, head), np.c_[light * [0.5, 0.5, 0.7], hues])


def resemblance(look: Look, others: Sequence[Look]) -> float:
    """Above 0 for the same person."""
    if not others:
        return -np.inf
    shape = max(float(look.shape @ other.shape) for other in others)
    colour = float(
        np.abs(np.array([other.colours for other in others]) - look.colours)
        .sum(axis=2)
        .clip(max=ZONE_LIMIT)
        .sum(axis=1)
        .min()
    )
    return shape - COLOUR_WEIGHT * colour - SAME_PERSON


class Person:
    def __init__(self) -> None:
        self.looks: list[Look] = []
        self._bystanders: deque[Look] = deque(maxlen=MAX_LOOKS)

    def score(self, look: Look, leeway: float = 0.0) -> float:
        """Above 0 if this is the person: like them, and more so than like anyone seen beside them."""
        own = resemblance(look, self.looks)
        return min(own + leeway, own - resemblance(look, self._bystanders) - 0.02)

    def could_be(self, look: Look) -> bool:
        """Enough for a face that the box never left, even with a twin beside it."""
        return resemblance(look, self.looks) > -LEEWAY and not self.is_bystander(look)

    def is_bystander(self, look: Look) -> bool:
        return resemblance(look, self._bystanders) > max(resemblance(look, self.looks) + CLEARLY, 0.1)

    def remember(self, look: Look) -> None:
        if resemblance(look, self.looks) < NEW_LOOK:
            self.looks.append(look)
        if len(self.looks) > MAX_LOOKS:
            del self.looks[LASTING_LOOKS]

    def saw_beside(self, look: Look) -> None:
        if resemblance(look, self._bystanders) < NEW_LOOK:
            self._bystanders.append(look)
