"""Everyone who is waiting for what the analysis finds: pages, and other programs."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from signcam.analysis.events import Event
from signcam.analysis.results import Result
from signcam.stream.live.newest import Newest
from signcam.stream.live.scene import Analysed, News
from signcam.stream.live.supervision import Supervisor

T = TypeVar("T")


class Audience:
    """`standing` holds the coming of each person in view and the beginning of each span under way, in order."""

    def __init__(self) -> None:
        self.watchers: set[Callable[[bytes], None]] = set()
        self.provisional_readers: set[Newest[Result]] = set()
        self.settled_readers: set[Newest[Result]] = set()
        self.event_readers: set[Newest[Event]] = set()
        self.standing: dict[tuple[int, str | None], Event] = {}
        self.supervisor = Supervisor("Passing frames and results on")

    def show(self, analysed: Analysed) -> None:
        if analysed.message is not None:
            self.share(analysed.message, self.watchers)
        self.share(analysed.result, (reader.put for reader in self.provisional_readers))

    def tell(self, news: News) -> None:
        for result in news.settled:
            self.share(result, (reader.put for reader in self.settled_readers))
        for event in news.events:
            key = event.person, event.span.tier if event.span else None
            self.standing.pop(key, None)
            if event.kind in ("person_came", "span_began"):
                self.standing[key] = event
            self.share(event, (reader.put for reader in self.event_readers))

    def share(self, item: T, takers: Iterable[Callable[[T], None]]) -> None:
        """One taker's fault costs the others nothing."""
        for taker in list(takers):
            with self.supervisor.guard():
                taker(item)
