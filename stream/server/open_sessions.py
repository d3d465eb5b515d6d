"""The timelines and suggestions of the sessions that pages have open."""

import asyncio
from asyncio import to_thread
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from aiohttp import web

from signcam.sessions.models import Models
from signcam.sessions.session import Session
from signcam.sessions.suggestions import Suggestions, cache_path, cached_suggestions
from signcam.sessions.timeline import Timeline, stamp_of
from signcam.stream.server import tasks
from signcam.stream.server.jobs import in_background

LIGHT_BYTES = 1_000_000  # work on less than this takes a moment, so is not worth a process
KEPT = 4


class OpenSessions:
    """Whatever could hold Python's lock for long runs in another process, or it would cost the live video frames."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self.shares: dict[str, Callable[[], float]] = {}  # of the sessions whose suggestions are being worked out
        self._suggestions: dict[object, asyncio.Task[Suggestions]] = {}

    async def named_in(self, request: web.Request) -> Session:
        return await to_thread(self.models.store.finished, request.match_info["id"])

    async def timeline(self, session: Session) -> Timeline:
        return await to_thread(lambda: _timeline(session.folder, stamp_of(session.results_path)))

    async def suggestions(self, session: Session) -> Suggestions:
        """From the model in use. Requests that come together share the work."""
        key = await to_thread(lambda: cache_path(session, self.models.load()))
        task = self._suggestions.pop(key, None)
        if task is None or (task.done() and (task.cancelled() or task.exception())):
            task = asyncio.create_task(self._suggest(session))
        self._suggestions[key] = task
        for old in [key for key, each in self._suggestions.items() if each.done()][:-KEPT]:
            del self._suggestions[old]
        return await asyncio.shield(task)

    async def spans_file(self, session: Session, suffix: str) -> bytes:
        await self.suggestions(session)
        return await _run(tasks.ExportingSpans(self.models, session.id, suffix), session.labels_path, session.elan_path)

    async def close(self) -> None:
        for task in self._suggestions.values():
            task.cancel()
        await asyncio.gather(*self._suggestions.values(), return_exceptions=True)

    async def _suggest(self, session: Session) -> Suggestions:
        if found := await to_thread(lambda: cached_suggestions(session, self.models.load())):
            return found
        try:
            task = tasks.Suggesting(self.models, session.id)
            return await _run(
                task, session.results_path, on_start=lambda share: self.shares.update({session.id: share})
            )
        finally:
            self.shares.pop(session.id, None)


async def _run(task: Any, *files: Path, **options: Any) -> Any:
    if await to_thread(lambda: sum(file.stat().st_size for file in files if file.exists())) < LIGHT_BYTES:
        return await to_thread(task.run, lambda _: None)
    return await in_background(task, **options)


@lru_cache(KEPT)
def _timeline(folder: Path, version: object) -> Timeline:
    return Session(folder).timeline()
