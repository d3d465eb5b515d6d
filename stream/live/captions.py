"""The words beside each person: letters as they form, and a finished word for long enough to be read."""

from collections.abc import Iterable
from itertools import groupby

from signcam.analysis.overlay import Tag, is_sure, under_hand
from signcam.analysis.records import Point
from signcam.analysis.results import Result
from signcam.segmenters.values import FINGERSPELLING, Span

LINGER_S = 1.5
OTHER_TIERS_S = 0.5  # their names need no reading, so they go sooner
DOUBT_S = 0.15  # each new letter is in doubt for a frame or two, which would make the word blink
EASING = 0.25  # the share of the way to the hand that the letters go in a frame


class Captions:
    """`ended` holds the spans that ended a moment ago, and `tags` what to show now."""

    def __init__(self) -> None:
        self.under_way: list[Span] = []
        self.tags: list[Tag] = []
        self._ended: list[tuple[float, Span]] = []
        self._places: dict[int, Point] = {}
        self._sure_at: dict[int, float] = {}

    @property
    def ended(self) -> list[Span]:
        return [span for _, span in self._ended]

    def update(self, result: Result, ended: Iterable[Span], under_way: list[Span]) -> None:
        now, self.under_way = result.time, under_way
        self._ended = [(at, span) for at, span in self._ended if now - at < LINGER_S] + [(now, span) for span in ended]
        recent = [span for at, span in self._ended if now - at < OTHER_TIERS_S]
        others = {(span.person, span.tier): span for span in (*recent, *under_way) if span.tier != FINGERSPELLING}
        self.tags = [*self._placed(self._words(result), result), *map(Tag.of, others.values())]

    def _words(self, result: Result) -> dict[int, Tag]:
        now = result.time
        words = {number: Tag(number, "…") for number, person in result.people.items() if person.fingerspelling.label}
        for (_, person), group in groupby(self._ended, lambda each: (each[0], each[1].person)):
            if spans := [span for _, span in group if span.value]:  # words spelled without a pause end together
                words[person] = Tag(person, " ".join(span.value for span in spans), all(map(is_sure, spans)))
        forming = [span for span in self.under_way if span.value]
        self._sure_at = {span.person: now if is_sure(span) else self._sure_at.get(span.person, now) for span in forming}
        for span in forming:
            words[span.person] = Tag(span.person, span.value, now - self._sure_at[span.person] < DOUBT_S)
        return words

    def _placed(self, words: dict[int, Tag], result: Result) -> list[Tag]:
        """Letters stay where they were spelled, since a word that flies off with the hand cannot be read."""
        self._places = {number: place for number, place in self._places.items() if number in words}
        for number, person in result.people.items():
            if person.fingerspelling.label and (hand := under_hand(person)):
                x, y = self._places.get(number, hand)
                self._places[number] = x + EASING * (hand[0] - x), max(y + EASING * (hand[1] - y), hand[1])
        return [tag._replace(place=self._places.get(number)) for number, tag in words.items()]
