"""Starts and stops recordings, and remembers how the latest went."""

import asyncio
import logging
from collections import deque
from collections.abc import Sequence
from typing import Any

from signcam.analysis.results import Result
from signcam.media.clock import Clock
from signcam.sessions.store import SessionStore
from signcam.stream.live.cast import Cast
from signcam.stream.live.lanes import Lane
from signcam.stream.live.recording import Recording

log = logging.getLogger(__name__)

REMEMBERED = 16  # for placing results that reach a subscriber late


class Recordings:
    """`details` are the title and the signer of the next one. `outcome` tells of the last that ended."""

    def __init__(self, store: SessionStore, lane: Lane, clock: Clock, cast: Cast) -> None:
        self.current: Recording | None = None
        self.details = {"title": "", "signer": ""}
        self.outcome: dict[str, Any] | None = None
        self.trouble = ""
        self._store, self._lane, self._clock, self._cast = store, lane, clock, cast
        self._closing: dict[Recording, asyncio.Task[None]] = {}
        self._latest: deque[Recording] = deque(maxlen=REMEMBERED)
        self._ended = 0

    def start(self, source: str, words: Sequence[str], **details: str) -> None:
        """`details` are for this recording alone."""
        if self.current is not None:
            return

        def fail(message: str) -> None:
            log.error(message)
            self.trouble = recording.problem = message
            if self.current is recording:
                self._end(recording, wait_for_results=False)

        recording = Recording(self._store, self._clock, {**self.details, **details, "source": source}, words, fail)
        self.current, self.trouble = recording, ""
        self._latest.append(recording)
        self.note_people()
        self._lane.add(recording.add_packet)

    async def stop(self) -> str | None:
        """The session's ID, once it is whole on disk."""
        if (recording := self.current) is None:
            return None
        await asyncio.shield(self._end(recording, wait_for_results=True))
        return recording.id

    async def close(self) -> None:
        await self.stop()
        await asyncio.gather(*self._closing.values())

    def describe(self, **details: str) -> None:
        self.details |= details
        if self.current:
            self.current.rename(**details)

    def note_people(self) -> None:
        """Call when the cast changes. A recording holds no name of anyone who is not in it."""
        if recording := self.current:
            seen = self._cast.seen_since(min(recording.start, self._clock.now())) | recording.people.keys()
            recording.note_people(each for each in self._cast.entries.values() if each.ignored or each.person in seen)

    def add_results(self, results: list[Result]) -> None:
        for recording in filter(None, [self.current, *self._closing]):
            recording.add_results(results)

    def place(self, time: float) -> dict[str, Any] | None:
        """The recording that holds this capture time, and the time in it."""
        for recording in reversed(self._latest):
            if recording.start <= time and (recording is self.current or time <= recording.end):
                return recording.place(time)
        return None

    def status(self, has_picture: bool) -> dict[str, Any]:
        current, details = self.current, self.current.details if self.current else self.details
        return {
            "recording": current and {"id": current.id, "seconds": current.seconds, "waiting": not has_picture},
            "details": {key: details[key] for key in self.details},
            "last_recording": self.outcome,
        }

    def _end(self, recording: Recording, wait_for_results: bool) -> asyncio.Task[None]:
        async def close() -> None:
            await recording.close(wait_for_results)
            nothing = "" if recording.id else f"Nothing was recorded, as no picture came from {source}."
            self._ended += 1
            self.outcome = {"number": self._ended, "id": recording.id, "problem": recording.problem or nothing}
            del self._closing[recording]

        self.current, source = None, recording.details["source"]
        self._lane.remove(recording.add_packet)
        self._closing[recording] = asyncio.create_task(close())
        return self._closing[recording]
