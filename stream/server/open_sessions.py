"""The timelines and suggestions of the sessions that pages have open."""

import asyncio
from asyncio import to_thread
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from aiohttp import web

from signcam.sessions.models import Models
from signcam.sessions.session import Session
from signcam.sessions.suggestions import Suggestions, cache_path, cached_suggestions
from signcam.sessions.timeline import Timeline, stamp_of
from signcam.stream.server import tasks
from signcam.stream.server.jobs import LIGHT_BYTES, in_background, size_of

KEPT = 4


class OpenSessions:
    """Whatever could hold Python's lock for long runs in another process, or it would cost the live video frames."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self.shares: dict[str, Callable[[], float]] = {}  # of the suggestions that are being worked out, by version
        self._work: dict[str, asyncio.Task[Suggestions]] = {}  # by session; a task's name is its version

    async def named_in(self, request: web.Request) -> Session:
        return await to_thread(self.models.store.finished, request.match_info["id"])

    async def timeline(self, session: Session) -> Timeline:
        return await to_thread(lambda: _timeline(session.folder, stamp_of(session.results_path)))

    async def suggestions(self, session: Session) -> Suggestions:
        """From the model in use. Requests that come together share the work."""
        while (found := (await self.suggestions_within(session, None))[1]) is None:
            continue
        return found

    async def suggestions_within(self, session: Session, wait_s: float | None) -> tuple[str, Suggestions | None]:
        """Their version, which changes with the model, a hand or the words; and the suggestions, if they are ready."""
        task = self._task(session, await self._version(session))
        await asyncio.wait([task], timeout=wait_s)
        if task.done() and (task.cancelled() or task.exception()) and self._work.get(session.id) is task:
            del self._work[session.id]
        return task.get_name(), task.result() if task.done() and not task.cancelled() else None

    async def close(self) -> None:
        for task in self._work.values():
            task.cancel()
        await asyncio.gather(*self._work.values(), return_exceptions=True)

    async def _version(self, session: Session) -> str:
        return await to_thread(lambda: cache_path(session, self.models.load()).stem)

    def _task(self, session: Session, version: str) -> asyncio.Task[Suggestions]:
        """Work on an earlier version is stopped."""
        task = self._work.pop(session.id, None)
        if task is None or task.get_name() != version:
            if task:
                task.cancel()
            task = asyncio.create_task(self._suggest(session, version), name=version)
        self._work[session.id] = task
        for old in [old for old, each in self._work.items() if each.done()][:-KEPT]:
            del self._work[old]
        return task

    async def _suggest(self, session: Session, version: str) -> Suggestions:
        found = await to_thread(lambda: cached_suggestions(session, self.models.load()))
        found = found or await self._derive(session, version)
        if await self._version(session) != version:  # they may be of either
            raise asyncio.CancelledError
        return found

    async def _derive(self, session: Session, version: str) -> Suggestions:
        task = tasks.Suggesting(self.models, session.id)
        if await to_thread(size_of, session.results_path) < LIGHT_BYTES:
            return await to_thread(task.run, lambda _: None)
        try:
            return await in_background(task, lambda share: self.shares.update({version: share}))
        finally:
            self.shares.pop(version, None)


@lru_cache(KEPT)
def _timeline(folder: Path, version: object) -> Timeline:
    return Session(folder).timeline()
