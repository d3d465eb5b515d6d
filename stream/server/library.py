"""The list of sessions, kept so that a thousand of them cost little to list again."""

import asyncio
import shutil
from asyncio import to_thread
from pathlib import Path
from typing import Any

from signcam.core.errors import SigncamError
from signcam.sessions.session import Session
from signcam.sessions.store import SessionStore, newest_first
from signcam.stream.server import tasks
from signcam.stream.server.jobs import LIGHT_BYTES
from signcam.stream.server.worker import Worker

BATCH = 250

Row = dict[str, Any]
Stamp = tuple[tuple[int, ...], ...]


class Library:
    """Lists the sessions, or the trash. Only a few labels are counted here at a time, and the rest by a worker.

    The worker also recovers what was cut short. Until it is done with a session, that row is `counting`.
    """

    def __init__(self, store: SessionStore, trash: bool = False) -> None:
        self._store, self._trash = store, trash
        self._rows: dict[Path, tuple[Stamp, Row]] = {}
        self._turn, self._worker = asyncio.Lock(), Worker()
        self._counting: asyncio.Task[None] | None = None

    async def rows(self, wait: bool) -> list[Row]:
        async with self._turn:
            self._rows = await to_thread(self._scan)
        if self._uncounted() and (self._counting is None or self._counting.done()):
            self._counting = asyncio.create_task(self._count())
        if wait and self._counting:
            await asyncio.shield(self._counting)
        return newest_first(row for _, row in self._rows.values())

    async def close(self) -> None:
        if self._counting:
            self._counting.cancel()
            await asyncio.wait([self._counting])
        await self._worker.close()

    def _scan(self) -> dict[Path, tuple[Stamp, Row]]:
        rows, room, sessions = {}, LIGHT_BYTES, self._store.sessions(self._trash)
        free_bytes = shutil.disk_usage(self._store.root).free if sessions else 0
        for session in reversed(sessions):
            stamp, known = _stamp(session, free_bytes), self._rows.get(session.folder)
            if known and known[0] == stamp and not known[1]["recording"]:
                rows[session.folder] = known
                continue
            fits = (size := stamp[0][0]) <= room
            row, room = session.summary(counted=fits), room - size * fits
            unfinished = not (row["complete"] or self._trash)
            row["recording"] = unfinished and self._store.is_recording(session)
            if (unfinished or not fits) and not (row["recording"] or row["problem"]):
                row["counting"] = True
            rows[session.folder] = stamp, row
        return rows

    def _uncounted(self) -> dict[Path, Stamp]:
        return {folder: stamp for folder, (stamp, row) in self._rows.items() if row.get("counting")}

    async def _count(self) -> None:
        while stamps := dict(list(self._uncounted().items())[:BATCH]):
            try:
                rows = await self._worker.run(tasks.Summarising(self._store, tuple(stamps)))
            except (SigncamError, OSError) as error:
                rows = [Session(folder).summary(counted=False) | {"problem": str(error)} for folder in stamps]
            async with self._turn:
                for (folder, stamp), row in zip(stamps.items(), rows, strict=True):
                    if folder in self._rows:
                        self._rows[folder] = stamp, row


def _stamp(session: Session, free_bytes: int) -> Stamp:
    """Begins with the size of the labels, and ends with whether there would be room to recover the video."""
    stamps = []
    for path in (session.labels_path, session.details_path, session.video_path):
        try:
            status = path.stat()
            stamps.append((status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns))
        except OSError:
            stamps.append((0, 0, 0, 0))
    return *stamps, (free_bytes > 2 * stamps[-1][0],)
