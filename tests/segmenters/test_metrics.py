import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from signcam.segmenters.metrics import compare
from signcam.segmenters.values import Score


def figures(found, true):
    """In `found` a digit is a marked frame's confidence; in `true`, # is spelled and ? unlabelled."""
    scores = [Score(0, 0, int(mark) / 9 if mark != "." else -1, mark != ".") for mark in found]
    return compare(scores, np.array([{"#": 1, ".": -1, "?": 0}[mark] for mark in true]))


@given(st.lists(st.tuples(st.sampled_from("5."), st.sampled_from("#.?")), max_size=40), st.integers(0, 40))
def test_frame_f1_is_scikit_learns_and_adds_up_across_clips(pairs, cut):
    found, true = ("".join(column) for column in zip(("5", "#"), *pairs, strict=True))
    known = [(mark == "#", guess == "5") for guess, mark in zip(found, true, strict=True) if mark != "?"]
    total = figures(found[:cut], true[:cut]) + figures(found[cut:], true[cut:])
    assert total.frame_f1 == pytest.approx(f1_score(*zip(*known, strict=True)))


def test_spans_match_by_overlap_and_rank_by_confidence():
    result = figures("9999..88..7.....6666", "####......#####.####")
    assert result.span_f1 == pytest.approx(4 / 7)
    assert result.average_precision(0.5) == pytest.approx((1 + 2 / 4) / 3)
    assert result.average_precision(0.1) == pytest.approx((1 + 3 / 4 + 3 / 4) / 3)


def test_a_true_span_is_matched_once():
    assert figures("999.888", "#######").average_precision(0.3) == 1
    assert [matched for _, matched in figures("999.888", "#######").found] == [(True, True, False), (False,) * 3]


def test_unlabelled_time_counts_neither_way():
    result = figures("55555555..55.", "##??????.????")
    assert (result.frame_f1, result.span_f1, result.false_share) == (1, 1, 0)
