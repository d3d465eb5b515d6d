"""From settled scores to spans."""

from collections.abc import Iterable

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.values import Score, Span

# A frame is shown until the next one, unless the video paused for longer than this.
LONGEST_FRAME_S = 0.3


def find_spans(scores: Iterable[Score]) -> list[Span]:
    """Each run of labelled frames, from the start of its first frame to the end of its last, in one pass.

    Confidence is the run's mean score, moved from -1..1 to 0..1.
    """
    spans: list[Span] = []
    start, total, count = 0.0, 0.0, 0
    previous, frame_s = None, 0.0

    def close(end: float) -> None:
        spans.append(Span(start, end, (1 + total / count) / 2))

    for score in scores:
        if previous is not None:
            paused = score.time - previous > LONGEST_FRAME_S
            if count and (paused or not score.label):
                close(previous + frame_s if paused else score.time)
                total, count = 0.0, 0
            if not paused and score.time > previous:
                frame_s = score.time - previous
        if score.label:
            start = start if count else score.time
            total, count = total + score.value, count + 1
        previous = score.time
    if count and previous is not None:
        close(previous + frame_s)
    return spans


def runs_of(flags: Array) -> Array:
    """The start and the stop of each run of true values, one row a run."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
