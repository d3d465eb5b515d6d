"""Long work that the pages start, watch and dismiss."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from signcam.core.errors import SigncamError
from signcam.sessions.store import SessionStore
from signcam.stream.server import tasks
from signcam.stream.server.worker import OnStart, Worker

MAX_JOBS = 200
LIGHT_BYTES = 250_000  # work on less than this takes a moment, so is not worth a process


async def in_background(task: Any, on_start: OnStart = lambda share: None) -> Any:
    """What one of the `tasks` gives, from a process of its own."""
    worker = Worker()
    try:
        return await worker.run(task, on_start)
    finally:
        await worker.close()


def size_of(*files: Path) -> int:
    return sum(file.stat().st_size for file in files if file.exists())


@dataclass
class Job:
    """A kind of job that has files says what becomes of them in `settle`, `clear` and `leave`, which run in threads."""

    kind: str
    title: str
    task: Any
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    share: Callable[[], float] | None = None
    outcome: tasks.Outcome | None = None
    error: SigncamError | None = None

    @property
    def ended(self) -> bool:
        return bool(self.outcome or self.error)

    def to_record(self) -> dict[str, Any]:
        progress, error = self.share and self.share(), self.error and self.error.sentence
        state = {"progress": progress, "outcome": self.outcome, "error": error}
        return {"id": self.id, "kind": self.kind, "title": self.title, **state}

    def settle(self, result: tasks.Outcome | SigncamError) -> None:
        """It has run."""

    def clear(self) -> None:
        """It is dismissed."""

    def leave(self) -> None:
        """signcam is stopping."""
        self.clear()


class Jobs:
    """Jobs of one kind take turns. Each stays listed until it is dismissed."""

    def __init__(self, store: SessionStore) -> None:
        self._store = store
        self._workers: defaultdict[str, Worker] = defaultdict(Worker)
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self.all: dict[str, Job] = {}

    async def start(self, job: Job) -> None:
        """At the limit, the oldest that ended well makes room, or else the oldest that failed."""
        ended = sorted((old for old in self.all.values() if old.ended), key=lambda old: bool(old.error))
        for old in ended[: max(len(self.all) + 1 - MAX_JOBS, 0)]:
            await self.dismiss(old.id)
        if len(self.all) >= MAX_JOBS:
            await asyncio.to_thread(job.clear)
            raise SigncamError(f"At most {MAX_JOBS} jobs can wait at once.")
        self.add(job)

    def add(self, job: Job) -> None:
        """List it, and queue it unless it has ended."""
        self.all[job.id] = job
        if not job.ended:
            self._tasks[job.id] = asyncio.create_task(self._run(job))

    async def dismiss(self, job_id: str) -> None:
        """Stop a job if it is running, and forget it."""
        if job := await self._stopped(job_id):
            await asyncio.to_thread(job.clear)
            await asyncio.to_thread(self._store.sweep)

    async def close(self) -> None:
        for job_id in reversed(list(self.all)):
            if job := await self._stopped(job_id):
                await asyncio.to_thread(job.leave)
        await asyncio.gather(*(worker.close() for worker in self._workers.values()))
        await asyncio.to_thread(self._store.sweep)

    async def _stopped(self, job_id: str) -> Job | None:
        job = self.all.pop(job_id, None)
        if task := self._tasks.pop(job_id, None):
            task.cancel()
            await asyncio.wait([task])
        return job

    async def _run(self, job: Job) -> None:
        try:
            result = await self._workers[job.kind].run(job.task, lambda share: setattr(job, "share", share))
        except SigncamError as error:
            result = error
        except OSError as error:
            result = SigncamError(f"{job.title} could not be started ({error.strerror}).")
        with suppress(OSError):
            await asyncio.to_thread(job.settle, result)
        job.outcome, job.error = (None, result) if isinstance(result, SigncamError) else (result, None)
