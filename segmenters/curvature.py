"""Closed outlines: equal spacing and curvature. Clockwise is as seen in a picture, where y runs down."""

from functools import cache

import numpy as np

from signcam.trackers.values import Array

SMOOTHING_POINTS = 2.0


def resample(points: Array, count: int, start: float = 0.0) -> Array:
    """`count` points equally spaced along a closed outline, the first at the fractional index `start`."""
    ring = np.append(points[:, 0], points[0, 0]) + 1j * np.append(points[:, 1], points[0, 1])
    along = np.append(0, np.abs(ring[1:] - ring[:-1]).cumsum())
    offset = np.interp(start % len(points), np.arange(len(along)), along)
    wanted = (offset + np.arange(count) * along[-1] / count) % max(along[-1], 1e-9)
    return np.interp(wanted, along, ring).view(float).reshape(count, 2)


def curvature(points: Array, smoothing_points: float = SMOOTHING_POINTS) -> Array:
    """Curvature at equally spaced clockwise points, times perimeter / 2π: a circle of any size has 1 everywhere.

    With equal spacing, (x'y'' − x''y') / (x'² + y'²)^1.5 is the angle turned in a step over the step's length.
    The angle is used because it stays bounded in the sharp gap between two fingers, where the quotient does not.
    """
    ring = points[:, 0] + 1j * points[:, 1]
    steps = np.diff(np.concatenate([ring[-1:], ring, ring[:1]]))
    turns = np.angle(steps[1:] * steps[:-1].conj())
    return _gaussian(len(points), smoothing_points) @ turns * len(points) / (2 * np.pi)


def mirrored(values: Array) -> Array:
    """Values along an outline (the last axis), in the order of its mirror image: same start, other way round."""
    return np.roll(values[..., ::-1], 1, axis=-1)


@cache
def _gaussian(count: int, sigma: float) -> Array:
    apart = np.abs(np.arange(count)[:, None] - np.arange(count))
    weights = np.exp(-0.5 * (np.minimum(apart, count - apart) / max(sigma, 1e-3)) ** 2)
    return weights / weights.sum(axis=1, keepdims=True)
