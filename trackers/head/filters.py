"""Haar-like responses: a few from an integral image, as the paper has them, or dense maps of them."""

import math
from functools import cache

import cv2
import numpy as np

from signcam.core.values import Array, Box

EDGE_MAPS = 8
_ANGLES = np.radians([0, 180, 45, 225, 90, 270, 135, 315])  # the vertical view's four, then the horizontal view's
# Taking off part of the edge's strength narrows each map to the edges that face its way.
_DIRECTIONS = 2.5 * np.c_[np.cos(_ANGLES), np.sin(_ANGLES), np.full(EDGE_MAPS, -0.6)].astype(np.float32)
NOISE_LEVELS = 4.0
LIGHT_WEIGHT = 0.3
COLOUR_WEIGHT = 2.0


class IntegralImage:
    def __init__(self, image: Array) -> None:
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        self._sums, self._squares = cv2.integral2(grey, sdepth=cv2.CV_64F, sqdepth=cv2.CV_64F)

    def responses(self, filters: Array, windows: Array) -> Array:
        """One row for each `x, y, width, height` window, and one column for each filter.

        A filter is two `left, top, right, bottom` rectangles in fractions of the window. Its response is the first's
        mean less the second's, over the window's contrast, so that neither size nor light changes it.
        """
        origins, sizes = np.tile(windows[:, :2], 2), np.tile(windows[:, 2:], 2)
        parts = self._means(self._sums, origins[:, None, None] + sizes[:, None, None] * filters)
        whole = origins + sizes * [0, 0, 1, 1]
        variance = self._means(self._squares, whole) - self._means(self._sums, whole) ** 2
        return (parts[..., 0] - parts[..., 1]) / (np.sqrt(variance.clip(0)) + NOISE_LEVELS)[:, None]

    @staticmethod
    def _means(table: Array, rectangles: Array) -> Array:
        rows, columns = table.shape
        corners = np.moveaxis(rectangles + 0.5, -1, 0).astype(np.int32)
        (left, right), (top, bottom) = corners[::2].clip(0, columns - 1), corners[1::2].clip(0, rows - 1)
        above, below = top * columns, bottom * columns
        sums = (
            table.take(below + right) - table.take(below + left) - table.take(above + right) + table.take(above + left)
        )
        return sums / np.maximum((right - left) * (bottom - top), 1)


def crop(image: Array, window: Box, pixels: int, roll_rad: float = 0.0, border: int = cv2.BORDER_REPLICATE) -> Array:
    """The window, turned clockwise, as a square of `pixels`. Its cost does not grow with the picture."""
    # A large window is sampled twice as finely and averaged, or sensor noise would shake the box.
    side = pixels * 2 if window.width > 1.7 * pixels else pixels
    across, down = window.width / side, window.height / side
    cos, sin, middle = math.cos(roll_rad), math.sin(roll_rad), (side - 1) / 2
    x = window.x + window.width / 2 - 0.5 - middle * (across * cos - down * sin)
    y = window.y + window.height / 2 - 0.5 - middle * (across * sin + down * cos)
    matrix = np.array([[across * cos, -down * sin, x], [across * sin, down * cos, y]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(image, matrix, (side, side), flags=flags, borderMode=border)
    return patch if side == pixels else cv2.resize(patch, (pixels, pixels), interpolation=cv2.INTER_AREA)


def dense_maps(patch: Array, cells: int) -> Array:
    """11 × cells × cells: eight directions of two-rectangle edge response, then brightness and two of colour."""
    grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY)
    pixels = len(grey)
    slopes = np.empty((3, pixels, pixels), np.float32)
    cv2.Sobel(grey, cv2.CV_32F, 1, 0, slopes[0], ksize=1)
    cv2.Sobel(grey, cv2.CV_32F, 0, 1, slopes[1], ksize=1)
    np.sqrt(slopes[0] ** 2 + slopes[1] ** 2, out=slopes[2])  # cv2.magnitude's last bit differs from run to run
    edges = (_DIRECTIONS @ slopes.reshape(3, -1)).reshape(-1, pixels)
    cv2.threshold(edges, 0, 0, cv2.THRESH_TOZERO, edges)
    pool = _pooling(pixels, cells)
    edges = (pool @ edges.reshape(EDGE_MAPS, pixels, pixels)) @ pool.T
    energy = cv2.blur(np.einsum("cij,cij->ij", edges, edges), (3, 3))
    contrast = np.sqrt(np.abs(energy)) + NOISE_LEVELS  # the blur keeps running sums, which can round below zero

    maps = np.empty((EDGE_MAPS + 3, cells, cells), np.float32)
    np.minimum(edges / contrast, 0.6, out=maps[:EDGE_MAPS])
    small = cv2.cvtColor(cv2.resize(patch, (cells, cells), interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2YCrCb)
    colour = small.transpose(2, 0, 1).astype(np.float32, order="C")
    maps[EDGE_MAPS] = np.log(colour[0] + 20) * LIGHT_WEIGHT
    maps[EDGE_MAPS + 1 :] = (colour[1:] - 128) * (COLOUR_WEIGHT / (colour[0] + 30))
    return maps


@cache
def _pooling(pixels: int, cells: int) -> Array:
    """Shares each pixel between the two nearest cells."""
    weights = (1 - np.abs((np.arange(pixels) + 0.5) * cells / pixels - 0.5 - np.arange(cells)[:, None])).clip(0)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
