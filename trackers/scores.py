"""How well tracked boxes match true ones. Boxes are rows of `x, y, width, height`; a row of NaN is no box."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from signcam.core.values import Array

SUCCESS_THRESHOLDS = np.linspace(0, 1, 21)
PRECISION_PIXELS = 20


@dataclass(frozen=True)
class BoxScores:
    """Each runs from 0 to 1, and a frame in which the tracker gave no box counts as a miss.

    `overlap` is the paper's S, the mean Dice. `success` is the area under OTB's success plot, and `precision` is the
    share of centres within 20 pixels. `found` is the share of frames with a box.
    """

    overlap: float
    success: float
    precision: float
    found: float


def score_boxes(tracked: Array, truth: Array) -> BoxScores:
    misses = np.linalg.norm(tracked[:, :2] + tracked[:, 2:] / 2 - truth[:, :2] - truth[:, 2:] / 2, axis=1)
    return BoxScores(
        overlap=float(dice(tracked, truth).mean()),
        success=float((iou(tracked, truth)[:, None] > SUCCESS_THRESHOLDS).mean()),
        precision=float((misses <= PRECISION_PIXELS).mean()),
        found=float(np.isfinite(misses).mean()),
    )


def mean_scores(runs: Sequence[BoxScores]) -> BoxScores:
    """Each run counts the same, however long it is."""
    return BoxScores(*np.mean([astuple(run) for run in runs], axis=0).tolist())


def dice(boxes: Array, others: Array) -> Array:
    low = np.maximum(boxes[..., :2], others[..., :2])
    high = np.minimum(boxes[..., :2] + boxes[..., 2:], others[..., :2] + others[..., 2:])
    areas = boxes[..., 2:].prod(axis=-1) + others[..., 2:].prod(axis=-1)
    return np.nan_to_num(2 * (high - low).clip(0).prod(axis=-1) / np.maximum(areas, 1e-12)).clip(0, 1)


def iou(boxes: Array, others: Array) -> Array:
    overlap = dice(boxes, others)
    return overlap / (2 - overlap)
