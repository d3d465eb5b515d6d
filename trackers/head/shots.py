"""Watches a thumbnail of the picture for changes of shot: cuts, jolts at one head, and dissolves."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.geometry import moved

COLUMNS, ROWS = 64, 48
CUT_COLOURS, CUT_LIKENESS = 0.3, 0.6
JOLT_LEVELS = 9
FADE_STEP_S, FADE_STEPS = 0.12, 5  # a dissolve is sought in five thumbnails that span about half a second
FADED_LEVELS, FADED_SHARE, HALFWAY_SHARE, SAME_LAYOUT = 20, 0.15, 0.52, 0.9
_BUST = (0, 0.5, 0.7, 0.8)


@dataclass(frozen=True)
class Change:
    """`jolt` is how many times more a head and its shoulders changed than just before, and `fading` says that they
    seem to be dissolving into something else."""

    jolt: float
    fading: bool


class Shots:
    def __init__(self, image: Array) -> None:
        self._height, self._width = image.shape[:2]
        self.thumbnail, self._colours = _sketch(image)
        self._steps: list[Array] = [np.zeros_like(self.thumbnail)] * 3  # one more, as some videos repeat frames
        self._past: deque[Array] = deque(maxlen=FADE_STEPS)
        self._kept_s = -np.inf

    def watch(self, image: Array, now_s: float) -> bool:
        """Whether this picture begins a new shot. A flash changes only the colours, and a pan only the layout."""
        before, colours = self.thumbnail, self._colours
        self.thumbnail, self._colours = _sketch(image)
        self._steps = [*self._steps[1:], cv2.absdiff(before, self.thumbnail)]
        if now_s - self._kept_s > FADE_STEP_S:
            self._past.append(self.thumbnail)
            self._kept_s = now_s
        return (
            cv2.norm(colours, self._colours, cv2.NORM_L1) / (2 * COLUMNS * ROWS) > CUT_COLOURS
            and cv2.matchTemplate(before, self.thumbnail[6:-6, 8:-8], cv2.TM_CCOEFF_NORMED).max() < CUT_LIKENESS
        )

    def change_at(self, head: Box) -> Change:
        """Movement lasts several frames, and a cut only one."""
        cells = self.cells(moved(head, _BUST))
        if not self.thumbnail[cells].size:
            return Change(0, False)
        *before, now = (cv2.mean(step[cells])[0] for step in self._steps)
        due = len(self._past) == FADE_STEPS and self._past[-1] is self.thumbnail
        fading = due and _blended(*(self._past[index][cells] for index in (0, FADE_STEPS // 2, -1)))
        return Change(now / max(*before, 1) if now > JOLT_LEVELS else 0, fading)

    def cells(self, box: Box) -> tuple[slice, slice]:
        top, bottom = (max(round(y * ROWS / self._height), 0) for y in (box.y, box.y + box.height))
        left, right = (max(round(x * COLUMNS / self._width), 0) for x in (box.x, box.x + box.width))
        return slice(top, bottom), slice(left, right)


def _blended(first: Array, middle: Array, last: Array) -> bool:
    """In a dissolve the cells that change are halfway there together. Under a moving edge each flips at its own
    time, and a change of light keeps the layout."""
    changed = cv2.absdiff(first, last) > FADED_LEVELS
    if np.count_nonzero(changed) < FADED_SHARE * changed.size:
        return False
    start, between, end = (cells[changed].astype(float) for cells in (first, middle, last))
    halfway = np.abs((between - start) / (end - start) - 0.5) < 0.25
    return halfway.mean() > HALFWAY_SHARE and cv2.matchTemplate(first, last, cv2.TM_CCOEFF_NORMED).item() < SAME_LAYOUT


def _sketch(image: Array) -> tuple[Array, Array]:
    """A grey thumbnail and a histogram of colours. Their cost does not grow with the picture."""
    small = cv2.resize(image, (COLUMNS, ROWS))
    return cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), cv2.calcHist([small], [0, 1, 2], None, [6] * 3, [0, 256] * 3)
