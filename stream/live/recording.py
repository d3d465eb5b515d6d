"""Feeds a Recorder from the live stream without ever making the stream wait for the disk."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from signcam.analysis.results import Result
from signcam.core.errors import SigncamError
from signcam.media.clock import Clock
from signcam.media.encoding import Packet, Size
from signcam.sessions.labels import PersonEntry
from signcam.sessions.recorder import Recorder
from signcam.sessions.store import SessionStore
from signcam.stream.live.newest import Worker

log = logging.getLogger(__name__)

MAX_BACKLOG_BYTES = 100_000_000
SETTLING_WAIT_S = 1.0


class Recording:
    """One session. It begins with the first packet, so a source that never sends leaves nothing behind.

    `start` and `end` are the capture times of its first and its latest frame.
    """

    def __init__(
        self,
        store: SessionStore,
        clock: Clock,
        details: dict[str, str],
        words: Sequence[str],
        on_failure: Callable[[str], None],
    ) -> None:
        self.size: Size | None = None
        self.details, self.problem = details, ""
        self.people: dict[int, PersonEntry] = {}
        self.start, self.end, self._settled_until = math.inf, -math.inf, -math.inf
        self._store, self._clock, self._words, self._on_failure = store, clock, words, on_failure
        self._worker = Worker("recorder")
        self._recorder: Recorder | None = None
        self._early: deque[Result] = deque(maxlen=100)  # results that are ahead of their packets
        self._backlog_bytes = 0
        self._open = True

    @property
    def id(self) -> str | None:
        return self._recorder.id if self._recorder else None

    @property
    def seconds(self) -> float:
        return max(0.0, self.end - self.start)

    def place(self, time: float) -> dict[str, Any] | None:
        return {"id": self._recorder.id, "time": self._recorder.time_of(time)} if self._recorder else None

    def add_packet(self, packet: Packet) -> None:
        if self.size is None:
            self.size, self.start = packet.size, packet.time
            self._submit(self._begin, packet, self._clock.moment(packet.time))
            if self._words:
                self.expect(self._words)
            if self.people:
                self._write(Recorder.note_people, list(self.people.values()))
        elif self._backlog_bytes > MAX_BACKLOG_BYTES:
            self._on_failure("The disk cannot keep up, so the recording has stopped.")
            return
        elif packet.size == self.size:  # another was on its way before the size was fixed
            self._write(Recorder.add_packet, packet.data, packet.time, packet.keyframe, size=len(packet.data))
        self.end = packet.time
        self.add_results([])

    def add_results(self, results: list[Result]) -> None:
        self._early.extend(results)
        self._settled_until = results[-1].time if results else self._settled_until
        while self._early and self._early[0].time <= self.end:
            self._write(Recorder.add_result, self._early.popleft())

    def note_people(self, entries: Iterable[PersonEntry]) -> None:
        if (people := self.people | {entry.person: entry for entry in entries}) != self.people:
            self.people = people
            self._write(Recorder.note_people, list(people.values()))

    def expect(self, words: Sequence[str]) -> None:
        self._words = words
        self._write(Recorder.expect, words)

    def rename(self, **details: str) -> None:
        self.details = self.details | details
        self._write(Recorder.rename, details.get("title"), details.get("signer"))

    async def close(self, wait_for_results: bool) -> None:
        """Call once packets have stopped. Their results are up to half a second behind."""
        deadline = asyncio.get_running_loop().time() + SETTLING_WAIT_S * wait_for_results
        while self._settled_until < self.end and asyncio.get_running_loop().time() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        self._open = False
        try:
            await self._worker.run(self._close_files)
        except Exception as error:
            self._fail(error)
        finally:
            self._worker.stop()

    def _write(self, method: Callable[..., object], *args: object, size: int = 0) -> None:
        self._submit(lambda: self._recorder and method(self._recorder, *args), size=size)

    def _submit(self, work: Callable[..., object], *args: object, size: int = 0) -> None:
        def done(outcome: asyncio.Future[object]) -> None:
            self._backlog_bytes -= size
            if error := outcome.exception():
                self._open = False
                self._fail(error)

        if self._open:
            self._backlog_bytes += size
            self._worker.run(work, *args).add_done_callback(done)

    def _fail(self, error: BaseException) -> None:
        if self.problem:  # the first fault is the cause
            return
        if isinstance(error, SigncamError):
            self._on_failure(str(error))
        else:
            log.error("Recording failed", exc_info=error)
            self._on_failure(f"The recording has stopped ({type(error).__name__}: {error}).")

    def _begin(self, packet: Packet, moment: float) -> None:
        recorder = Recorder(self._store, packet.size, moment, **self.details)
        recorder.add_packet(packet.data, packet.time, packet.keyframe)
        self._recorder = recorder
        log.info("Recording session %s", recorder.id)

    def _close_files(self) -> None:
        if self._recorder is not None:
            self._recorder.close()
            self._recorder = self._recorder if self._recorder.session.folder.exists() else None
