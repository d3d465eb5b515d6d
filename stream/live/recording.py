"""Feeds a Recorder from the live stream without ever making the stream wait for the disk."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Callable

from signcam.analysis.results import Result
from signcam.core.errors import SigncamError
from signcam.media.encoding import Packet, Size
from signcam.sessions.recorder import Recorder
from signcam.sessions.store import SessionStore
from signcam.stream.live.newest import Worker

log = logging.getLogger(__name__)

MAX_BACKLOG_BYTES = 100_000_000
SETTLING_WAIT_S = 1.0


class Recording:
    """One session. It begins with the first packet, so a source that never sends leaves nothing behind."""

    def __init__(self, store: SessionStore, details: dict[str, str], on_failure: Callable[[str], None]) -> None:
        self.size: Size | None = None
        self._store, self._details, self._on_failure = store, details, on_failure
        self._worker = Worker("recorder")
        self._recorder: Recorder | None = None
        self._start, self._end, self._settled_until = math.inf, -math.inf, -math.inf
        self._early: deque[Result] = deque(maxlen=100)  # results that are ahead of their packets
        self._backlog_bytes = 0
        self._open = True

    @property
    def id(self) -> str | None:
        return self._recorder.id if self._recorder else None

    @property
    def seconds(self) -> float:
        return max(0.0, self._end - self._start)

    def add_packet(self, packet: Packet) -> None:
        self.size = self.size or packet.size
        if packet.size != self.size:  # it was on its way before the size was fixed
            return
        if self._backlog_bytes > MAX_BACKLOG_BYTES:
            self._on_failure("The disk cannot keep up, so the recording has stopped.")
            return
        self._start, self._end = min(self._start, packet.time), packet.time
        self._submit(self._write_packet, packet, len(packet.data))
        self.add_results([])

    def add_results(self, results: list[Result]) -> None:
        self._early.extend(results)
        self._settled_until = results[-1].time if results else self._settled_until
        while self._early and self._early[0].time <= self._end:
            self._submit(self._write_result, self._early.popleft())

    async def close(self, wait_for_results: bool) -> None:
        """Call once packets have stopped. Their results are up to half a second behind."""
        deadline = asyncio.get_running_loop().time() + SETTLING_WAIT_S * wait_for_results
        while self._settled_until < self._end and asyncio.get_running_loop().time() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        self._open = False
        try:
            await self._worker.run(self._close_files)
        except Exception as error:
            self._fail(error)
        finally:
            self._worker.stop()

    def _submit(self, write: Callable[..., None], item: Packet | Result, size: int = 0) -> None:
        def done(outcome: asyncio.Future[None]) -> None:
            self._backlog_bytes -= size
            if (error := outcome.exception()) and self._open:
                self._open = False
                self._fail(error)

        if self._open:
            self._backlog_bytes += size
            self._worker.run(write, item).add_done_callback(done)

    def _fail(self, error: BaseException) -> None:
        if isinstance(error, SigncamError):
            self._on_failure(str(error))
        else:
            log.error("Recording failed", exc_info=error)
            self._on_failure(f"The recording has stopped ({type(error).__name__}: {error}).")

    def _write_packet(self, packet: Packet) -> None:
        if self._recorder is None:
            self._recorder = Recorder(self._store, packet.size, None, **self._details)
            log.info("Recording session %s", self._recorder.id)
        self._recorder.add_packet(packet.data, packet.time, packet.keyframe)

    def _close_files(self) -> None:
        if self._recorder is not None:
            self._recorder.close()

    def _write_result(self, result: Result) -> None:
        if self._recorder is not None:
            self._recorder.add_result(result)
