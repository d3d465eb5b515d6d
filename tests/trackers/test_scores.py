from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcam.trackers.scores import BoxScores, dice, iou, mean_scores, score_boxes

boxes = st.tuples(st.integers(0, 20), st.integers(0, 20), st.integers(1, 20), st.integers(1, 20))


def pixels(x, y, width, height):
    return {(column, row) for column in range(x, x + width) for row in range(y, y + height)}


@given(boxes, boxes)
def test_overlaps_match_counted_pixels(one, other):
    a, b = pixels(*one), pixels(*other)
    assert dice(np.array(one), np.array(other)) == pytest.approx(2 * len(a & b) / (len(a) + len(b)))
    assert iou(np.array(one), np.array(other)) == pytest.approx(len(a & b) / len(a | b))


def test_scores_worked_by_hand():
    tracked = np.array([[0, 0, 40, 40], [20, 0, 40, 40], [100, 0, 40, 40], [np.nan] * 4])
    # IoUs of 1 and 1/3 pass 20 and 7 of OTB's 21 thresholds.
    assert astuple(score_boxes(tracked, np.tile([0, 0, 40, 40], (4, 1)))) == pytest.approx(
        (1.5 / 4, 27 / 84, 0.5, 0.75)
    )


def test_runs_count_alike():
    assert mean_scores([BoxScores(1, 1, 1, 1), BoxScores(0, 0.5, 0, 1)]) == BoxScores(0.5, 0.75, 0.5, 1)
