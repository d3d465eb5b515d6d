"""Smooth strokes and soft shapes for drawing the demo signer. Colours are BGR."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from signcam.core.values import Array

SUBPIXEL_BITS = 4
SKIN = np.array([128.0, 163.0, 216.0])


def fixed(points: ArrayLike) -> Array:
    """x and y as OpenCV's fixed-point numbers, so that slow movement does not jump from pixel to pixel."""
    return (np.asarray(points)[:, :2] * (1 << SUBPIXEL_BITS)).astype(np.int32)


def stroke(image: Array, points: ArrayLike, colour: Array, width: float) -> None:
    cv2.polylines(image, [fixed(points)], False, colour.tolist(), max(round(width), 1), cv2.LINE_AA, SUBPIXEL_BITS)


def oval(x: float, y: float, half_width: float, half_height: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    return np.column_stack([x + half_width * np.cos(angles), y + half_height * np.sin(angles)])


def rounded(*corners: tuple[float, float]) -> Array:
    """A smooth closed outline, made by cutting a polygon's corners. A corner given twice stays sharper."""
    points = np.array(corners, float)
    for _ in range(4):
        step = np.roll(points, -1, axis=0) - points
        points = np.hstack([points + step / 4, points + step * 3 / 4]).reshape(-1, 2)
    return points


def symmetric(*corners: tuple[float, float]) -> Array:
    """The rounded outline of these corners and their mirror images about x = 0."""
    return rounded(*corners, *[(-x, y) for x, y in reversed(corners)])


class Canvas:
    """A BGRA picture, with its colours multiplied by its alpha, that is painted in pixels from an origin."""

    def __init__(self, width: int, height: int, origin: tuple[float, float]) -> None:
        self.pixels = np.zeros((height, width, 4), np.float32)
        self._origin = origin

    def fill(
        self, outline: Array, colour: ArrayLike, blur: float = 0, opacity: float = 1, within: Array | None = None
    ) -> None:
        """Paint a shape. `within` is another outline, which confines the paint."""
        x, y, width, height = cv2.boundingRect((outline + self._origin).astype(np.float32))
        margin = round(3 * blur) + 1
        left, top = max(x - margin, 0), max(y - margin, 0)
        area = self.pixels[top : y + height + margin, left : x + width + margin]
        offset = np.subtract(self._origin, (left, top))
        cover: Array = _cover(outline + offset, area) * opacity
        if blur:
            cover = cv2.GaussianBlur(cover, (0, 0), blur)
        if within is not None:
            cover *= _cover(within + offset, area)
        area += cover[..., None] * (np.append(colour, 255).astype(np.float32) - area)

    def to_bytes(self) -> Array:
        return cv2.convertScaleAbs(self.pixels)


def _cover(outline: Array, area: Array) -> Array:
    """How much of each pixel lies inside. Drawn large and shrunk, as OpenCV's own smoothing fattens thin shapes."""
    height, width = area.shape[:2]
    mask = np.zeros((height * 4, width * 4), np.uint8)
    cv2.fillPoly(mask, [fixed(outline * 4)], (255,), cv2.LINE_8, SUBPIXEL_BITS)
    return cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
