"""Reads a source in its own thread, reconnects it, and puts its frames on the process's clock."""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing

from signcam.core.errors import SigncamError
from signcam.core.values import Array
from signcam.media.clock import Clock
from signcam.media.decoding import Frame
from signcam.stream.sources import Source, Unavailable

log = logging.getLogger(__name__)

FIRST_RETRY_S, LONGEST_RETRY_S = 0.05, 0.4
FIRST_PICTURE_S = 5.0
SILENCE_S, MAX_LAG_S = 2.0, 3.0  # for a source at a usual rate; a slow one is given three of its gaps
FEWEST_GAPS, MOST_GAPS = 5, 100  # to judge a rate by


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
        self._watchdog = self._loop.call_later(FIRST_PICTURE_S, self._go_quiet, False)
        self._start_reader()

    async def stop(self) -> None:
        """Release the source. One that is stuck in a read is left to time out by itself."""
        self._stop.set()
        self._watchdog.cancel()
        await asyncio.to_thread(self._thread.join, 0.5)

    def _start_reader(self) -> None:
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, args=[self._stop], name="capture", daemon=True)
        self._thread.start()

    def _run(self, stop: threading.Event) -> None:
        self._retry_s = FIRST_RETRY_S
        while True:
            try:
                self._read(stop)
            except Unavailable as trouble:
                self._post(stop, self._report, "waiting", str(trouble))
            except SigncamError as error:
                self._post(stop, self._report, "failed", str(error))
                return
            except Exception as error:
                message = f"Reading {self.source.name} failed ({type(error).__name__})."
                if message != self.message:
                    log.exception("An unforeseen fault in a source")
                self._post(stop, self._report, "waiting", message)
            if stop.wait(self._retry_s):
                return
            self._retry_s = min(2 * self._retry_s, LONGEST_RETRY_S)

    def _read(self, stop: threading.Event) -> None:
        self._clock.restart()
        gaps: deque[float] = deque(maxlen=MOST_GAPS)
        last = None
        with closing(self.source.frames(stop)) as frames:
            for frame in frames:
                if stop.is_set():
                    return
                if last is not None:
                    gaps.append(frame.time - last)
                last, moment, slack_s = frame.time, self._clock.place(frame.time), 3 * max(gaps, default=0)
                if self._clock.now() - moment > max(MAX_LAG_S, slack_s):  # only reconnecting sheds the backlog
                    raise Unavailable(f"{self.source.name} fell {MAX_LAG_S:.0f} s behind.")
                self._retry_s = FIRST_RETRY_S
                picture = Frame(self._prepare(frame.image), moment)
                self._post(stop, self._deliver, picture, max(SILENCE_S, slack_s), len(gaps) >= FEWEST_GAPS)

    def _post(self, stop: threading.Event, callback: Callable[..., None], *args: object) -> None:
        def call() -> None:
            if not stop.is_set():
                callback(*args)

        if not stop.is_set():
            self._loop.call_soon_threadsafe(call)

    def _deliver(self, frame: Frame, patience_s: float, rate_known: bool) -> None:
        self._watchdog.cancel()
        self._watchdog = self._loop.call_later(patience_s, self._go_quiet, rate_known)
        self._report("live", "")
        self._on_frame(frame)

    def _go_quiet(self, rate_known: bool) -> None:
        if self.state == "connecting":
            self._report("waiting", f"{self.source.name} has sent no picture yet.")
        elif self.state == "live":
            self._report("waiting", f"{self.source.name} has stopped sending pictures.")
            if rate_known and self.source.worth_waiting_for:  # not merely slow, so its connection may be dead
                self._stop.set()
                self._start_reader()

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
