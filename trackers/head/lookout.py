"""Decides where to search for faces: often where the picture changes, and seldom where it does not."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.faces import patch_around
from signcam.trackers.head.geometry import gain, signing_space, size_of
from signcam.trackers.head.shots import COLUMNS, ROWS, Shots
from signcam.trackers.network import Patch

CHANGED_LEVELS, CHANGED_CELLS = 14, 2
TURN_S = 0.09  # between one search and the next
SWEEP_S = 0.5
HABIT_S, RESTLESS = 3.0, 0.06
PATIENCE = 2.5  # with restless places and idle ones, once everyone is accounted for
TILE_SHARE, TILE_OVERLAP, MIN_TILE_PIXELS = 0.4, 0.2, 192  # a face a fortieth of the picture wide shows in a tile
SMALL_SHARE = 0.06
HAUNT_SIZES = 8


@dataclass(frozen=True)
class Pace:
    """Seconds between searches: where a calm place has changed, where one keeps changing, and where nothing has."""

    changed_s: float
    restless_s: float
    idle_s: float


WHOLE, TILE, HAUNT = Pace(0.25, 0.45, 1.5), Pace(0.4, 0.8, 15.0), Pace(0.25, 0.45, 3.0)  # tiles wait for each other


@dataclass(eq=False)
class Spot:
    """A part of the picture. `seen` is the thumbnail as it was last searched at this scale; tiles share theirs."""

    patch: Patch
    pace: Pace
    seen: Array
    searched_s: float = -math.inf


class Lookout:
    def __init__(self, image: Array) -> None:
        self.shape = self._height, self._width = image.shape[:2]
        self.shots = Shots(image)
        self._earlier, by_tiles = self.shots.thumbnail, self.shots.thumbnail.copy()
        self._habit = np.zeros((ROWS, COLUMNS), np.float32)
        self._whole = Spot(Patch(self._width / 2, self._height / 2, max(image.shape[:2])), WHOLE, by_tiles.copy())
        self._tiles = [Spot(patch, TILE, by_tiles) for patch in _tiles(self._width, self._height)]
        self._haunts: dict[object, Spot] = {}
        self._turn_s = self._swept_s = -math.inf
        self._new_shot = True

    def due(self, now_s: float) -> bool:
        return now_s - self._turn_s > TURN_S or self._sweep_due(now_s)

    def hurry(self) -> None:
        """Search everywhere soon."""
        self._new_shot = True

    def patches(self, now_s: float, settled: list[Box], sought: dict[object, Box], newcomers: bool) -> list[Patch]:
        """Where to search now. `settled` heads account for the changes near them, and `sought` ones were last there."""
        small = SMALL_SHARE * self._whole.patch.side
        self._haunts = {key: self._haunt(key, head) for key, head in sought.items() if size_of(head) < small}
        spots = [self._whole, *self._haunts.values(), *(self._tiles if newcomers else [])]
        if self._sweep_due(now_s):
            self._new_shot, self._swept_s, self._earlier = False, now_s, self.shots.thumbnail
            self._habit[:] = 0
        else:
            watched = np.full((ROWS, COLUMNS), newcomers or bool(sought))
            for head in settled:
                watched[self._cells(signing_space(head))] = False
            spots = self._most_urgent(spots, now_s, watched, PATIENCE if settled and not sought else 1)
            self._habit += gain(now_s - self._turn_s, HABIT_S) * (self._changes(self._earlier) - self._habit)
        self._turn_s, self._earlier = now_s, self.shots.thumbnail
        for spot in spots:
            cells = self._cells(spot.patch)
            spot.seen[cells], spot.searched_s = self.shots.thumbnail[cells], now_s
        return [spot.patch for spot in spots]

    def _sweep_due(self, now_s: float) -> bool:
        return self._new_shot and now_s - self._swept_s > SWEEP_S

    def _haunt(self, key: object, head: Box) -> Spot:
        spot = self._haunts.get(key) or Spot(self._whole.patch, HAUNT, self.shots.thumbnail.copy())
        spot.patch = patch_around(head, HAUNT_SIZES)
        return spot

    def _changes(self, since: Array) -> Array:
        return cv2.absdiff(since, self.shots.thumbnail) > CHANGED_LEVELS

    def _most_urgent(self, spots: list[Spot], now_s: float, watched: Array, patience: float) -> list[Spot]:
        calm, urgency = self._habit < RESTLESS, {}
        tiles_s = now_s - max((tile.searched_s for tile in self._tiles), default=now_s)
        for spot in spots:
            pace, age_s = spot.pace, now_s - spot.searched_s
            waited_s = tiles_s if pace is TILE else age_s
            if waited_s > pace.changed_s:
                cells = self._cells(spot.patch)
                changes = (self._changes(spot.seen) & watched)[cells]
                changed, new = np.count_nonzero(changes), np.count_nonzero(changes & calm[cells])
                if new >= max(CHANGED_CELLS, changed / 2):
                    urgency[spot] = (2, new if pace is TILE else changes.size * age_s / pace.changed_s)
                elif (changed >= CHANGED_CELLS and waited_s > patience * pace.restless_s) or (
                    age_s > patience * pace.idle_s
                ):
                    urgency[spot] = (1, age_s)
        # Whatever has waited long goes first, or a busy picture would starve it.
        return sorted(urgency, key=lambda spot: (now_s - spot.searched_s > spot.pace.idle_s, urgency[spot]))[-1:]

    def _cells(self, part: Box | Patch) -> tuple[slice, slice]:
        box = part if isinstance(part, Box) else Box.around((part.x, part.y), part.side, part.side)
        return self.shots.cells(box)


def _tiles(width: int, height: int) -> list[Patch]:
    side = max(TILE_SHARE * max(width, height), MIN_TILE_PIXELS)
    if side > 0.6 * max(width, height):
        return []

    def centres(length: int) -> list[float]:
        steps = math.ceil((length - side) / (side * (1 - TILE_OVERLAP)))
        return np.linspace(side / 2, length - side / 2, steps + 1).tolist() if steps > 0 else [length / 2]

    return [Patch(x, y, side) for y in centres(height) for x in centres(width)]
