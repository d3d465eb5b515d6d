"""A person's skin colour, taken from their own face, so that no tone or lighting is assumed."""

import math

import cv2
import numpy as np

from signcam.core.values import Array, Head
from signcam.trackers.network import Patch

SAMPLE_S = 0.5
NEW_SHARE = 0.3  # of each sample, so that a hand or a cup before the face changes little
# Blue and red over green. Skin of any tone stays within these in white light, and the models like the usual best.
LEAST, USUAL, MOST = np.array([(0.66, 1.12), (0.95, 1.45), (1.2, 2.1)])
ROOM_SHARE = 0.3  # of the face's cast must show in the whole picture
HUE_TOLERANCE = 0.22


class Skin:
    def __init__(self) -> None:
        self._gains: Array | None = None
        self._colour = np.ones(3, np.float32)
        self._time = -math.inf

    def sample(self, image: Array, time: float, head: Head) -> None:
        if time - self._time < SAMPLE_S:
            return
        x, y = head.box.centre
        cheeks = Patch(x - 0.2 * head.box.width * math.sin(math.radians(head.yaw)), y, 0.45 * head.box.width)
        colour = np.median(cheeks.crop(image, 8, cv2.BORDER_REPLICATE).reshape(-1, 3), axis=0) + 1
        self._colour += (NEW_SHARE if math.isfinite(self._time) else 1) * (colour - self._colour)
        self._time, self._gains = time, _gains(self._colour, image)

    def in_white_light(self, picture: Array) -> Array:
        """The picture itself, unless the light is so coloured that the models would suffer."""
        return picture if self._gains is None else cv2.transform(picture, np.diag(self._gains))

    def matches(self, view: Array) -> Array:
        """Which pixels could be this person's skin. Palms may be much lighter than the face."""
        levels = cv2.log(cv2.add(view, (1, 1, 1, 0), dtype=cv2.CV_32F)) - np.log(self._colour)
        hues = cv2.transform(levels, np.array([(1.0, -1, 0), (0, -1, 1), (0, 1, 0)]))
        return cv2.inRange(hues, (-HUE_TOLERANCE, -HUE_TOLERANCE, -1.0), (HUE_TOLERANCE, HUE_TOLERANCE, 9.0))


def _gains(colour: Array, image: Array) -> Array | None:
    """For blue, green and red. A mask or a grey picture also gives an odd face, but colours nothing else."""
    hue = colour[::2] / colour[1]
    if ((hue > LEAST) & (hue < MOST)).all():
        return None
    gains = np.insert((USUAL / hue).clip(0.6, 1.7), 1, 1)
    cast = np.log(gains).mean() - np.log(gains)
    room = np.log(image[::32, ::32].mean(axis=(0, 1)) + 1)
    return gains / gains.mean() if room @ cast > ROOM_SHARE * (cast @ cast) else None
