"""Closed outlines: equal spacing and curvature. Clockwise is as seen in a picture, where y runs down."""

from functools import cache

import numpy as np

from signcam.core.values import Array

SMOOTHING_POINTS = 2.0


def resample(points: Array, count: int, start: float = 0.0) -> Array:
    """`count` points equally spaced along a closed outline, the first at the fractional index `start`."""
    ring = _as_complex(np.concatenate([points, points[:1]]))
    along = np.zeros(len(ring))
    np.abs(ring[1:] - ring[:-1]).cumsum(out=along[1:])
    length = max(float(along[-1]), 1e-9)
    whole, part = divmod(start, 1)
    before, after = along[int(whole) % len(points) :][:2]
    wanted = (before + part * (after - before) + np.arange(count) * (length / count)) % length
    return np.interp(wanted, along, ring).view(float).reshape(count, 2)


def curvature(points: Array, smoothing_points: float = SMOOTHING_POINTS) -> Array:
    """Curvature at equally spaced clockwise points, times perimeter / 2π: a circle of any size has 1 everywhere.

    With equal spacing, (x'y'' − x''y') / (x'² + y'²)^1.5 is the angle turned in a step over the step's length.
    The angle is used because it stays bounded in the sharp gap between two fingers, where the quotient does not.
    """
    ring = _as_complex(np.concatenate([points[-1:], points, points[:1]]))
    steps = ring[1:] - ring[:-1]
    turns = np.angle(steps[1:] * steps[:-1].conj())
    return _gaussian(len(points), smoothing_points) @ turns * (len(points) / (2 * np.pi))


def mirrored(values: Array) -> Array:
    """Values along an outline (the last axis), in the order of its mirror image: same start, other way round."""
    return np.roll(values[..., ::-1], 1, axis=-1)


def _as_complex(points: Array) -> Array:
    return np.ascontiguousarray(points, float).view(complex)[:, 0]


@cache
def _gaussian(count: int, sigma: float) -> Array:
    apart = np.abs(np.arange(count)[:, None] - np.arange(count))
    weights = np.exp(-0.5 * (np.minimum(apart, count - apart) / max(sigma, 1e-3)) ** 2)
    return weights / weights.sum(axis=1, keepdims=True)
