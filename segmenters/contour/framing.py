"""Where an outline is drawn, and where it starts."""

import math

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.curvature import resample
from signcam.segmenters.values import CONTOUR_POINTS
from signcam.trackers.network import Patch

TURNS = np.exp(2j * np.pi * np.arange(CONTOUR_POINTS) / CONTOUR_POINTS)


def framing(points: Array, length: float, mirrored: bool) -> Patch:
    """A left hand is cropped mirrored, so that it gets the very outline that a right hand would."""
    low, high = points.min(axis=0), points.max(axis=0)
    x, y = (low + high) / 2
    return Patch(x, y, max(float((high - low).max()), 1.3 * length) + 0.8 * length, mirrored=mirrored)


def wrist_first(outline: Array, joints: Array) -> Array:
    """The outline respaced from behind the wrist: from a mean of the nearby points, since the nearest alone jumps."""
    offsets = outline - (joints[0] + 0.3 * (joints[0] - joints[9]))
    squares = offsets[:, 0] ** 2 + offsets[:, 1] ** 2
    mean = np.exp((squares.min() - squares) / (0.01 * squares.max() + 1e-9)) @ TURNS
    return resample(outline, CONTOUR_POINTS, math.atan2(mean.imag, mean.real) * len(outline) / math.tau)
