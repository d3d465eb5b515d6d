"""The half of the analysis that needs pictures and no model: everyone's head, hands and contour."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from itertools import starmap
from typing import Any

import cv2

from signcam.analysis.people import Attention
from signcam.analysis.results import Person, Result
from signcam.core.errors import SigncamError
from signcam.core.values import Array, Hand, Head, as_bgr
from signcam.media.decoding import Frame
from signcam.segmenters.contour import ContourTracker
from signcam.trackers import PeopleTracker
from signcam.trackers.hands import HandSettings, PeopleHands

Stage = Callable[[Iterator[Any]], AbstractContextManager[Iterator[Any]]]
HeadBox = tuple[float, float, float, float]
Heads = dict[int, Head]
Hands = Mapping[int, list[Hand]]
NOBODY = 0  # the number for hands whose owner is not known


class Observer:
    """Its results have no scores. People in `ignored` are still told apart from the rest, but left out."""

    def __init__(self, hand: str = "auto", head_box: HeadBox | None = None, hands: HandSettings | None = None) -> None:
        cv2.setNumThreads(1)  # on crops this small, OpenCV's pool spends more CPU waiting than working
        self.heads, self.hands, self.attention = PeopleTracker(), PeopleHands(hand, hands), Attention()
        self.ignored: set[int] = set()
        self.count, self._first = 0, 1
        self._contours: dict[int, ContourTracker] = {}
        self._head_box, self._time = head_box, -math.inf

    def number_from(self, first: int) -> None:
        """Before the first picture: leave the lower numbers to the people of another video."""
        self._first = first
        self.heads.reset(first)

    def choose(self, image: Array, x: float, y: float) -> int | None:
        """Follow the person at this pixel for good. If there is nobody, nothing changes and the answer is None."""
        if (number := self.heads.choose(image, x, y)) is not None:
            self.attention.chosen = number
            self.ignored.discard(number)
        return number

    def observe(self, image: Array, time: float) -> Result:
        return self._outline(*self._find_hands(*self._find_heads(image, time)))

    def observe_all(self, frames: Iterable[Frame], stage: Stage = nullcontext) -> Generator[Result, None, None]:
        """With `stage=ahead`, heads, hands and contours each get a thread. The results are the same."""
        with (
            stage(self._find_heads(frame.image, frame.time) for frame in frames) as heads,
            stage(starmap(self._find_hands, heads)) as hands,
        ):
            yield from starmap(self._outline, hands)

    def _find_heads(self, image: Array, time: float) -> tuple[Array, float, Heads]:
        image, time = as_bgr(image), float(time)
        if not math.isfinite(time):
            raise SigncamError(f"A picture's time must be a number of seconds, not {time}.")
        if time < self._time:
            raise SigncamError(f"Times must not go back, but {time} follows {self._time}. Use one Analyzer a video.")
        if self._head_box is not None:
            self.attention.chosen = self.heads.start(image, self._head_box)
        self._head_box, self._time = None, time
        return image, time, self.heads.update(image, time)

    def _find_hands(self, image: Array, time: float, heads: Heads) -> tuple[Array, float, Heads, Hands]:
        return image, time, heads, self.hands.update(image, time, heads)

    def _outline(self, image: Array, time: float, heads: Heads, hands: Hands) -> Result:
        owned = {number: tuple(pair) for number, pair in hands.items() if pair}
        alone = self.attention.chosen is None and self.attention.census.people.keys() <= {self._first}
        if NOBODY in owned and alone and self._first not in owned:  # a close-up
            owned[self._first] = owned.pop(NOBODY)
        self._contours = {number: self._contours.get(number) or ContourTracker() for number in owned}
        people = {}
        for number in (heads.keys() | owned.keys()) - self.ignored:
            pair = owned.get(number, ())
            contour = self._contours[number].update(image, time, pair) if pair else None
            people[number] = Person(time, heads.get(number), pair, contour, number)
        self.count += 1
        return Result.of(self.count - 1, time, people, self.attention.update(people, time))
