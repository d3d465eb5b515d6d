"""The dominant hand's outline: cut from the picture with the landmarks' help, then refined by a snake."""

from collections.abc import Sequence

import cv2
import numpy as np

from signcam.segmenters.curvature import curvature, resample
from signcam.segmenters.silhouette import insideness
from signcam.segmenters.snake import Snake
from signcam.segmenters.values import CONTOUR_POINTS, Contour
from signcam.trackers.hands.landmarks import palm_length
from signcam.trackers.network import Patch
from signcam.trackers.values import Array, Hand, Head

CROP_PIXELS = 72
FINGER_PALMS = 0.115  # a finger's radius, in palm lengths


class ContourTracker:
    def __init__(self) -> None:
        self._snake = Snake(CONTOUR_POINTS)

    def update(self, image: Array, time: float, hands: Sequence[Hand], head: Head | None = None) -> Contour | None:
        hand = next((hand for hand in hands if hand.dominant), None)
        if hand is None:
            return None
        points, length = hand.landmarks[:, :2], palm_length(hand.landmarks)
        low, high = points.min(axis=0), points.max(axis=0)
        x, y = (low + high) / 2
        patch = Patch(x, y, max((high - low).max(), 1.4 * length) + 0.9 * length, mirrored=not hand.right)
        crop = patch.crop(image, CROP_PIXELS, cv2.BORDER_REPLICATE)
        joints = patch.to_crop(points, CROP_PIXELS) - 0.5
        radius = float(FINGER_PALMS * length * CROP_PIXELS / patch.side)
        inside = cv2.GaussianBlur(insideness(crop, joints, radius), (0, 0), 0.35 * radius)
        outlines, _ = cv2.findContours((inside > 0).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        if not outlines:
            return None
        outline = resample(max(outlines, key=len)[::-1, 0], CONTOUR_POINTS)
        outline = self._snake.fit(outline, _energy(crop, inside))
        outline = patch.to_picture(outline + 0.5, CROP_PIXELS)[:: 1 if hand.right else -1]
        outline = resample(outline, CONTOUR_POINTS, _wrist_index(outline, points))
        return Contour(outline, curvature(outline))


def _energy(crop: Array, inside: Array) -> Array:
    """Low along the silhouette's border, and along the picture's edges."""
    grey = cv2.GaussianBlur(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY).astype(np.float32), (5, 5), 0.9)
    edges = cv2.magnitude(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1))
    edges /= edges + 2 * cv2.mean(edges)[0] + 1e-3
    return np.minimum(inside * inside, 1) - 1.5 * edges


def _wrist_index(outline: Array, joints: Array) -> float:
    """Where the outline passes behind the wrist: a mean over the nearby points, since the nearest alone jumps."""
    behind = joints[0] + 0.3 * (joints[0] - joints[9])
    squares = ((outline - behind) ** 2).sum(axis=1)
    weights = np.exp((squares.min() - squares) / (0.01 * squares.max() + 1e-9))
    turn = 2 * np.pi / len(outline)
    return float(np.angle(weights @ np.exp(1j * turn * np.arange(len(outline)))) / turn)
