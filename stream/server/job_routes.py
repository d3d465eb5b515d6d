"""Routes that start long work (importing, exporting, training), and the switch of the live model."""

import asyncio
import logging
import os
import shutil
import tempfile
from asyncio import to_thread
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PureWindowsPath
from typing import Any

from aiohttp import BodyPartReader, web

from signcam.core.errors import SigncamError
from signcam.core.text import MAX_NAME, clean_name
from signcam.segmenters.model import Model
from signcam.sessions.formats.text import MAX_FILE_BYTES
from signcam.sessions.models import Models
from signcam.sessions.understanding import Choices
from signcam.stream.live.supervision import Supervisor
from signcam.stream.offline.export.files import SUFFIXES
from signcam.stream.offline.importing import Import
from signcam.stream.server import tasks
from signcam.stream.server.jobs import Job, Jobs, in_background
from signcam.stream.server.messages import json_object
from signcam.stream.server.replies import attachment, file_reply, refusal

MAX_UPLOAD_BYTES = 16 << 30
SPARE_DISK_BYTES = 64 << 20  # an upload never takes the room that a recording or a label needs
WATCH_SECONDS = 1.0
FLAGS = "glosses", "complete", "force"

log = logging.getLogger(__name__)


class JobRoutes:
    def __init__(self, models: Models, use_model: Callable[[Model], None]) -> None:
        self._models, self._store, self._use_model = models, models.store, use_model
        self._jobs = Jobs(models.store)
        self._model = models.path
        self._switching = asyncio.Lock()

    def add_to(self, app: web.Application) -> None:
        app.cleanup_ctx.append(self._running)
        app.add_routes(
            [
                web.get("/api/jobs", self.jobs),
                web.delete("/api/jobs/{id}", self.dismiss),
                web.get("/api/jobs/{id}/file", self.download),
                web.post("/api/imports", self.import_),
                web.post("/api/exports", self.export),
                web.post("/api/training", self.train),
                web.post("/api/model/adopt", self.adopt),
                web.post("/api/model/restore", self.restore),
            ]
        )

    async def jobs(self, request: web.Request) -> web.Response:
        """Every job, and the name of the model in use, unless it is the shipped one."""
        records = [job.to_record() for job in self._jobs.all.values()]
        await self._follow_model()
        return web.json_response({"jobs": records, "model": self._model and self._model.name})

    async def dismiss(self, request: web.Request) -> web.Response:
        await self._jobs.dismiss(request.match_info["id"])
        return await self.jobs(request)

    async def download(self, request: web.Request) -> web.FileResponse:
        job = self._jobs.all.get(request.match_info["id"])
        if not (job and job.download and job.outcome):
            raise refusal(web.HTTPNotFound, "That export is gone, or not ready yet.")
        headers = await to_thread(attachment, self._store.open(job.task.session), job.download.suffix)
        return file_reply(job.download, headers)

    async def export(self, request: web.Request) -> web.Response:
        body = await json_object(request)
        session, suffix = await to_thread(self._store.finished, str(body.get("session"))), f".{body.get('format')}"
        if suffix not in SUFFIXES:
            raise SigncamError(f"The format must be one of {', '.join(each[1:] for each in SUFFIXES)}.")
        title, files = (await to_thread(session.details)).title, ExitStack()
        target = await to_thread(files.enter_context, self._export_folder()) / f"export{suffix}"
        return await self._start(
            Job("export", title + suffix, tasks.Exporting(self._models, session.id, target), files, target)
        )

    async def train(self, request: web.Request) -> web.Response:
        for job in [job for job in self._jobs.all.values() if job.kind == "train"]:
            if not job.ended:
                return web.json_response(job.to_record())
            await self._jobs.dismiss(job.id)
        return await self._start(Job("train", "Training", tasks.Training(self._models)))

    async def adopt(self, request: web.Request) -> web.Response:
        await to_thread(self._models.adopt, str((await json_object(request)).get("model")))
        return await self.jobs(request)

    async def restore(self, request: web.Request) -> web.Response:
        await to_thread(self._models.restore)
        return await self.jobs(request)

    async def import_(self, request: web.Request) -> web.Response:
        """A form with a `video` and perhaps `labels`. Without a video, it only checks the labels and lists tiers."""
        if request.content_type != "multipart/form-data":
            raise SigncamError("Send the video as a form, in a field called video.")
        if (request.content_length or 0) > MAX_UPLOAD_BYTES + MAX_FILE_BYTES:
            raise _too_large(MAX_UPLOAD_BYTES)
        files = ExitStack()
        try:
            form = await _receive(request, await to_thread(files.enter_context, self._store.workspace()))
            choices = Choices(tuple(form.pop("tier", ())), **{name: form.pop(name, False) for name in FLAGS})
            if "video" in form:
                task = tasks.Importing(self._models, Import(choices=choices, **form))
                job, files = Job("import", form["upload_name"], task, files), ExitStack()
                return await self._start(job)
            if "labels" not in form:
                raise SigncamError("The form has no video.")
            return web.json_response(
                await in_background(tasks.Previewing(form["labels"], choices, form.get("upload_name", "")))
            )
        except OSError as error:
            raise SigncamError(f"The upload could not be stored ({error.strerror or error}).") from None
        finally:
            await to_thread(files.close)

    @contextmanager
    def _export_folder(self) -> Iterator[Path]:
        """On the sessions' disk, unless that is full."""
        if shutil.disk_usage(self._store.root).free > SPARE_DISK_BYTES and os.access(self._store.root, os.W_OK):
            with self._store.workspace() as folder:
                yield folder
        else:
            with tempfile.TemporaryDirectory(prefix="signcam-") as elsewhere:
                yield Path(elsewhere)

    async def _start(self, job: Job) -> web.Response:
        await self._jobs.start(job)
        return web.json_response(job.to_record(), status=202)

    async def _running(self, app: web.Application) -> AsyncIterator[None]:
        async def watch() -> None:  # `signcam train` in a terminal switches the live model too
            while True:
                await asyncio.sleep(WATCH_SECONDS)
                await self._follow_model()

        watcher = asyncio.create_task(Supervisor("Following the model in use").run(watch))
        yield
        watcher.cancel()
        await self._jobs.close()

    async def _follow_model(self) -> None:
        async with self._switching:
            try:
                for job in self._jobs.all.values():
                    if job.outcome and job.outcome.pop("in_use", None):
                        self._models.override = None  # its process has adopted a model
                if (path := await to_thread(lambda: self._models.path)) != self._model:
                    self._model = path
                    self._use_model(await to_thread(self._models.load))
            except (SigncamError, OSError) as error:
                log.warning("The live model stays as it is: %s", error)


async def _receive(request: web.Request, folder: Path) -> dict[str, Any]:
    """The form's fields, with its files saved in `folder`. The sender's names never choose where."""
    form: dict[str, Any] = {}
    try:
        async for part in await request.multipart():
            if not isinstance(part, BodyPartReader):
                continue
            name = clean_name(PureWindowsPath(part.filename or "").name[-MAX_NAME:]).lstrip(". ") or "unnamed"
            if part.name == "video":
                form["upload_name"] = name
                form["video"] = await _save(part, folder / ".video", MAX_UPLOAD_BYTES)
            elif part.name == "labels":
                form["labels"] = await _save(part, folder / name[-60:], MAX_FILE_BYTES)
            elif part.name == "tier":
                form["tier"] = [*form.get("tier", ()), await part.text()]
            elif part.name in ("title", "signer", "hand", "upload_name"):
                form[part.name] = await part.text()
            elif part.name in FLAGS:
                form[part.name] = await part.text() == "true"
    except SigncamError:
        raise
    except ValueError:
        raise SigncamError("The upload is not a whole form.") from None
    return form


async def _save(part: BodyPartReader, path: Path, limit: int) -> Path:
    def append(chunk: bytes) -> None:
        if shutil.disk_usage(path.parent).free < SPARE_DISK_BYTES + len(chunk):
            raise SigncamError("There is not enough free disk space for this upload.")
        file.write(chunk)

    with await to_thread(path.open, "wb") as file:
        while chunk := await part.read_chunk(1 << 20):
            if file.tell() + len(chunk) > limit:
                raise _too_large(limit)
            await to_thread(append, chunk)
    return path


def _too_large(limit: int) -> SigncamError:
    return SigncamError(f"An upload may have at most {limit >> 20:,} MB; `signcam import` takes video of any size.")
