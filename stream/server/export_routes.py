"""Routes that make a file of one session or of many, and hand it over."""

import os
import shutil
import tempfile
from asyncio import to_thread
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from pathlib import Path

from aiohttp import web

from signcam.core.errors import SigncamError
from signcam.core.text import counted
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.models import Models
from signcam.sessions.session import Session
from signcam.sessions.store import SessionStore, StillRecording
from signcam.stream.server import tasks
from signcam.stream.server.jobs import Job, Jobs, size_of
from signcam.stream.server.messages import field, json_object
from signcam.stream.server.replies import attachment, file_reply, refusal
from signcam.stream.server.uploads import SPARE_DISK_BYTES

# What follows the title in a download's name. Only the clean video is plain `.mp4`.
ENDINGS = {
    **{suffix: f".{suffix}" for suffix in ("eaf", "csv", "vtt", "pose", "parquet")},
    "table": " (table).csv",
    "txt": " (head boxes).txt",
    "mp4": " (overlays).mp4",
    "clips": " (clips).zip",
}
COPIES = 3  # of an export, at worst, while it is written and zipped


@dataclass
class ExportJob(Job):
    """Its title is the name of its download. `files` holds the folder that this is in."""

    files: ExitStack = dataclass_field(default_factory=ExitStack)

    def settle(self, result: tasks.Outcome | SigncamError) -> None:
        if isinstance(result, SigncamError):
            self.clear()

    def clear(self) -> None:
        self.files.close()


class ExportRoutes:
    def __init__(self, models: Models, jobs: Jobs) -> None:
        self._models, self._store, self._jobs = models, models.store, jobs

    def add_to(self, app: web.Application) -> None:
        app.add_routes([web.post("/api/exports", self.export), web.get("/api/jobs/{id}/file", self.download)])

    async def export(self, request: web.Request) -> web.Response:
        body = await json_object(request)
        ids, kind = body.get("sessions", [body.get("session")]), field(body, "format", str)
        if not (isinstance(ids, list) and ids and all(isinstance(each, str) for each in ids)):
            raise SigncamError('Name a "session", or a list of "sessions".')
        if kind not in ENDINGS:
            raise SigncamError(f"The format must be one of {', '.join(ENDINGS)}.")
        suggested = None if body.get("suggested") is None else field(body, "suggested", bool)
        tier, ids = field(body, "tier", str, FINGERSPELLING), tuple(dict.fromkeys(ids))
        name, files = await to_thread(self._name, ids, kind), ExitStack()
        target = await to_thread(export_folder, self._store, ids, files) / f"export{Path(name).suffix}"
        job = ExportJob("export", name, tasks.Exporting(self._models, ids, kind, target, suggested, tier), files=files)
        await self._jobs.start(job)
        return web.json_response(job.to_record(), status=202)

    async def download(self, request: web.Request) -> web.FileResponse:
        job = self._jobs.all.get(request.match_info["id"])
        if not (isinstance(job, ExportJob) and job.outcome):
            raise refusal(web.HTTPNotFound, "That export is gone, or not ready yet.")
        return file_reply(job.task.target, attachment(job.title))

    def _name(self, ids: tuple[str, ...], kind: str) -> str:
        if len(ids) > 1:
            stem, _, suffix = ENDINGS[kind].rpartition(".")
            zipped = (stem or f" ({suffix})") + ".zip"
            return counted(len(ids), "session") + (ENDINGS[kind] if kind == "table" else zipped)
        if self._store.is_recording(session := self._store.open(ids[0])):
            raise StillRecording(f"Session {session.id} is still being recorded.")
        return session.file_name(ENDINGS[kind])


def export_folder(store: SessionStore, ids: Iterable[str], files: ExitStack) -> Path:
    """On the sessions' disk, unless the export might fill that and the disk for temporary files has more room."""
    sessions = [Session(store.root / Path(name).name) for name in ids]
    needed = SPARE_DISK_BYTES + COPIES * sum(size_of(each.video_path, each.results_path) for each in sessions)
    free, elsewhere = (shutil.disk_usage(folder).free for folder in (store.root, tempfile.gettempdir()))
    if free >= min(needed, elsewhere) and os.access(store.root, os.W_OK):
        return files.enter_context(store.workspace())
    return Path(files.enter_context(tempfile.TemporaryDirectory(prefix="signcam-")))
