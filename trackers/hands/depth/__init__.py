"""Guesses the depth of a hand's landmarks from their x and y, for files that hold none."""

from functools import cache
from pathlib import Path

import numpy as np

from signcam.core.values import Array

WEIGHTS = Path(__file__).with_name("weights.npz")
BATCH = 4096


def guess_depth(xy: Array, right: Array | bool | None = None) -> Array:
    """From N×21×2 pixels, N×21 pixels behind the wrist.

    A right palm has the outline of a left hand's back, so the guess is better if `right` gives each hand's side.
    """
    sides = np.broadcast_to(0 if right is None else np.where(right, 1, -1), len(xy))
    depth = np.zeros((len(xy), 21))
    for start in range(0, len(xy), BATCH):
        part = slice(start, start + BATCH)
        values, sizes = features(xy[part], sides[part])
        *hidden, last = _layers()
        for layer in hidden:
            values = np.maximum(values @ layer[:-1] + layer[-1], 0)
        depth[part, 1:] = (values @ last[:-1] + last[-1]) * sizes[:, None]
    return depth


def features(xy: Array, sides: Array) -> tuple[Array, Array]:
    """The network's input, and each hand's size in pixels. A side is 1 for right, -1 for left, and 0 if unknown."""
    xy = np.asarray(xy, np.float32)
    shapes = xy - xy.mean(axis=1, keepdims=True)
    sizes = np.sqrt((shapes**2).sum(axis=2).mean(axis=1))
    shapes /= sizes[:, None, None] + 1e-6
    shapes[sides < 0, :, 0] *= -1
    bones = 3 * (shapes[:, 1:] - shapes[:, [0 if joint % 4 == 0 else joint for joint in range(20)]])
    lengths = np.sqrt((bones**2).sum(axis=2))
    columns = shapes.reshape(-1, 42), bones.reshape(-1, 40), 2 * lengths - 2, np.abs(sides)[:, None]
    return np.concatenate(columns, axis=1, dtype=np.float32), sizes


@cache
def _layers() -> list[Array]:
    """Each layer's last row is its bias."""
    with np.load(WEIGHTS) as file:
        return [file[name].astype(np.float32) for name in file.files]
