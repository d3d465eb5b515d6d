"""Looks for palms within the signer's reach, and only as often as the picture calls for."""

import math

import cv2
import numpy as np

from signcam.trackers.detector import PALMS, Detection, Detector
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.track import Track
from signcam.trackers.network import Patch
from signcam.trackers.values import Array, Head

SPACE_HEADS = 7.0  # the side of the signing space
CHEST_HEADS = 1.3  # its centre, below the head's
VIEW_PIXELS = 48


class PalmSearch:
    def __init__(self, settings: HandSettings) -> None:
        self._settings = settings
        self._detector = Detector(PALMS)
        self._time = -math.inf
        self._patch = Patch(0, 0, 1)
        self._view = np.zeros((VIEW_PIXELS, VIEW_PIXELS), np.uint8)

    def find(self, image: Array, time: float, head: Head | None, tracks: list[Track], urgent: bool) -> list[Detection]:
        """Palms, best first; none if it is not yet time to look."""
        waited = time - self._time
        if waited < self._settings.idle_search_interval_s:
            due = urgent or waited >= self._settings.search_interval_s
            if not (due and self._moved(image, head, tracks)):
                return []
        self._time, self._patch = time, signing_space(image, head)
        self._view = self._look(image)
        return self._detector.find(image, self._patch, self._settings.min_palm_score)

    def _look(self, image: Array) -> Array:
        return cv2.resize(self._patch.grey(image, 2 * VIEW_PIXELS), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)

    def _moved(self, image: Array, head: Head | None, tracks: list[Track]) -> bool:
        """Whether anything has changed since the last search."""
        change = cv2.absdiff(self._look(image), self._view)
        contrast = cv2.meanStdDev(self._view)[1][0, 0]
        return np.count_nonzero(change > 0.3 * contrast + 1) >= 3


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
