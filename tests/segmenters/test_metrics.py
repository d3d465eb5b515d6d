import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.frames import FRAME
from signcam.segmenters.metrics import compare, edit_distance
from signcam.segmenters.values import Reading, Span


def runs(marks):
    return [(run.start(), run.end(), run.group(1)) for run in re.finditer(r"(.)\1*", marks)]


def figures(found, true, read=(), words=()):
    """In `found` a run of one digit is a span with that confidence; in `true`, # and = are words, ? unlabelled."""
    frames, read, words = np.zeros(len(true), FRAME), iter(read), iter(words)
    frames["time"] = np.arange(len(true))
    spans = [Span(a, b, int(mark) / 9, reading=Reading(next(read, ""), 1)) for a, b, mark in runs(found) if mark != "."]
    labels = [
        Stretch(a, b, mark != ".", next(words, "") if mark != "." else "") for a, b, mark in runs(true) if mark != "?"
    ]
    return compare(spans, Clip(frames, tuple(labels)))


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


def test_neighbouring_words_need_a_span_each():
    assert (figures("55556666", "####====").span_f1, figures("555555555", "###===###").span_f1) == (1, 0)


def test_letter_error_includes_finding_the_words():
    def errors(found, *read):
        result = figures(found, "####..====..??##", read, ["New-York", "cat", ""])
        assert result.letters == 10
        return result.letter_errors

    assert errors("5555..6666..7788", "NEWYORK", "CUT", "ANY", "THING") == 1
    assert errors("6655............", "NEW", "YORK") == 3
    assert errors("555566777799....", "NEWYORK", "OF", "CAT", "SO") == 4


def test_edit_distance():
    assert [edit_distance("KITTEN", other) for other in ("SITTING", "", "KITTEN", "IKTTEN")] == [3, 6, 0, 2]
