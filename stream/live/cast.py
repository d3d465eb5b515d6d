"""The people whom a live source has shown, and what viewers have said of them."""

import math
from typing import Any

from msgspec.structs import asdict, replace

from signcam.analysis.events import Event
from signcam.analysis.overlay import colour_of
from signcam.core.errors import SigncamError
from signcam.sessions.labels import PersonEntry

LISTED_S = 10.0  # after they went
MOST_ENTRIES = 100  # the head tracker remembers no more people than this


class Cast:
    """`entries` has those who were named, ignored or given a hand. `hand` is everyone else's."""

    def __init__(self, hand: str) -> None:
        self.hand = hand
        self.clear()

    def clear(self) -> None:
        self.entries: dict[int, PersonEntry] = {}
        self.chosen: int | None = None
        self._went_at: dict[int, float] = {}  # infinite for those in view

    def note(self, event: Event) -> None:
        if event.kind == "person_went":
            self._went_at[event.person] = event.time
        elif event.kind == "person_came":
            self._went_at[event.person] = math.inf
            self._went_at = {number: self._went_at[number] for number in {*self._listed(event.time), *self.entries}}

    def admit(self, number: int) -> None:
        """Someone whom a click has found, before any frame has shown them."""
        self._went_at.setdefault(number, -math.inf)

    def seen_since(self, time: float) -> set[int]:
        return {number for number, went_at in self._went_at.items() if went_at >= time}

    def choose(self, number: int | None) -> None:
        """Follow someone for good, or with None whoever signs."""
        if number is not None and self._entry(number).ignored:
            self.describe(number, ignored=False)
        self.chosen = number

    def describe(self, number: int, **changes: Any) -> None:
        entry = replace(self._entry(number), **changes)
        self.entries[number] = entry
        if entry.ignored and self.chosen == number:
            self.chosen = None
        if len(self.entries) > MOST_ENTRIES:
            del self.entries[min(self.entries, key=lambda n: (self.entries[n].ignored, self._went_at[n]))]

    def use_hand(self, hand: Any) -> None:
        self.hand = hand
        self.entries = {number: replace(entry, hand=hand) for number, entry in self.entries.items()}

    def rows(self, now: float) -> list[dict[str, Any]]:
        return [
            asdict(self._entry(number)) | {"in_view": self._went_at[number] > now, "colour": colour_of(number)}
            for number in self._listed(now)
        ]

    def _listed(self, now: float) -> list[int]:
        plain = {number for number, entry in self.entries.items() if entry == self._plain(number)}
        return sorted({*self.seen_since(now - LISTED_S), *self.entries.keys() - plain, *filter(None, [self.chosen])})

    def _entry(self, number: int) -> PersonEntry:
        if number not in self._went_at:
            raise SigncamError(f"There is no person {number} here now.")
        return self.entries.get(number) or self._plain(number)

    def _plain(self, number: int) -> PersonEntry:
        return PersonEntry(number, hand=self.hand)  # type: ignore[arg-type]
