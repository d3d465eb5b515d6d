"""Long work for the pages, in low-priority child processes so that live video keeps its rate."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from signcam.core.errors import SigncamError
from signcam.sessions.store import SessionStore

MAX_JOBS = 200
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


@dataclass
class Job:
    """`files` holds its workspace, which lasts as long as there is a `download` to fetch from it."""

    kind: str
    title: str
    request: dict[str, Any] = field(default_factory=dict)
    files: ExitStack = field(default_factory=ExitStack)
    download: Path | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    state: dict[str, Any] = field(default_factory=lambda: {"progress": None, "outcome": None, "error": None})

    @property
    def ended(self) -> bool:
        return bool(self.state["outcome"] or self.state["error"])

    def to_record(self) -> dict[str, Any]:
        return {"id": self.id, "kind": self.kind, "title": self.title, **self.state}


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
            job.state["progress"] = 0
            try:
                await self._supervise(job)
            finally:
                if not job.ended:
                    job.state["error"] = "The work stopped unexpectedly; the terminal that runs signcam may say why."
        if job.state["error"] or not job.download:
            await asyncio.to_thread(job.files.close)

    async def _supervise(self, job: Job) -> None:
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "signcam.stream.server.job_process"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD,
            limit=16 << 20,
            creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
            process_group=None if sys.platform == "win32" else 0,  # Ctrl+C is for the server, which stops the child
        )
        assert child.stdin and child.stdout
        try:
            request = {"kind": job.kind, "root": self._store.root, **job.request}
            child.stdin.write(json.dumps(request, default=str).encode() + b"\n")
            async for line in child.stdout:
                job.state |= json.loads(line)
            await child.wait()
        finally:
            with suppress(ProcessLookupError):
                child.kill()
            await child.communicate()
