"""Looks for palms within the signer's reach, and only as often as the picture calls for."""

import math

import cv2
import numpy as np

from signcam.core.values import Array, Head
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.track import Track
from signcam.trackers.network import Patch

SPACE_HEADS = 7.0  # the side of the signing space
CHEST_HEADS = 1.3  # its centre, below the head's
VIEW_PIXELS = 48


class Watch:
    """Says when one person's signing space is worth searching."""

    def __init__(self, settings: HandSettings) -> None:
        self._settings = settings
        self._time = -math.inf
        self._patch = Patch(0, 0, 1)
        self._view = np.zeros((VIEW_PIXELS, VIEW_PIXELS), np.uint8)

    def due(self, image: Array, time: float, head: Head | None, tracks: list[Track], lost: bool) -> Patch | None:
        """Where to search now, if anywhere. It is always time when a hand was just `lost`."""
        waited = time - self._time
        if waited < self._settings.idle_search_interval_s and not lost:
            # While no known hand moves, the landmark model is idle, and its time is spent here.
            spare = head is not None and all(time - track.moved_at > 0.2 for track in tracks)
            if not ((spare or waited >= self._settings.search_interval_s) and self._moved(image, head, tracks)):
                return None
        self._time, self._patch = time, signing_space(image, head)
        self._view = self._look(image)
        return self._patch

    def _look(self, image: Array) -> Array:
        return cv2.resize(self._patch.grey(image, 2 * VIEW_PIXELS), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)

    def _moved(self, image: Array, head: Head | None, tracks: list[Track]) -> bool:
        """Whether something as thick as a hand has changed since the last search, the head and known hands aside."""
        contrast = cv2.meanStdDev(self._view)[1][0, 0]
        changed = (cv2.absdiff(self._look(image), self._view) > 0.25 * contrast + 1).view(np.uint8)
        known = [(track.centre, 1.5 * track.length) for track in tracks]
        known += [(tuple(head.box.centre), 0.8 * head.box.width)] if head else []
        for centre, radius in known:
            x, y = self._patch.to_crop(np.array(centre), VIEW_PIXELS)
            cv2.circle(changed, (int(x), int(y)), round(radius * VIEW_PIXELS / self._patch.side), (0,), cv2.FILLED)
        return bool(cv2.erode(changed, np.ones((2, 2), np.uint8)).any())


def signing_space(image: Array, head: Head | None) -> Patch:
    """The square in front of the signer, moved and shrunk so that little of it is wasted outside the picture."""
    size = np.array(image.shape[1::-1], float)
    if head is None:
        return Patch(size[0] / 2, size[1] / 2, size.max())
    side = min(SPACE_HEADS * head.box.width, size.max())
    chest = head.box.centre + np.array([0, CHEST_HEADS * head.box.width])
    margin = np.minimum(side, size) / 2
    x, y = chest.clip(margin, size - margin)
    return Patch(x, y, side)
