"""From settled scores to spans."""

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.values import Score, Span

# A frame is shown until the next one, unless the video paused for longer than this.
LONGEST_FRAME_S = 0.3
HANDS = {1: "right", -1: "left", 0: ""}


class SpanFinder:
    """Each run of labelled frames, from the start of its first frame to the end of its last.

    Confidence is the run's mean score, moved from -1..1 to 0..1.
    """

    def __init__(self, tier: str, person: int) -> None:
        self._tier, self._person = tier, person
        self._start, self._hand, self._total, self._count = 0.0, "", 0.0, 0
        self._time, self._frame_s = -np.inf, 0.0

    @property
    def under_way(self) -> Span | None:
        return self._span(self._time + self._frame_s) if self._count else None

    def update(self, score: Score, hand: str = "") -> Span | None:
        """The span that ended before this frame, if one did."""
        step_s, ended = score.time - self._time, None
        if step_s > LONGEST_FRAME_S:
            ended = self.finish()
        elif self._count and not score.label:
            ended, self._count = self._span(score.time), 0
        if 0 < step_s <= LONGEST_FRAME_S:
            self._frame_s = step_s
        if score.label:
            if not self._count:
                self._start, self._hand, self._total = score.time, hand, 0.0
            self._total, self._count = self._total + score.value, self._count + 1
        self._time = score.time
        return ended

    def finish(self) -> Span | None:
        ended, self._count = self.under_way, 0
        return ended

    def _span(self, end: float) -> Span:
        return Span(self._start, end, (1 + self._total / self._count) / 2, self._tier, self._person, self._hand)


def runs_of(flags: Array) -> Array:
    """The start and the stop of each run of true values, one row a run."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
