"""Decides where to search for faces: often where the picture changes, and seldom where it does not."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.faces import patch_around
from signcam.trackers.head.geometry import moved, size_of
from signcam.trackers.network import Patch

COLUMNS, ROWS = 64, 48
CHANGED_LEVELS, CHANGED_CELLS = 14, 2
TURN_S = 0.06  # between one search and the next
SWEEP_S = 0.5
TILE_SHARE, TILE_OVERLAP, MIN_TILE_PIXELS = 0.4, 0.2, 192  # a face a fortieth of the picture wide shows in a tile
SMALL_SHARE = 0.1
HAUNT_SIZES = 8
CUT_COLOURS, CUT_LIKENESS = 0.3, 0.6
# The head, and the space in which its owner signs.
_OWN_SPACE = (0, 0, 0.5, 0.5), (0, 3, 1.8, 1.8)


@dataclass(frozen=True)
class Pace:
    """Seconds between searches: when something has just changed, when it keeps changing, and when nothing has."""

    changed_s: float
    restless_s: float
    idle_s: float


WHOLE, TILE, HAUNT = Pace(0.18, 0.45, 1.5), Pace(0.4, 1.6, 8.0), Pace(0.18, 0.35, 2.0)


@dataclass(eq=False)
class Spot:
    """A part of the picture, with the thumbnail from its last search."""

    patch: Patch
    pace: Pace
    seen: Array
    searched_s: float = -math.inf
    fruitless: int = 0


class Lookout:
    def __init__(self, image: Array) -> None:
        self._height, self._width = image.shape[:2]
        self._thumbnail, self._colours = _sketch(image)
        self._whole = Spot(Patch(self._width / 2, self._height / 2, max(image.shape[:2])), WHOLE, self._thumbnail)
        self._tiles = [Spot(patch, TILE, self._thumbnail) for patch in _tiles(self._width, self._height)]
        self._haunts: dict[object, Spot] = {}
        self._searched_s = self._swept_s = -math.inf
        self._new_shot = True

    def watch(self, image: Array) -> bool:
        """Whether this picture begins a new shot. A flash changes only the colours, and a pan only the layout."""
        before, colours = self._thumbnail, self._colours
        self._thumbnail, self._colours = _sketch(image)
        cut = (
            cv2.norm(colours, self._colours, cv2.NORM_L1) / (2 * COLUMNS * ROWS) > CUT_COLOURS
            and cv2.matchTemplate(before, self._thumbnail[6:-6, 8:-8], cv2.TM_CCOEFF_NORMED).max() < CUT_LIKENESS
        )
        self._new_shot |= cut
        return cut

    def patches(self, now_s: float, settled: list[Box], sought: dict[object, Box], newcomers: bool) -> list[Patch]:
        """Where to search now. `settled` heads account for the changes near them, and `sought` ones were last there."""
        side = self._whole.patch.side
        self._haunts = {
            key: self._haunt(key, head) for key, head in sought.items() if size_of(head) < SMALL_SHARE * side
        }
        spots = [self._whole, *self._haunts.values(), *(self._tiles if newcomers else [])]
        if self._new_shot and now_s - self._swept_s > SWEEP_S:
            self._new_shot, self._swept_s = False, now_s
        elif now_s - self._searched_s > TURN_S:
            spots = self._most_overdue(spots, now_s, settled if newcomers or sought else None)
        else:
            return []
        self._searched_s = now_s
        for spot in spots:
            spot.seen, spot.searched_s = self._thumbnail, now_s
        return [spot.patch for spot in spots]

    def hurry(self) -> None:
        """Search everywhere at the next chance."""
        self._new_shot, self._swept_s = True, -math.inf

    def _haunt(self, key: object, head: Box) -> Spot:
        spot = self._haunts.get(key) or Spot(self._whole.patch, HAUNT, self._thumbnail)
        spot.patch = patch_around(head, HAUNT_SIZES)
        return spot

    def _most_overdue(self, spots: list[Spot], now_s: float, settled: list[Box] | None) -> list[Spot]:
        """With `settled` None, nobody is awaited, and changes do not count."""
        open_cells = np.full((ROWS, COLUMNS), settled is not None)
        for head in settled or []:
            for change in _OWN_SPACE:
                open_cells[self._cells(moved(head, change))] = False
        overdue = {}
        for spot in spots:
            patch, pace, age_s = spot.patch, spot.pace, now_s - spot.searched_s
            wait_s = min(pace.changed_s * (1 + spot.fruitless / 3), pace.restless_s)
            if age_s > wait_s:
                cells = self._cells(Box.around((patch.x, patch.y), patch.side, patch.side))
                changes = (cv2.absdiff(spot.seen, self._thumbnail) > CHANGED_LEVELS) & open_cells
                if np.count_nonzero(changes[cells]) >= CHANGED_CELLS:
                    overdue[spot] = age_s / wait_s
                else:
                    spot.fruitless = 0
                    if age_s > pace.idle_s:
                        overdue[spot] = 0
        if not overdue:
            return []
        spot = max(overdue, key=overdue.__getitem__)
        spot.fruitless += 1
        return [spot]

    def _cells(self, box: Box) -> tuple[slice, slice]:
        top, bottom = (max(round(y * ROWS / self._height), 0) for y in (box.y, box.y + box.height))
        left, right = (max(round(x * COLUMNS / self._width), 0) for x in (box.x, box.x + box.width))
        return slice(top, bottom), slice(left, right)


def _sketch(image: Array) -> tuple[Array, Array]:
    """A grey thumbnail and a histogram of colours. Their cost does not grow with the picture."""
    small = cv2.resize(image, (COLUMNS, ROWS))
    return cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), cv2.calcHist([small], [0, 1, 2], None, [6] * 3, [0, 256] * 3)


def _tiles(width: int, height: int) -> list[Patch]:
    side = max(TILE_SHARE * max(width, height), MIN_TILE_PIXELS)
    if side > 0.6 * max(width, height):
        return []

    def centres(length: int) -> list[float]:
        steps = math.ceil((length - side) / (side * (1 - TILE_OVERLAP)))
        return np.linspace(side / 2, length - side / 2, steps + 1).tolist() if steps > 0 else [length / 2]

    return [Patch(x, y, side) for y in centres(height) for x in centres(width)]
