"""Tells people apart by the shape of the head and the colours of hair and clothes. This is not face recognition."""

import math

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.descriptors import VALUES, describe_box, unit
from signcam.trackers.head.filters import crop
from signcam.trackers.head.geometry import moved

HAIR_WEIGHT, CLOTHES_WEIGHT = 0.6, 0.45
MAX_LOOKS, LASTING_LOOKS = 24, 8
NEW_LOOK = 0.7
_BUST, _PIXELS = (0, 0.6, math.log(2.4), math.log(3)), 48  # the head box lies at 14 to 34 across, and 6 to 22 down
_Y, _X = np.mgrid[:_PIXELS, :_PIXELS].reshape(2, -1) + 0.5
_HAIR = (6 * (1.05 - np.hypot((_X - 24) / 11.5, (_Y - 13.5) / 10.5))).clip(0, 1) * (_Y < 14)
_CLOTHES = np.exp(-(((_X - 24) / 17) ** 4)) * ((_Y - 27) / 7).clip(0, 1)
# A colour is the log of its brightness over the skin's, and two hues. These are its bins, and how far skin strays.
_LOWEST, _STEPS, _BINS = np.array([-1.8, -0.3, -0.3]), np.array([0.15, 0.05, 0.05]), np.array([18, 14, 14])
_SKIN = np.array([0.35, 0.045, 0.06])
_LIGHTS, _HUES = (np.exp(-((np.arange(bins)[:, None] - np.arange(0, bins, 2)) ** 2) / 2.2) for bins in _BINS[:2])
COLOURS = _LIGHTS.shape[1] * _HUES.shape[1] ** 2
LOOK_VALUES = 2 * COLOURS + VALUES


def look_of(nuisance: Array, image: Array, head: Box) -> Array:
    """Three unit vectors end to end: hair, clothes and shape.

    The first row of `nuisance` is the mean shape. The others are the ways in which one person's shape varies, with
    pose, light and background, each scaled by how much of it is to be taken out.
    """
    shape = describe_box(image, head) - nuisance[0]
    return np.concatenate(
        [*_colours(image, head), unit(shape - (nuisance[1:] @ shape) @ nuisance[1:])], dtype=np.float32
    )


def _colours(image: Array, head: Box) -> list[Array]:
    """Histograms that leave out skin, so that a hand before the chest changes little."""
    pixels = cv2.cvtColor(crop(image, moved(head, _BUST), _PIXELS), cv2.COLOR_BGR2YCrCb).astype(np.float32)
    colours = np.dstack([np.log(pixels[..., 0] + 20), (pixels[..., 1:] - 128) / (pixels[..., :1] + 40)])
    middle = colours[12:20, 18:30].reshape(-1, 3)
    redder = middle[middle[:, 1].argsort(kind="stable")[len(middle) // 2 :]]  # in profile, the rest is hair
    skin = np.sort(redder, axis=0)[len(redder) // 2]
    colours = colours.reshape(-1, 3) - skin * (1, 0, 0)
    not_skin = 1.04 - np.exp(-np.minimum((colours - skin * (0, 1, 1)) ** 2 @ _SKIN**-2, 30) / 2)
    bins = np.ravel_multi_index(tuple(((colours - _LOWEST) / _STEPS + 0.5).astype(int).T), _BINS.tolist(), mode="clip")
    counts = (np.bincount(bins, zone * not_skin, _BINS.prod()).reshape(_BINS) for zone in (_HAIR, _CLOTHES))
    return [unit(np.sqrt(_LIGHTS.T @ (_HUES.T @ count @ _HUES).reshape(_BINS[0], -1)).ravel()) for count in counts]


def _compared(look: Array, others: list[Array]) -> tuple[float, float, float]:
    """The distances to the nearest hair and clothes, and the likeness of the most similar shape."""
    products = np.add.reduceat(np.array(others) * look, [0, COLOURS, 2 * COLOURS], axis=1)
    hair, clothes, shape = products.max(axis=0).clip(max=1).tolist()
    return math.sqrt(1 - hair), math.sqrt(1 - clothes), shape


class Gallery:
    """A bounded set of looks. The first ones are never replaced."""

    def __init__(self) -> None:
        self.looks: list[Array] = []

    def __bool__(self) -> bool:
        return bool(self.looks)

    def resemblance(self, look: Array) -> float:
        """Up to 1, and about 0.6 for the same person."""
        if not self.looks:
            return -math.inf
        hair, clothes, shape = _compared(look, self.looks)
        return shape - HAIR_WEIGHT * hair - CLOTHES_WEIGHT * clothes

    def add(self, look: Array) -> None:
        if self.resemblance(look) < NEW_LOOK:
            self.looks.append(look)
        if len(self.looks) > MAX_LOOKS:
            del self.looks[LASTING_LOOKS]

    def forget(self, looks: list[Array]) -> None:
        """The very first look stays, as someone must be known by something."""
        self.looks[1:] = [kept for kept in self.looks[1:] if not any(kept is look for look in looks)]
