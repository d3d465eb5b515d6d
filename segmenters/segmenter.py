"""One person's scores and spans on every tier, from frames that come one at a time or thousands at once."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.frames import Framer, Need
from signcam.segmenters.letters.finder import WordFinder
from signcam.segmenters.letters.listener import Listener
from signcam.segmenters.model import Model
from signcam.segmenters.tiers.spans import HANDS, SpanFinder
from signcam.segmenters.tiers.verdicts import DELAY_TICKS, Verdicts
from signcam.segmenters.values import FINGERSPELLING, Observation, Score, Scores, Span
from signcam.segmenters.views import BEHIND_TICKS
from signcam.segmenters.views.poses import COLUMNS, LETTERS, to_poses
from signcam.segmenters.views.ticks import Ticks, advance, nearest_frame, nearest_tick, resample, ticks_until

PROVISIONAL_LAG_FRAMES = 2
PIECE_FRAMES = 2048  # scored in one go, so that hours of footage take little memory


@dataclass(slots=True)
class _Waiting:
    time: float
    tick: int
    side: int
    hand: bool  # in a dropout, true only once the hand has come back
    head: bool

    def shows(self, need: Need) -> bool:
        return self.hand if need == "hand" else self.head or (need == "person" and self.side != 0)


class Segmenter:
    """Follows one person through one video. `model` and `words`, those to expect, may be replaced between frames.

    A frame's scores settle within half a second, and do not depend on how many frames come in one call.
    """

    def __init__(self, model: Model, words: Sequence[str] = (), person: int = 1) -> None:
        self.model, self.words, self._person = model, words, person
        self._framer = Framer()
        self._last: tuple[float, float, Array, Array] | None = None  # the latest frame's time, clock, pose and side
        self._waiting: deque[_Waiting] = deque()
        self._recent: deque[Scores] = deque(maxlen=PROVISIONAL_LAG_FRAMES + 1)
        self._ticks = Ticks(np.zeros((0, COLUMNS), np.float32), np.zeros(0, np.int8))  # the latest of `_count`
        self._count = 0
        self._verdicts: dict[str, Verdicts] = {}
        self._finders: dict[str, SpanFinder] = {}
        self._words: WordFinder | None = None
        self._ended: list[Span] = []

    def provisional(self, frames: int = PROVISIONAL_LAG_FRAMES) -> Scores:
        """For the frame so many behind the latest: the scores that it would get if the video ended now."""
        place = len(self._waiting) - 1 - frames
        if place >= 0 or not self._recent:
            return self._scores(self._waiting[max(place, 0)])
        return self._recent[max(place, -len(self._recent))]

    @property
    def under_way(self) -> list[Span]:
        """The spans that have begun and not yet ended. Fingerspelling has the letters read so far, and may end as
        several words or as none.
        """
        return [span for finder in (self._words, *self._finders.values()) if finder and (span := finder.under_way)]

    def take_spans(self) -> list[Span]:
        """The spans that have ended since the last call."""
        ended, self._ended = self._ended, []
        return ended

    def update(self, *observations: Observation) -> list[Scores]:
        """Take the next frames, and return the scores of the earlier frames that have just settled, in order."""
        return self.extend(self._framer.update(*observations))

    def extend(self, frames: Array) -> list[Scores]:
        """The same, for `FRAME` records."""
        settled = []
        for first in range(0, len(frames), PIECE_FRAMES):
            self._add(frames[first : first + PIECE_FRAMES])
            while self._waiting[0].tick < self._count - DELAY_TICKS:
                settled.append(self._settle())
        return settled

    def finish(self) -> list[Scores]:
        """Settle the remaining frames and end the spans, at the end of the video."""
        settled = [self._settle() for _ in range(len(self._waiting))]
        self._ended += self._words.finish() if self._words else []
        self._ended += filter(None, (finder.finish() for finder in self._finders.values()))
        return settled

    def _add(self, frames: Array) -> None:
        times, poses, sides = frames["time"], to_poses(frames), frames["side"]
        all_times = times
        if self._last is None:
            clock = np.concatenate([[0.0], np.cumsum(advance(np.diff(times)))])
        else:
            last_time, last_clock, last_pose, last_side = self._last
            clock = np.cumsum(np.concatenate([[last_clock], advance(times - np.append(last_time, times[:-1]))]))
            all_times = np.append(last_time, times)
            poses, sides = np.concatenate([last_pose, poses]), np.concatenate([last_side, sides])
        self._last = times[-1], clock[-1], poses[-1:], sides[-1:]
        if len(due := np.arange(self._count, ticks_until(clock[-1]))):
            self._judge(resample(clock, poses, sides, due), all_times[nearest_frame(clock, due)])
        columns = times, nearest_tick(clock[-len(frames) :]), frames["side"], frames["seen"], frames["head"]
        for frame in map(_Waiting, *(column.tolist() for column in columns)):
            for earlier in reversed(self._waiting) if frame.hand else ():
                if earlier.hand or not earlier.side:
                    break
                earlier.hand = True
            self._waiting.append(frame)

    def _judge(self, new: Ticks, times: Array) -> None:
        kept, old = slice(-(BEHIND_TICKS + DELAY_TICKS), None), self._ticks
        self._ticks = Ticks(np.concatenate([old.poses[kept], new.poses]), np.concatenate([old.sides[kept], new.sides]))
        self._count += len(new)
        self._verdicts = {name: self._verdicts.get(name) or Verdicts() for name in self.model.tiers}
        if words := self._word_finder():
            odds = words.listener.hear(new, times)[-len(self._ticks) :]
            self._ticks.poses[-len(odds) :, LETTERS] = odds
        for name, verdicts in self._verdicts.items():
            verdicts.extend(self.model.tiers[name], self._ticks, len(new))
        if words:
            verdicts = self._verdicts[FINGERSPELLING]
            self._ended += words.judge(verdicts.values, verdicts.labels, DELAY_TICKS)

    def _word_finder(self) -> WordFinder | None:
        """Told of the model and the words as they are now."""
        if not (tier := self.model.tiers.get(FINGERSPELLING)):
            self._words = None
            return None
        words = self._words = self._words or WordFinder(self._person, Listener(self.model.reads))
        words.listener.reader, words.expected = self.model.reads, self.words
        words.guided = tier.reader_share > 0
        return words

    def _settle(self) -> Scores:
        frame = self._waiting.popleft()
        scores = self._scores(frame)
        for name in self._finders.keys() - scores.keys():  # the model was replaced by one without this tier
            self._ended += filter(None, [self._finders.pop(name).finish()])
        for name, score in scores.items():
            if name == FINGERSPELLING:
                continue
            if name not in self._finders:
                self._finders[name] = SpanFinder(name, self._person)
            hand = HANDS[frame.side] if self.model.tiers[name].needs == "hand" else ""
            if span := self._finders[name].update(score, hand):
                self._ended.append(span)
        self._recent.append(scores)
        return scores

    def _scores(self, frame: _Waiting) -> Scores:
        at, scores = min(frame.tick - self._count, -1), {}
        for name, tier in self.model.tiers.items():
            if frame.shows(tier.needs) and (verdicts := self._verdicts.get(name)):
                raw, value, label = verdicts.votes.item(at), verdicts.values.item(at), verdicts.labels.item(at)
                scores[name] = Score(frame.time, raw, value, label)
            else:
                scores[name] = Score(frame.time, -1.0, -1.0, False)
        return scores


def segment(
    model: Model, frames: Array, tier: str = FINGERSPELLING, words: Sequence[str] = ()
) -> tuple[list[Score], list[Span]]:
    """One tier of a whole clip: the settled score of each `FRAME` record, and the spans."""
    segmenter = Segmenter(model.only(tier), words)
    scores = [scores[tier] for scores in [*segmenter.extend(frames), *segmenter.finish()]]
    return scores, segmenter.take_spans()
