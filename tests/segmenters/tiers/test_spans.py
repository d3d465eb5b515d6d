import pytest

from signcam.segmenters.tiers.spans import SpanFinder
from signcam.segmenters.values import Score, Span


def find_spans(scores):
    finder = SpanFinder("fingerspelling", 1)
    return list(filter(None, [*map(finder.update, scores), finder.finish()]))


def scores(marks, times=None):
    times = times or [number / 8 for number in range(len(marks))]
    return (Score(time, 0, 0.5 if mark == "#" else -1, mark == "#") for time, mark in zip(times, marks, strict=True))


def test_a_span_lasts_until_its_last_frame_ends():
    assert find_spans(scores("##..###")) == [Span(0, 0.25, 0.75), Span(0.5, 0.875, 0.75)]


def test_a_pause_in_the_video_ends_a_span():
    spans = find_spans(scores("####", [0, 0.125, 9, 9.125]))
    assert [(span.start, span.end) for span in spans] == [(0, 0.25), (9, 9.25)]


@pytest.mark.parametrize("marks", ["", "..."])
def test_no_marks_give_no_spans(marks):
    assert find_spans(scores(marks)) == []
