"""Labels and suggestions as the one kind of value that exports write."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Literal, NamedTuple, Protocol, TypeVar

from signcam.segmenters.values import FINGERSPELLING, Span
from signcam.sessions.labels import Label, Labels, gaps

Status = Literal["confirmed", "rejected", "suggested"]


class Timed(Protocol):
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...


Item = TypeVar("Item", bound=Timed)


class Annotation(NamedTuple):
    """A stretch of a person's tier. It is `rejected` if the user said that the tier does not occur in it."""

    start: float
    end: float
    tier: str = FINGERSPELLING
    person: int = 1
    value: str = ""
    status: Status = "confirmed"
    confidence: float | None = None
    hand: str = ""

    @classmethod
    def suggested(cls, span: Span) -> "Annotation":
        start, end, confidence = (round(number, 3) for number in (span.start, span.end, span.confidence))
        return cls(start, end, span.tier, span.person, span.value, "suggested", confidence, span.hand)

    @property
    def kind(self) -> str:
        """Its tier and status in a word or two, as ELAN tiers and the CSV's labels are named."""
        if self.status == "suggested":
            return "suggested" if self.tier == FINGERSPELLING else f"suggested {self.tier}"
        return self.tier if self.status == "confirmed" else f"not {self.tier}"


def annotations(labels: Labels, spans: Iterable[Span] = (), hands: Mapping[int, str] | None = None) -> list[Annotation]:
    """The labels, and the suggestions that nobody has judged. `hands` has each person's dominant one."""
    found = [Annotation.suggested(span) for span in unjudged(spans, labels)]
    for label in labels.spans:
        hand = (hands or {}).get(label.person, "") if label.present and label.tier == FINGERSPELLING else ""
        status: Status = "confirmed" if label.present else "rejected"
        found.append(Annotation(label.start, label.end, label.tier, label.person, label.text, status, None, hand))
    return sorted(found, key=lambda each: each[:4])


def near(items: Iterable[Item]) -> Callable[[float, float], list[Item]]:
    """A quick way to find which of the items overlap a stretch of time."""
    ordered = sorted(items, key=lambda item: item.start)
    starts, reach = [item.start for item in ordered], list(accumulate((item.end for item in ordered), max))

    def overlapping(start: float, end: float) -> list[Item]:
        return [item for item in ordered[bisect_right(reach, start) : bisect_left(starts, end)] if item.end > start]

    return overlapping


def unjudged(spans: Iterable[Span], labels: Labels) -> Iterator[Span]:
    """One is judged if labels cover half of it, or it holds half of a confirmed span, or its person is ignored."""
    lanes: dict[tuple[str, int], list[Label]] = defaultdict(list)
    for label in labels.spans:
        lanes[label.tier, label.person].append(label)
    finders = {key: near(lane) for key, lane in lanes.items()}
    ignored = labels.ignored
    for span in spans:
        over = finders[span.tier, span.person](span.start, span.end) if (span.tier, span.person) in finders else []
        unreviewed = sum(end - start for start, end in gaps(over, span.end, span.start))
        taken = any(
            label.present and 2 * (min(label.end, span.end) - max(label.start, span.start)) >= label.end - label.start
            for label in over
        )
        if 2 * unreviewed > span.end - span.start and not taken and span.person not in ignored:
            yield span
