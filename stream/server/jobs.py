"""Long work for the pages, in low-priority child processes so that live video keeps its rate."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from signcam.core.errors import SigncamError
from signcam.sessions.store import SessionStore
from signcam.stream.offline.jobs.pool import Pool
from signcam.stream.server import tasks

MAX_JOBS = 200


async def in_background(task: Any, on_start: Callable[[Callable[[], float]], None] = lambda share: None) -> Any:
    """What one of the `tasks` gives. `on_start` gets a way to ask how much is done. Cancelling stops the process."""
    pool = Pool(1, background=True)
    try:
        running = pool.submit(tasks.run, task)
        on_start(running.share)
        value = await asyncio.wrap_future(running.future)
    finally:
        await asyncio.to_thread(pool.close)
    if isinstance(value, SigncamError):
        raise value
    return value


@dataclass
class Job:
    """`files` holds its workspace, which lasts as long as there is a `download` to fetch from it."""

    kind: str
    title: str
    task: Any
    files: ExitStack = field(default_factory=ExitStack)
    download: Path | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    share: Callable[[], float] | None = None
    outcome: tasks.Outcome | None = None
    error: str | None = None

    @property
    def ended(self) -> bool:
        return bool(self.outcome or self.error)

    def to_record(self) -> dict[str, Any]:
        state = {"progress": self.share and self.share(), "outcome": self.outcome, "error": self.error}
        return {"id": self.id, "kind": self.kind, "title": self.title, **state}


class Jobs:
    """Jobs of one kind take turns. Each stays listed until it is dismissed."""

    def __init__(self, store: SessionStore) -> None:
        self._store = store
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self.all: dict[str, Job] = {}

    async def start(self, job: Job) -> None:
        for old in [old for old in self.all.values() if old.ended][: max(len(self.all) + 1 - MAX_JOBS, 0)]:
            await self.dismiss(old.id)
        if len(self.all) >= MAX_JOBS:
            await asyncio.to_thread(job.files.close)
            raise SigncamError(f"At most {MAX_JOBS} jobs can wait at once.")
        self.all[job.id] = job
        self._tasks[job.id] = asyncio.create_task(self._run(job))

    async def dismiss(self, job_id: str) -> None:
        """Stop a job if it is running, and forget it."""
        if job := self.all.pop(job_id, None):
            task = self._tasks.pop(job_id)
            task.cancel()
            await asyncio.wait([task])
            await asyncio.to_thread(job.files.close)
            await asyncio.to_thread(self._store.sweep)

    async def close(self) -> None:
        for job_id in reversed(list(self.all)):
            await self.dismiss(job_id)

    async def _run(self, job: Job) -> None:
        async with self._turns[job.kind]:
            try:
                job.outcome = await in_background(job.task, lambda share: setattr(job, "share", share))
            except (SigncamError, OSError) as error:
                job.error = str(error)
        if job.error or not job.download:
            await asyncio.to_thread(job.files.close)
