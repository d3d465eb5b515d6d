"""Finds a lost head again above its owner's clothes, whose colours survive turns and blur that the filters do not."""

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.filters import crop
from signcam.trackers.head.geometry import gain, size_of, square

CELLS, CELLS_A_HEAD = 48, 4
MIDDLE = CELLS // 2
LEVELS = 8
COLOUR_BINS = LEVELS**3
_SPREAD = np.exp(-((np.arange(LEVELS) - np.arange(LEVELS)[:, None]) ** 2) / 0.8).astype(np.float32)
MEMORY_S = 1.0
LEAST_CONTRAST, ALIKE = 0.3, 0.45
NEARNESS = 0.4  # the share of its score that a place loses by lying at the edge
# From the head's centre: the chest counts for a place, and clothes at the head's own level or above count against it.
_CHEST, _AROUND_HEAD = (
    np.s_[MIDDLE + 3 : MIDDLE + 9, MIDDLE - 3 : MIDDLE + 3],
    np.s_[MIDDLE - 5 : MIDDLE + 1, MIDDLE - 4 : MIDDLE + 4],
)
_SHAPE = np.zeros((CELLS, CELLS), np.float32)
_SHAPE[_CHEST], _SHAPE[_AROUND_HEAD] = 1 / 36, -1 / 48
_KERNEL = _SHAPE[MIDDLE - 9 : MIDDLE + 10, MIDDLE - 4 : MIDDLE + 5]
_PREFERENCE = 1 - NEARNESS * np.hypot(*np.mgrid[-MIDDLE:MIDDLE, -MIDDLE:MIDDLE]) / MIDDLE
_BESIDE = np.ones((CELLS, CELLS), bool)
_BESIDE[MIDDLE:, MIDDLE - 7 : MIDDLE + 7] = False


class Clothes:
    def __init__(self) -> None:
        self._histograms = np.zeros((2, COLOUR_BINS), np.float32)
        self._contrast, self._since_s = 0.0, np.inf

    def learn(self, image: Array, head: Box, step_s: float) -> None:
        self._since_s += step_s
        if self._since_s > MEMORY_S / 6:
            rate, self._since_s = gain(self._since_s, MEMORY_S), 0.0
            colours = _colours(image, head)
            counts = _histogram(colours[_CHEST]), _histogram(colours[_BESIDE])
            self._histograms += rate * (np.array(counts, np.float32) - self._histograms)
            self._contrast += rate * (float((self._likelihood(colours) * _SHAPE).sum()) - self._contrast)

    def head_above(self, image: Array, head: Box) -> Box | None:
        """Where the head should be, if the clothes stand out from the scene and are somewhere near."""
        if self._contrast < LEAST_CONTRAST:
            return None
        scores = cv2.filter2D(self._likelihood(_colours(image, head)), -1, _KERNEL, borderType=cv2.BORDER_CONSTANT)
        row, column = divmod(int((scores * _PREFERENCE).argmax()), CELLS)
        step = size_of(head) / CELLS_A_HEAD
        found = head._replace(x=head.x + (column - MIDDLE) * step, y=head.y + (row - MIDDLE) * step)
        return found if scores[row, column] > ALIKE * self._contrast else None

    def _likelihood(self, colours: Array) -> Array:
        own, other = self._histograms.take(colours, axis=1)
        return own / (own + other + np.float32(1e-3))


def _colours(image: Array, head: Box) -> Array:
    """What lies outside the picture has a colour of its own."""
    patch = crop(image, square(head, CELLS / CELLS_A_HEAD), CELLS, border=cv2.BORDER_CONSTANT)
    return (patch // (256 // LEVELS)) @ np.array([LEVELS**2, LEVELS, 1])


def _histogram(colours: Array) -> Array:
    """Blurred, as clothes change shade when they turn."""
    counts = np.bincount(colours.ravel(), minlength=COLOUR_BINS).reshape(LEVELS, LEVELS, LEVELS) / colours.size
    return (_SPREAD @ (_SPREAD @ counts @ _SPREAD).reshape(LEVELS, -1)).ravel()
