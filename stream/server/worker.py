"""Runs the pages' work in low-priority child processes, so that live video keeps its rate."""

import asyncio
from collections.abc import Callable
from typing import Any

from signcam.core.errors import SigncamError
from signcam.stream.offline.jobs.pool import Pool
from signcam.stream.offline.jobs.work import Crashed
from signcam.stream.server import tasks

STAY_S = 30.0

OnStart = Callable[[Callable[[], float]], None]


class Worker:
    """One process, whose tasks take turns. It stays a while after each, since starting one takes a second."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._pool: Pool | None = None
        self._leaving: asyncio.Task[None] | None = None

    async def run(self, task: Any, on_start: OnStart = lambda share: None) -> Any:
        """What the task gives. `on_start` gets a way to ask how much is done. Cancelling stops the process."""
        async with self._turn:
            self._stay()
            self._pool = self._pool or Pool(1, background=True)
            try:
                running = self._pool.submit(tasks.run, task)
                on_start(running.share)
                value = await asyncio.wrap_future(running.future)
            except asyncio.CancelledError:
                await self._stop()
                raise
            if isinstance(value, Crashed):
                await self._stop()  # it may have died holding the pool's lock
            self._leaving = asyncio.create_task(self._leave())
        if isinstance(value, SigncamError):
            raise value
        return value

    async def close(self) -> None:
        self._stay()
        await self._stop()

    def _stay(self) -> None:
        if self._leaving:
            self._leaving.cancel()

    async def _leave(self) -> None:
        await asyncio.sleep(STAY_S)
        async with self._turn:
            await self._stop()

    async def _stop(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            await asyncio.to_thread(pool.close)
