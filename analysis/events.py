"""What happened, in place of what each frame holds: people come and go, and their spans begin and end."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import msgspec

from signcam.analysis.people import GONE_S
from signcam.analysis.results import Record, Result
from signcam.segmenters.values import Span

OVERDUE_S = 1.0  # a span ends within half a second of being under way

Kind = Literal["person_came", "person_went", "span_began", "span_ended", "span_withdrawn"]


@dataclass(frozen=True)
class Event:
    """`time` is when it happened, which is a little before it is known."""

    kind: Kind
    time: float
    person: int
    span: Span | None = None
    name: str = ""

    def to_record(self) -> Record:
        record: Record = {"event": self.kind, "time": round(self.time, 6), "person": self.person, "name": self.name}
        if span := self.span:
            record |= {
                "tier": span.tier,
                "value": span.value,
                "start": round(span.start, 6),
                "end": round(span.end, 6) if self.kind == "span_ended" else None,
                "confidence": round(span.confidence, 3),
                "hand": span.hand,
                "reading": msgspec.to_builtins(span.reading),
            }
        return record


class EventFinder:
    """For each person, coming and going alternate; so do beginning and ending, on each of their tiers.

    A span that began and then came to nothing, such as a number that looked like spelling, is withdrawn instead.
    """

    def __init__(self) -> None:
        self._seen_at: dict[int, float] = {}
        self._begun: dict[tuple[int, str], tuple[Span, float]] = {}  # and when it was last under way

    def update(self, result: Result, ended: Iterable[Span], under_way: Iterable[Span]) -> list[Event]:
        """The events that this frame has made known."""
        people = sorted(filter(None, result.people))  # 0 stands for hands that are nobody's
        events = [Event("person_came", result.time, number) for number in people if number not in self._seen_at]
        self._seen_at |= dict.fromkeys(people, result.time)
        events += self._ends(ended)
        events += (event for span in under_way for event in self._begin(span, result.time))
        return events + self._gone(result.time)

    def finish(self, ended: Iterable[Span]) -> list[Event]:
        """At the end of the video, or at a break in it, everyone goes."""
        return self._ends(ended) + self._gone(math.inf)

    def _begin(self, span: Span, now: float) -> list[Event]:
        is_new = (span.person, span.tier) not in self._begun
        self._begun[span.person, span.tier] = span, now
        return [Event("span_began", span.start, span.person, span)] * is_new

    def _ends(self, spans: Iterable[Span]) -> list[Event]:
        events = []
        for span in spans:
            events += [*self._begin(span, span.end), Event("span_ended", span.end, span.person, span)]
            del self._begun[span.person, span.tier]
        return events

    def _gone(self, now: float) -> list[Event]:
        gone = [number for number, time in self._seen_at.items() if now - time > GONE_S]
        overdue = [lane for lane, (_, time) in self._begun.items() if now - time > OVERDUE_S or lane[0] in gone]
        spans = [self._begun.pop(lane)[0] for lane in overdue]
        events = [Event("span_withdrawn", span.end, span.person, span) for span in spans]
        return events + [Event("person_went", self._seen_at.pop(number), number) for number in gone]
