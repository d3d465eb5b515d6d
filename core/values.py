"""The values that every stage shares. Positions are 0-based pixels of the upright picture."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from signcam.core.errors import SigncamError

Array = NDArray[Any]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, centre: Array | tuple[float, float], width: float, height: float) -> "Box":
        return cls(float(centre[0] - width / 2), float(centre[1] - height / 2), float(width), float(height))

    @property
    def centre(self) -> Array:
        return np.array([self.x + self.width / 2, self.y + self.height / 2])


@dataclass(frozen=True)
class Head:
    """Angles are degrees: positive yaw faces the picture's left, positive pitch faces up, and positive roll is
    clockwise. Confidence is 0 to 1. `gesture` is "nod" or "shake" in an Analyzer's results; no tracker sets it.
    """

    box: Box
    yaw: float
    pitch: float
    confidence: float
    roll: float = 0.0
    gesture: str | None = None


@dataclass(frozen=True, eq=False)
class Hand:
    """`landmarks` is 21×3 in MediaPipe's order; the third column is depth behind the wrist, also in pixels.

    `right` says which of the signer's hands this is, if the picture is not mirrored. `measured` is false for
    landmarks that were carried over from an earlier frame.
    """

    landmarks: Array
    right: bool
    dominant: bool
    confidence: float
    measured: bool = True


def as_bgr(image: Array) -> Array:
    """The picture as BGR bytes. Grey and BGRA are converted; anything else is refused."""
    if not isinstance(image, np.ndarray) or image.dtype != np.uint8 or image.ndim not in (2, 3) or not image.size:
        raise SigncamError("A picture must be a non-empty uint8 array of height × width × 3, in BGR order.")
    channels = image.shape[2] if image.ndim == 3 else 1
    if channels == 3:
        return image
    if channels not in (1, 4):
        raise SigncamError(f"A picture must have 1, 3 or 4 channels, not {channels}.")
    return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR if channels == 1 else cv2.COLOR_BGRA2BGR)
