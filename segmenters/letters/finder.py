"""Follows one signer's bursts of spelling, and gives a span for each word once its burst is over."""

import math
from collections.abc import Sequence

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.letters.decoding import read_at_once, to_chances
from signcam.segmenters.letters.listener import CONTEXT_TICKS, Listener, Tick
from signcam.segmenters.letters.network import AHEAD_TICKS, POSED
from signcam.segmenters.letters.prior import prior_for
from signcam.segmenters.letters.sightings import reaches
from signcam.segmenters.letters.words import Found, find_words, is_counting, read_runs
from signcam.segmenters.tiers.spans import HANDS
from signcam.segmenters.values import FINGERSPELLING, Letter, Reading, Span
from signcam.segmenters.views.ticks import LONGEST_STEP_S, TICKS_PER_S

BRIDGE_TICKS = 5  # a burst is over once nothing has looked like spelling for longer
MARGIN_TICKS = 4  # a first or last letter may lie this far outside it
LOST_TICKS = 8  # a word goes on without its hand for no longer
LONGEST_TICKS = 30 * TICKS_PER_S


class WordFinder:
    """Call `listener.hear` with new ticks, and then `judge` with the tier's verdicts on them.

    A tier in which the reader has no vote is not `guided`: it keeps its own spans, and only gets them read.
    """

    def __init__(self, person: int, listener: Listener) -> None:
        self.listener, self.guided = listener, True
        self.expected: Sequence[str] = ()
        self._person, self._ticks, self._lost = person, listener.ticks, 0
        # Places in `_ticks`: the first that is not settled, the first that no span has, and the burst under way.
        self._settled = self._free = 0
        self._burst: list[int] = []

    def judge(self, values: Array, labels: Array, unsettled: int) -> list[Span]:
        """The verdicts end at the latest tick. Gives the words that have ended before the last `unsettled` ticks."""
        fresh, spans = self._ticks[self._settled :], []
        for tick, value, label in zip(reversed(fresh), values[::-1].tolist(), labels[::-1].tolist(), strict=False):
            tick.value, tick.label = value if tick.side else math.nan, label
        for place in range(self._settled, len(self._ticks) - unsettled):
            tick, self._settled = self._ticks[place], place + 1
            self._lost = 0 if tick.side else self._lost + 1
            if self._may_be_spelling(tick):
                self._burst = [self._burst[0] if self._burst else place, place + 1]
            if self._burst:
                start, stop = self._burst
                if place - stop >= BRIDGE_TICKS * self.guided or place - start >= LONGEST_TICKS:
                    spans += self._end_burst()
        self._forget((self._burst[0] if self._burst else self._settled) - MARGIN_TICKS - CONTEXT_TICKS)
        return spans

    def finish(self) -> list[Span]:
        self.listener.finish()
        return self.judge(np.zeros(0), np.zeros(0), 0) + (self._end_burst() if self._burst else [])

    @property
    def under_way(self) -> Span | None:
        """The burst so far, with its letters as they were first seen. It may yet turn out to hold no word."""
        ticks = self._ticks[self._burst[0] if self._burst else self._settled : -AHEAD_TICKS]
        if not (values := [tick.value for tick in ticks if tick.label]):
            return None
        start = next(place for place, tick in enumerate(ticks) if self._may_be_spelling(tick))
        read = read_at_once(to_chances(np.array([tick.output for tick in ticks[start:]])))
        return self._span(ticks, Found(start, len(ticks), sum(values) / len(values), read.later(start)))

    def _may_be_spelling(self, tick: Tick) -> bool:
        return tick.label or (self.guided and tick.output[POSED] > 0 and self._lost <= LOST_TICKS)

    def _end_burst(self) -> list[Span]:
        (start, stop), self._burst = self._burst, []
        if not any(tick.label for tick in self._ticks[start:stop]):
            return []
        first, last = max(start - MARGIN_TICKS, self._free), min(stop + MARGIN_TICKS, self._settled)
        ticks, outputs = self._ticks[first:last], self.listener.second_look(first, last)
        values, labels = np.array([tick.value for tick in ticks]), np.array([tick.label for tick in ticks])
        labels[: max(start - first, 0)] = False
        prior = prior_for(self.listener.reader.language, tuple(self.expected))
        found = list((find_words if self.guided else read_runs)(outputs, values, labels, prior))
        self._free = first + found[-1].stop if found else self._free
        if self.guided:
            fingers = reaches(np.array([tick.sighting for tick in ticks]))
            found = [each for each in found if not is_counting(each.decoded, fingers)]
        return [span for each in found if (span := self._span(self._ticks[first : last + 1], each))]

    def _span(self, ticks: list[Tick], found: Found) -> Span | None:
        """From the first frame that shows the hand, to the one after the last."""
        if not (shown := [place for place in range(found.start, found.stop) if ticks[place].side]):
            return None
        first, last, after = ticks[shown[0]], ticks[shown[-1]], ticks[min(shown[-1] + 1, len(ticks) - 1)]
        follows = first.time < after.time <= last.time + LONGEST_STEP_S and after is not last
        end = after.time if follows else last.time + 1 / TICKS_PER_S
        word, confidence, places, alternatives = found.decoded
        times = (min(max(ticks[place].time, first.time), last.time) for place in places)
        reading = Reading(word, confidence, tuple(map(Letter, word.replace(" ", ""), times)), alternatives)
        return Span(first.time, end, (1 + found.value) / 2, FINGERSPELLING, self._person, HANDS[first.side], reading)

    def _forget(self, count: int) -> None:
        if count > 0:
            del self._ticks[:count]
            self._settled, self._free = self._settled - count, max(self._free - count, 0)
            self._burst = [place - count for place in self._burst]
