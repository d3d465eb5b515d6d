"""A closed active contour (Kass, Witkin and Terzopoulos, 1988), solved by their semi-implicit steps."""

from dataclasses import dataclass

import cv2
import numpy as np

from signcam.core.values import Array


@dataclass(frozen=True)
class SnakeSettings:
    """Tension shortens the outline and stiffness rounds it. More of either is steadier, and blunts fingertips."""

    tension: float = 0.02
    stiffness: float = 0.15
    steps: int = 6


class Snake:
    def __init__(self, count: int, settings: SnakeSettings | None = None) -> None:
        self._settings = settings = settings or SnakeSettings()
        same = np.eye(count)
        bend = 2 * same - np.roll(same, 1, axis=0) - np.roll(same, -1, axis=0)
        self._relax = np.linalg.inv(same + settings.tension * bend + settings.stiffness * bend @ bend).astype("f4")

    def fit(self, points: Array, energy: Array) -> Array:
        """Slide the points downhill on an energy picture, whose pixel centres are on whole numbers."""
        slope = cv2.merge([cv2.Sobel(energy, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1))])
        points = points.astype(np.float32)
        for _ in range(self._settings.steps):
            pull = cv2.remap(slope, points[None], None, cv2.INTER_LINEAR)[0]
            points = self._relax @ (points - pull)
        return points.astype(float)
