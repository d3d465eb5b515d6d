"""Finds faces or palms with MediaPipe's single-shot detectors."""

import math
from dataclasses import dataclass

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.network import Network, Patch


@dataclass(frozen=True)
class DetectorModel:
    """`grids` gives each anchor layer's cells along a side, and its anchors in a cell."""

    file: str | bytes
    lowest: float
    grids: tuple[tuple[int, int], ...]
    brighten: bool = False


NEAR_FACES = DetectorModel("face_detection_short_range.tflite", -1.0, ((16, 2), (8, 6)))
FAR_FACES = DetectorModel("face_detection_full_range_sparse.tflite", -1.0, ((48, 1),))
PALMS = DetectorModel("palm_detection_lite.tflite", 0.0, ((24, 2), (12, 6)), brighten=True)


@dataclass(frozen=True, eq=False)
class Detection:
    """A face's points are its eyes, nose, mouth and ears; a palm's begin with wrist, index and middle knuckles."""

    box: Box
    points: Array
    score: float


class Detector:
    def __init__(self, model: DetectorModel) -> None:
        self._network = Network(model.file, model.lowest, model.brighten)
        layers = [
            np.repeat((np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) / cells, count, axis=0)
            for cells, count in model.grids
        ]
        self._anchors = np.concatenate(layers) * self._network.size

    def find(self, image: Array, patch: Patch | None = None, min_score: float = 0.5) -> list[Detection]:
        """What lies in the patch, or in the whole picture, best first."""
        height, width = image.shape[:2]
        patch = patch or Patch(width / 2, height / 2, max(width, height))
        size = self._network.size
        offsets, logits = self._network(patch.crop(image, size))
        hits = np.flatnonzero(logits[:, 0] > math.log(min_score / (1 - min_score)))
        scores = 1 / (1 + np.exp(-logits[hits, 0]))
        pairs = offsets[hits].reshape(len(hits), offsets.shape[1] // 2, 2)
        sizes = pairs[:, 1] * patch.side / size
        points = patch.to_picture(np.delete(pairs, 1, axis=1) + self._anchors[hits, None], size)
        return _merge(points, sizes, scores)


def _merge(points: Array, sizes: Array, scores: Array) -> list[Detection]:
    """Average the overlapping hits, which is steadier than keeping the best. Each first point is a centre."""
    detections = []
    left = np.argsort(-scores)
    low, high, areas = points[:, 0] - sizes / 2, points[:, 0] + sizes / 2, sizes.prod(axis=1)
    while len(left):
        best = left[0]
        shared = (np.minimum(high[left], high[best]) - np.maximum(low[left], low[best])).clip(0).prod(axis=1)
        same = (shared > 0.3 * (areas[left] + areas[best] - shared)) | (left == best)
        group, left = left[same], left[~same]
        weights = scores[group] / scores[group].sum()
        mean = np.tensordot(weights, points[group], 1)
        detections.append(Detection(Box.around(mean[0], *(weights @ sizes[group])), mean[1:], float(scores[best])))
    return detections
