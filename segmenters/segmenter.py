"""Scores for a stream of observations: a provisional one at once, and a settled one within half a second."""

from collections import deque
from copy import copy
from dataclasses import dataclass

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.frames import Framer
from signcam.segmenters.model import Model
from signcam.segmenters.tiers.smoothing import SUPPORT_TICKS, Latch
from signcam.segmenters.values import Observation, Score
from signcam.segmenters.views import AHEAD_TICKS, BEHIND_TICKS
from signcam.segmenters.views.poses import CURVATURE, to_poses
from signcam.segmenters.views.ticks import Ticks, advance, nearest_tick, resample, ticks_until

# A tick's label depends on this many later ticks: 0.4 s.
DELAY_TICKS = AHEAD_TICKS + SUPPORT_TICKS
PROVISIONAL_LAG_FRAMES = 2


@dataclass
class _Waiting:
    time: float
    tick: int
    side: int
    counts: bool  # a frame in a dropout counts only once the hand has come back


class Segmenter:
    """Follows one video. `model` may be replaced between frames.

    `provisional` is for the frame two behind the latest: the score it would get if the video ended now.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.provisional = Score(0.0, -1.0, -1.0, False)
        self._framer = Framer()
        self._last: tuple[float, float, Array, Array] | None = None  # the latest frame's time, clock, pose and side
        self._waiting: deque[_Waiting] = deque()
        self._recent: deque[Score] = deque(maxlen=PROVISIONAL_LAG_FRAMES + 1)
        self._latch = Latch()
        # The arrays hold the latest ticks, up to tick number `_count`. The first `_settled` ticks are final.
        self._count = self._settled = 0
        self._ticks = Ticks(np.zeros((0, CURVATURE.stop), np.float32), np.zeros(0, np.int8))
        self._votes, self._values, self._labels = np.zeros(0), np.zeros(0), np.zeros(0, bool)

    def update(self, observation: Observation) -> list[Score]:
        """Take the next frame, and return the scores of the earlier frames that have just settled, in order."""
        frame = self._framer.update(observation)
        pose, side, clock = to_poses(frame), frame["side"], 0.0
        if self._last is None:
            self._extend(Ticks(pose, side))
        else:
            last_time, last_clock, last_pose, last_side = self._last
            clock = last_clock + float(advance(observation.time - last_time))
            if len(due := np.arange(self._count, ticks_until(clock))):
                poses, sides = np.concatenate([last_pose, pose]), np.concatenate([last_side, side])
                self._extend(resample(np.array([last_clock, clock]), poses, sides, due))
        self._last = observation.time, clock, pose, side
        self._wait(_Waiting(observation.time, int(nearest_tick(clock)), int(side[0]), bool(frame["seen"][0])))

        settled = []
        while self._waiting[0].tick < self._settled:
            settled.append(self._score(self._waiting.popleft()))
        self._recent.extend(settled)
        behind = len(self._waiting) - 1 - PROVISIONAL_LAG_FRAMES
        if behind >= 0 or not self._recent:
            self.provisional = self._score(self._waiting[max(behind, 0)])
        else:
            self.provisional = self._recent[max(behind, -len(self._recent))]
        return settled

    def finish(self) -> list[Score]:
        """Settle the remaining frames, at the end of the video."""
        scores = [self._score(frame) for frame in self._waiting]
        self._waiting.clear()
        return scores

    def _wait(self, frame: _Waiting) -> None:
        if frame.counts:
            for earlier in reversed(self._waiting):
                if earlier.counts or not earlier.side:
                    break
                earlier.counts = True
        self._waiting.append(frame)

    def _extend(self, new: Ticks) -> None:
        """Add ticks, and work out again every vote, value and label that they can change."""
        kept = slice(-(BEHIND_TICKS + DELAY_TICKS), None)
        old = self._ticks
        ticks = Ticks(np.concatenate([old.poses[kept], new.poses]), np.concatenate([old.sides[kept], new.sides]))
        self._ticks, self._count = ticks, self._count + len(new)
        self._votes, self._values, self._labels = (
            np.concatenate([each[kept], np.zeros(len(new), each.dtype)])
            for each in (self._votes, self._values, self._labels)
        )
        at = np.arange(max(len(ticks) - len(new) - AHEAD_TICKS, 0), len(ticks))
        self._votes[at] = self.model.votes(ticks, at)

        smoothing = self.model.smoothing
        at = np.arange(len(ticks) - (self._count - self._settled), len(ticks))
        values, coming = smoothing.apply(self._votes, ticks, at)
        sides, final = ticks.sides[at], max(len(at) - DELAY_TICKS, 0)
        labels = self._latch.run(smoothing, values[:final], coming[:final], sides[:final])
        labels += copy(self._latch).run(smoothing, values[final:], coming[final:], sides[final:])
        self._values[at], self._labels[at] = values, labels
        self._settled += final

    def _score(self, frame: _Waiting) -> Score:
        if not frame.counts:
            return Score(frame.time, -1.0, -1.0, False)
        at = min(frame.tick - self._count, -1)
        return Score(frame.time, float(self._votes[at]), float(self._values[at]), bool(self._labels[at]))
