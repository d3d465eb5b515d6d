"""The half of the analysis that needs a model and no pictures: everyone's scores and spans, on every tier."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from signcam.analysis.hindsight import with_hindsight
from signcam.analysis.results import Person, Result
from signcam.segmenters.model import Model
from signcam.segmenters.segmenter import PROVISIONAL_LAG_FRAMES, Segmenter
from signcam.segmenters.values import NOD, SHAKE, Contour, Observation, Scores, Span

LINGER_S = 1.0  # someone who is out of view for longer is scored afresh when they return
BATCH_FRAMES = 1000
SETTLED_WITHIN_S = 0.49


@dataclass
class _Waiting:
    """A frame, and those of its people whose scores have settled."""

    result: Result
    people: dict[int, Person] = field(default_factory=dict)
    scored: dict[int, Person] = field(default_factory=dict)


class _Follower:
    """One person's segmenter, and the frames that wait for it."""

    def __init__(self, number: int, segmenter: Segmenter) -> None:
        self.number, self.segmenter, self.seen_at = number, segmenter, -math.inf
        self._unsent: list[Observation] = []
        self._frames: deque[_Waiting] = deque()
        self._contour: Contour | None = None

    def add(self, frame: _Waiting, person: Person | None) -> None:
        before, self._contour = self._contour, person.contour if person else None
        if person and self._contour:
            change = math.dist(before.curvature.tolist(), self._contour.curvature.tolist()) if before else 0.0
            changes = (*before.change[1:], change) if before else (0.0, 0.0, 0.0, 0.0)
            self._contour = Contour(self._contour.points, self._contour.curvature, changes)
        if person:
            self.seen_at = person.time
            frame.people[self.number] = Person(person.time, person.head, person.hands, self._contour, self.number)
        self._unsent.append(person or Observation(frame.result.time, None, (), None))
        self._frames.append(frame)

    @property
    def can_wait(self) -> bool:
        """For another frame, without holding up any score. Three frames cost little more to score than one."""
        if not 0 < len(self._unsent) <= PROVISIONAL_LAG_FRAMES < len(self._frames) - len(self._unsent):
            return False
        oldest, before, latest = (self._frames[place].result.time for place in (0, -2, -1))
        return latest + (latest - before) - oldest < SETTLED_WITHIN_S

    @property
    def provisional(self) -> Scores:
        return self.segmenter.provisional(PROVISIONAL_LAG_FRAMES - len(self._unsent))

    def score(self, finish: bool = False) -> list[Span]:
        settled, self._unsent = self.segmenter.update(*self._unsent), []
        for scores in settled + (self.segmenter.finish() if finish else []):
            frame = self._frames.popleft()
            if person := frame.people.get(self.number):
                frame.scored[self.number] = with_scores(person, scores)
        return self.segmenter.take_spans()


class Scorer:
    """`model` and `words`, those to expect, may be replaced between frames. `spans` collects those that have ended."""

    def __init__(self, model: Model, words: Sequence[str] = ()) -> None:
        self.model, self.words = model, words
        self.spans: list[Span] = []
        self._followers: dict[int, _Follower] = {}
        self._waiting: deque[_Waiting] = deque()

    @property
    def under_way(self) -> list[Span]:
        """The spans that have begun and not yet ended, with the letters read so far."""
        return [span for follower in self._followers.values() for span in follower.segmenter.under_way]

    def update(self, *results: Result) -> list[Result]:
        """Take the next frames, and return the earlier ones whose scores have just settled, in order."""
        for follower in self._followers.values():
            follower.segmenter.model, follower.segmenter.words = self.model, self.words
        for result in results:
            self._add(result)
        for follower in self._followers.values():
            self.spans += [] if follower.can_wait else follower.score()
        return self._settled()

    def provisional(self, result: Result) -> Result:
        """The frame that was given last, with the scores that it has so far."""
        people = self._waiting[-1].people if self._waiting else {}
        people = {n: with_scores(person, self._followers[n].provisional) for n, person in people.items()}
        return Result.of(result.frame, result.time, people, result.person)

    def finish(self) -> list[Result]:
        """Settle the remaining frames and end the spans, at the end of the video or at a break in it."""
        for number in list(self._followers):
            self.spans += self._followers.pop(number).score(finish=True)
        return self._settled()

    def run(self, results: Iterable[Result]) -> Iterator[Result]:
        """A whole video, far quicker than frame by frame. A fingerspelling label says if the frame is in a word."""
        return with_hindsight(self._in_batches(iter(results)), self.spans)

    def _in_batches(self, results: Iterator[Result]) -> Iterator[Result]:
        while batch := list(islice(results, BATCH_FRAMES)):
            yield from self.update(*batch)
        yield from self.finish()

    def _add(self, result: Result) -> None:
        frame, people = _Waiting(result), result.people
        self._waiting.append(frame)
        for number in people.keys() - self._followers.keys():
            self._followers[number] = _Follower(number, Segmenter(self.model, self.words, number))
        for number, follower in list(self._followers.items()):
            if number in people or result.time - follower.seen_at < LINGER_S:
                follower.add(frame, people.get(number))
            else:
                self.spans += self._followers.pop(number).score(finish=True)

    def _settled(self) -> list[Result]:
        settled = []
        while self._waiting and len(self._waiting[0].scored) == len(self._waiting[0].people):
            frame = self._waiting.popleft()
            settled.append(Result.of(frame.result.frame, frame.result.time, frame.scored, frame.result.person))
        return settled


def with_scores(person: Person, scores: Scores) -> Person:
    head = person.head
    gestures = [name for name in (NOD, SHAKE) if name in scores and scores[name].label]
    if head and (gestures or head.gesture):
        head = replace(head, gesture=max(gestures, key=lambda name: scores[name].value, default=None))
    return Person(person.time, head, person.hands, person.contour, person.person, scores)
