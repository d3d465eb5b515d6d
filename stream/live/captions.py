"""The words beside each person: letters as they form, and a finished word for long enough to be read."""

from collections.abc import Iterable

from signcam.analysis.overlay import Tag, under_hand
from signcam.analysis.records import Point
from signcam.analysis.results import Result
from signcam.segmenters.values import FINGERSPELLING, Span

LINGER_S = 1.5
EASING = 0.25  # the share of the way to the hand that the letters go in a frame


class Captions:
    """`ended` holds the spans that ended a moment ago, and `tags` what to show now."""

    def __init__(self) -> None:
        self.under_way: list[Span] = []
        self.tags: list[Tag] = []
        self._ended: list[tuple[float, Span]] = []
        self._places: dict[int, Point] = {}

    @property
    def ended(self) -> list[Span]:
        return [span for _, span in self._ended]

    def update(self, result: Result, ended: Iterable[Span], under_way: list[Span]) -> None:
        self._ended = [(at, span) for at, span in self._ended if result.time - at < LINGER_S]
        self._ended += ((result.time, span) for span in ended)
        self.under_way, people = under_way, result.people
        tags = {(span.person, span.tier): Tag.of(span) for span in (*self.ended, *under_way) if span.value}
        for number, person in people.items():
            for tier, score in person.tiers.items():
                if score.label:
                    tags.setdefault((number, tier), Tag(number, "…" if tier == FINGERSPELLING else tier, tier=tier))
            # Letters stay where they were spelled, since a word that flies off with the hand cannot be read.
            if person.fingerspelling.label and (hand := under_hand(person)):
                x, y = self._places.get(number, hand)
                self._places[number] = x + EASING * (hand[0] - x), y + EASING * (hand[1] - y)
        self._places = {number: place for number, place in self._places.items() if (number, FINGERSPELLING) in tags}
        self.tags = [
            tag._replace(place=self._places.get(tag.person)) if tag.tier == FINGERSPELLING else tag
            for tag in tags.values()
        ]
