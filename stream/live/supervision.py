"""Keeps a fault in one stage from ending it or any other, and makes sure that the fault is seen."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)

FAULT_SHOWN_S = 10.0
STALL_S = 5.0
RESTART_S = 0.1


class Supervisor:
    """Watches one stage. `task` begins a sentence, as in "Encoding failed"."""

    def __init__(self, task: str) -> None:
        self._task = task
        self._fault, self._fault_until = "", -math.inf
        self._owed_since = math.inf

    @property
    def stalled(self) -> bool:
        """Whether the stage has long had work and given nothing, as it is stuck or fails every time."""
        return time.monotonic() - self._owed_since > STALL_S

    @property
    def trouble(self) -> str:
        if time.monotonic() < self._fault_until:
            return self._fault
        return f"{self._task} has given nothing for over {STALL_S:.0f} s." if self.stalled else ""

    def took(self) -> None:
        self._owed_since = min(self._owed_since, time.monotonic())

    def gave(self) -> None:
        self._owed_since = math.inf

    @contextmanager
    def guard(self) -> Iterator[None]:
        """An exception ends the block and nothing more."""
        try:
            yield
        except Exception as error:
            if time.monotonic() >= self._fault_until:  # one traceback in a while is enough
                log.error("%s failed", self._task, exc_info=error)
                self._fault = f"{self._task} failed ({type(error).__name__}), and is being tried again."
                self._fault_until = time.monotonic() + FAULT_SHOWN_S

    async def run(self, stage: Callable[[], Awaitable[None]]) -> None:
        """Run the stage, and again each time that it raises."""
        while True:
            with self.guard():
                return await stage()
            await asyncio.sleep(RESTART_S)
