"""Says when to look for palms: only as often as the picture calls for."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from signcam.core.values import Array
from signcam.trackers.hands.body import Body
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.skin import Skin
from signcam.trackers.hands.track import Track
from signcam.trackers.network import Patch

SPACE_HEADS = 7.0  # the side of the signing space
CHEST_HEADS = 1.3  # its centre, below the head's
VIEW_PIXELS = 48
THOROUGH_EVERY = 4  # searches; the rest take half the time, and miss a few palms that these find
RESTLESS = 3  # after this many searches in a row of a changing picture, only changing skin calls for more
MOST_IDLE = 4  # a picture that stays the same is searched up to this many times more seldom


class Watch:
    """Over one person's signing space, or over a picture without heads.

    Searches are paid from an allowance, so that someone who moves without signing costs little.
    """

    def __init__(self, settings: HandSettings, skin: Skin) -> None:
        self._settings, self._skin = settings, skin
        self._time = -math.inf
        self._allowance = float(settings.search_burst)
        self._count = self._idle = self._restless = 0
        self._stirred = False  # since the last search
        self._patch = Patch(0, 0, 1)
        self._view: Array = np.zeros((VIEW_PIXELS, VIEW_PIXELS), np.uint8)

    def due(self, image: Array, time: float, body: Body | None, tracks: Sequence[Track]) -> bool:
        settings, waited = self._settings, time - self._time
        if waited >= settings.idle_search_interval_s * min(max(self._idle, 1), MOST_IDLE):
            self._idle += 1
            self._restless *= self._stirred
            return True
        # While no known hand moves, the landmark model is idle, and its time is spent here.
        spare = body is not None and not any(track.stirring(time) for track in tracks)
        if self._saved(time) < 1 or not (spare or waited >= settings.search_interval_s):
            return False
        colours = self._look(image)
        changed = self._changes(colours, body, tracks)
        if not _thick(changed):
            return False
        self._idle, self._stirred = 0, True
        if body and self._restless >= RESTLESS:
            return _thick(changed & self._skin.matches(colours))
        self._restless += 1
        return True

    def search(self, image: Array, time: float, body: Body | None) -> bool:
        """Note a search, and say if it is to be thorough. It always is without a head to give the palms' size."""
        thorough = body is None or self._count % THOROUGH_EVERY == 0
        self._count, self._stirred = self._count + 1, False
        self._allowance = max(self._saved(time) - 1 - thorough, -1)
        self._time, self._patch = time, signing_space(image, body)
        self._view = cv2.cvtColor(self._look(image), cv2.COLOR_BGR2GRAY)
        return thorough

    def renew(self) -> None:
        """A hand has just come or gone, so the next is likely soon."""
        self._allowance, self._idle, self._restless = float(self._settings.search_burst), 0, 0

    def _saved(self, time: float) -> float:
        return min(self._allowance + (time - self._time) * self._settings.searches_per_s, self._settings.search_burst)

    def _look(self, image: Array) -> Array:
        crop = self._patch.crop(image, 2 * VIEW_PIXELS, cv2.BORDER_REPLICATE)
        return cv2.resize(crop, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)

    def _changes(self, colours: Array, body: Body | None, tracks: Sequence[Track]) -> Array:
        """The pixels that have changed since the last search, the head and known hands aside."""
        contrast = cv2.meanStdDev(self._view)[1][0, 0]
        grey = cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY)
        changed = (cv2.absdiff(grey, self._view) > 0.25 * contrast + 1).view(np.uint8)
        known = [(track.centre, 1.5 * track.length) for track in tracks]
        known += [((body.x, body.y), 0.8 * body.width)] if body else []
        scale = VIEW_PIXELS / self._patch.side
        for (x, y), radius in known:
            centre = (
                int((x - self._patch.x) * scale + VIEW_PIXELS / 2),
                int((y - self._patch.y) * scale + VIEW_PIXELS / 2),
            )
            cv2.circle(changed, centre, round(min(radius * scale, 2 * VIEW_PIXELS)), (0,), cv2.FILLED)
        return changed


def signing_space(image: Array, body: Body | None) -> Patch:
    """The square in front of the signer, moved and shrunk so that little of it is wasted outside the picture."""
    size = np.array(image.shape[1::-1], float)
    if body is None:
        return Patch(size[0] / 2, size[1] / 2, size.max())
    side = min(SPACE_HEADS * body.width, size.max())
    chest = np.array([body.x, body.y + CHEST_HEADS * body.width])
    margin = np.minimum(side, size) / 2
    x, y = chest.clip(margin, size - margin)
    return Patch(x, y, side)


def _thick(pixels: Array) -> bool:
    """Whether they hold anything as thick as a hand."""
    return bool(cv2.erode(pixels, np.ones((2, 2), np.uint8)).any())
