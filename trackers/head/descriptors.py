"""The vectors that stand for a window, both when the model is built and when it is used."""

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.detector import Detection
from signcam.trackers.head.filters import EDGE_MAPS, crop, dense_maps
from signcam.trackers.head.geometry import grown, square

CELLS = 12
MARGIN = 1.25  # a descriptor takes in the head's outline too
OUTLINE_PIXELS = 42
OUTLINE_SPAN = 2.1
POINT_FEATURES = 13
_STEPS = ((np.arange(CELLS) + 0.5) / CELLS - 0.5).astype(np.float32) * MARGIN
_TAPER = np.sqrt(np.outer(*[np.hanning(CELLS + 2)[1:-1]] * 2)).astype(np.float32).ravel()
EDGE_VALUES, VALUES = EDGE_MAPS * CELLS**2, (EDGE_MAPS + 3) * CELLS**2


def describe(maps: Array, covered: Box, windows: Array) -> Array:
    """One unit vector for each `x, y, width, height` window, resampled from dense maps of the `covered` box."""
    cells = maps.shape[-1]
    scale = cells / np.array(covered[2:])
    centres = ((windows[:, :2] + windows[:, 2:] / 2 - covered[:2]) * scale - 0.5).astype(np.float32)
    places = centres[..., None] + (windows[:, 2:] * scale).astype(np.float32)[..., None] * _STEPS
    # A Gaussian blurs the same wherever it falls between cells; linear interpolation would favour whole cells.
    gaps = places.clip(0, cells - 1)[..., None] - np.arange(cells, dtype=np.float32)
    weights = np.exp(-1.6 * np.minimum(gaps * gaps, 9))
    weights /= weights.sum(axis=-1, keepdims=True)
    columns = maps.reshape(-1, cells) @ weights[:, 0].transpose(0, 2, 1)
    grids = weights[:, 1, None] @ columns.reshape(len(windows), len(maps), cells, CELLS)
    grids = grids.reshape(len(windows), len(maps), -1)
    return unit(((grids - grids.mean(axis=2, keepdims=True)) * _TAPER).reshape(len(windows), -1))


def describe_box(image: Array, box: Box) -> Array:
    covered = grown(box, 16 / 11)
    return describe(dense_maps(crop(image, covered, 48), 16), covered, np.array([box]))[0]


def generic(descriptors: Array) -> Array:
    """Only the edges: brightness and colour belong to the person, not to the pose."""
    return unit(descriptors[..., :EDGE_VALUES])


def unit(vectors: Array) -> Array:
    return vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + np.float32(1e-6))


def pose_features(image: Array, head: Box, face: Detection | None, roll_rad: float = 0.0) -> Array:
    """Edges, and the eyes, nose, mouth and ears where the detector gave them, all turned upright."""
    edges = dense_maps(crop(image, square(head, 1.3), 56, roll_rad), 14)[:EDGE_MAPS] - 0.2
    points = np.zeros(POINT_FEATURES, np.float32)
    if face:
        upright = (face.points - face.points[:4].mean(axis=0)) @ (1, 1j) * np.exp(-1j * roll_rad)
        points[:] = [*(6 * upright / face.box.width).view(float), 1]
    return np.concatenate([edges.ravel(), points])


def outline_features(patch: Array) -> Array:
    """Edges without their sign, and how far each colour is from the middle's: hair and walls come in any shade."""
    maps = dense_maps(patch, 14)
    edges, colour = maps[0:EDGE_MAPS:2] + maps[1:EDGE_MAPS:2], maps[EDGE_MAPS:]
    unlike = 2 * np.sqrt(((colour - colour[:, 5:9, 5:9].mean(axis=(1, 2), keepdims=True)) ** 2).sum(axis=0))
    return np.concatenate([(edges - 0.35).ravel(), 0.4 * (unlike / (unlike.mean() + 0.05) - 1).ravel()])
