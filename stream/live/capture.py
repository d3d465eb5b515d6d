"""Reads a source in its own thread, reconnects it, and puts its frames on the process's clock."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import closing

from signcam.core.errors import SigncamError
from signcam.core.values import Array
from signcam.media.clock import Clock
from signcam.media.decoding import Frame
from signcam.stream.sources import Source, Unavailable

log = logging.getLogger(__name__)

FIRST_RETRY_S, LONGEST_RETRY_S = 0.05, 0.4
MAX_LAG_S = 3.0


class Capture:
    """`state` is "connecting", "live", "waiting" (it will try again) or "failed" (it will not)."""

    def __init__(
        self,
        source: Source,
        clock: Clock,
        prepare: Callable[[Array], Array],
        on_frame: Callable[[Frame], None],
        on_interruption: Callable[[], None],
    ) -> None:
        self.source, self.state, self.message = source, "connecting", ""
        self.answered = asyncio.Event()
        self._clock, self._prepare, self._on_frame, self._on_interruption = clock, prepare, on_frame, on_interruption
        self._loop = asyncio.get_running_loop()
        self._watchdog = self._loop.call_later(MAX_LAG_S, self._go_quiet)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        self._thread.start()

    async def stop(self) -> None:
        """Release the source. One that is stuck in a read is left to time out by itself."""
        self._stop.set()
        self._watchdog.cancel()
        await asyncio.to_thread(self._thread.join, 0.5)

    def _run(self) -> None:
        self._retry_s = FIRST_RETRY_S
        while True:
            try:
                self._read()
            except Unavailable as trouble:
                self._post(self._report, "waiting", str(trouble))
            except SigncamError as error:
                self._post(self._report, "failed", str(error))
                return
            except Exception as error:
                message = f"Reading {self.source.name} failed ({type(error).__name__})."
                if message != self.message:
                    log.exception("An unforeseen fault in a source")
                self._post(self._report, "waiting", message)
            if self._stop.wait(self._retry_s):
                return
            self._retry_s = min(2 * self._retry_s, LONGEST_RETRY_S)

    def _read(self) -> None:
        self._clock.restart()
        with closing(self.source.frames(self._stop)) as frames:
            for frame in frames:
                if self._stop.is_set():
                    return
                moment = self._clock.place(frame.time)
                if self._clock.now() - moment > MAX_LAG_S:  # reconnecting is the one way to shed the backlog
                    raise Unavailable(f"{self.source.name} fell {MAX_LAG_S:.0f} s behind.")
                self._retry_s = FIRST_RETRY_S
                self._post(self._deliver, Frame(self._prepare(frame.image), moment))

    def _post(self, callback: Callable[..., None], *args: object) -> None:
        if not self._stop.is_set():
            self._loop.call_soon_threadsafe(callback, *args)

    def _deliver(self, frame: Frame) -> None:
        if not self._stop.is_set():
            self._report("live", "")
            self._on_frame(frame)
            self._watchdog.cancel()
            self._watchdog = self._loop.call_later(MAX_LAG_S, self._go_quiet)

    def _go_quiet(self) -> None:
        if self.state == "live":
            self._report("waiting", f"{self.source.name} has stopped sending pictures.")

    def _report(self, state: str, message: str) -> None:
        if (state, message) == (self.state, self.message):
            return
        if self.state == "live":
            self._on_interruption()
        # A first failure at start-up is printed by whoever waits for the answer.
        if self.answered.is_set() or state == "live" or (state == "waiting" and self.source.worth_waiting_for):
            log.log(logging.WARNING if message else logging.INFO, message or f"Playing {self.source.name}")
        self.state, self.message = state, message
        self.answered.set()
