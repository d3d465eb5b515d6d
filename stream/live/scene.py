"""The analysis of one source, from when it starts to play until another takes its place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from signcam.analysis.analyzer import Analyzer
from signcam.analysis.events import Event, EventFinder
from signcam.analysis.overlay import Layers, shapes
from signcam.analysis.results import Result
from signcam.media.decoding import Frame
from signcam.media.encoding import size_of
from signcam.segmenters.model import Model
from signcam.segmenters.values import Span
from signcam.sessions.labels import PersonEntry
from signcam.stream.live.captions import Captions
from signcam.stream.live.frame_message import frame_message


@dataclass(frozen=True)
class Analysed:
    """A frame with its provisional result. It has `layers` and a `message` for the page only while it is watched."""

    frame: Frame
    result: Result
    layers: Layers = field(default_factory=dict)
    message: bytes | None = None


@dataclass(frozen=True)
class News:
    """What has just become final."""

    settled: list[Result]
    events: list[Event]


class Scene:
    """For one thread. Its people are numbered from `first_number`, so that none takes that of an earlier scene's."""

    def __init__(self, model: Model, hand: str, words: Sequence[str] = (), first_number: int = 1) -> None:
        self.analyzer = Analyzer(model, hand, words=words)
        self.analyzer.observer.number_from(first_number)
        self.next_number = first_number
        self._events, self._captions = EventFinder(), Captions()
        self._names: dict[int, str] = {}
        self._last: Analysed | None = None

    def process(self, frame: Frame, watched: bool) -> tuple[Analysed, News]:
        analyzer = self.analyzer
        result = analyzer.process(frame.image, frame.time)
        self.next_number = max([self.next_number, *(number + 1 for number in result.people)])
        ended, under_way = self._take_spans(), analyzer.under_way
        self._captions.update(result, ended, under_way)
        self._last = Analysed(frame, result)
        if watched:
            layers = shapes(result, size_of(frame.image), self._captions.tags, self._names)
            poses = analyzer.observer.heads.pose_map(result.person)
            message = frame_message(frame, result, analyzer.settled, layers, self._captions, poses)
            self._last = Analysed(frame, result, layers, message)
        return self._last, self._news(analyzer.settled, self._events.update(result, ended, under_way))

    def finish(self) -> News:
        settled = self.analyzer.finish()
        return self._news(settled, self._events.finish(self._take_spans()))

    def abandon(self) -> News:
        """For when `finish` fails: subscribers must still hear that everyone has gone."""
        return self._news([], self._events.finish([]))

    def person_at(self, x: float, y: float) -> int | None:
        """Whose head is at a point, given in shares of the last picture's width and height. It may be a new find."""
        if self._last is None:
            return None
        image = self._last.frame.image
        number = self.analyzer.observer.choose(image, x * image.shape[1], y * image.shape[0])
        self.next_number = max(self.next_number, (number or 0) + 1)
        return number

    def direct(self, entries: Iterable[PersonEntry], chosen: int | None, hand: str) -> None:
        """Take what the user has said of the people. `hand` is for everyone else."""
        observer, entries = self.analyzer.observer, list(entries)
        self._names = {entry.person: entry.name for entry in entries}
        observer.hands.dominant = hand
        for entry in entries:
            observer.hands.use_hand(entry.person, entry.hand)
        is_new, last = chosen != observer.attention.chosen, self._last
        if is_new and last and chosen and (person := last.result.people.get(chosen)) and person.head:
            observer.heads.choose(last.frame.image, *person.head.box.centre)  # it then looks harder for them
        observer.attention.chosen = chosen
        observer.ignored = {entry.person for entry in entries if entry.ignored}
        observer.attention.leave(observer.ignored)

    def _news(self, settled: list[Result], events: list[Event]) -> News:
        return News(settled, [replace(event, name=self._names.get(event.person, "")) for event in events])

    def _take_spans(self) -> list[Span]:
        ended = self.analyzer.spans.copy()
        self.analyzer.spans.clear()
        return ended
