"""Routes that pair dropped files, say what labels mean, and import."""

import asyncio
from asyncio import to_thread
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from aiohttp import web

from signcam.core.errors import SigncamError
from signcam.core.text import clean_name
from signcam.sessions.formats.text import MAX_FILE_BYTES
from signcam.sessions.models import Models
from signcam.sessions.understanding import Question
from signcam.stream.offline.corpus_import import pair_up
from signcam.stream.offline.importing import Import
from signcam.stream.offline.jobs.work import Crashed
from signcam.stream.server import tasks
from signcam.stream.server.import_tasks import Importing, Previewing
from signcam.stream.server.jobs import Job, Jobs
from signcam.stream.server.messages import field, json_object
from signcam.stream.server.replies import refusal
from signcam.stream.server.uploads import MAX_VIDEO_BYTES, Order, Upload, too_large
from signcam.stream.server.worker import Worker

MAX_DROPPED = 20_000


class ImportJob(Job):
    """Its files stay while there is a question to answer, or a crash to try again after."""

    def __init__(self, models: Models, upload: Upload) -> None:
        order, self.upload = upload.order, upload
        labels = upload.folder / order.labels if order.labels else None
        said = order.choices, order.title, order.signer, order.hand
        job = Import(upload.video, labels, *said, upload_name=order.upload_name)
        task = Importing(models, job, order.words, order.once, upload.order_path)
        super().__init__("import", order.upload_name, task, error=SigncamError(order.error) if order.error else None)

    def to_record(self) -> dict[str, Any]:
        asks = "question" if isinstance(self.error, Question) else "retry" if isinstance(self.error, Crashed) else None
        return super().to_record() | {"asks": asks}

    def settle(self, result: tasks.Outcome | SigncamError) -> None:
        if not isinstance(result, SigncamError):
            self.clear()
        elif not isinstance(result, Question | Crashed):
            self.upload.keep(Order(self.title, error=result.sentence))

    def clear(self) -> None:
        self.upload.discard()

    def leave(self) -> None:
        self.upload.release()


class ImportRoutes:
    def __init__(self, models: Models, jobs: Jobs) -> None:
        self._models, self._jobs, self._reader = models, jobs, Worker()

    def add_to(self, app: web.Application) -> None:
        app.cleanup_ctx.append(self._resuming)
        app.add_routes(
            [
                web.post("/api/imports", self.import_),
                web.post("/api/imports/pairs", self.pairs),
                web.post("/api/imports/{id}", self.answer),
            ]
        )

    async def pairs(self, request: web.Request) -> web.Response:
        """Which of these `paths` are videos, each with its label file or null, and which are label files."""
        paths = (await json_object(request)).get("paths")
        if not (isinstance(paths, list) and len(paths) <= MAX_DROPPED and all(isinstance(p, str) for p in paths)):
            raise SigncamError(f"Drop at most {MAX_DROPPED:,} files at once.")
        videos, labels = await to_thread(pair_up, paths)
        return web.json_response({"videos": list(videos.items()), "labels": labels, "most_bytes": MAX_VIDEO_BYTES})

    async def import_(self, request: web.Request) -> web.Response:
        """A form with a `video` and perhaps `labels`. Without a video, it only says what the labels mean."""
        if request.content_type != "multipart/form-data":
            raise SigncamError("Send the video as a form, in a field called video.")
        if (request.content_length or 0) > MAX_VIDEO_BYTES + MAX_FILE_BYTES:
            raise too_large(MAX_VIDEO_BYTES)
        upload, job = await to_thread(Upload.new, self._models.store), None
        try:
            order = await upload.receive(request)
            if not await to_thread(upload.video.exists):
                return web.json_response(await self._understood(upload, order))
            clean_name(order.title), clean_name(order.signer)
            await to_thread(upload.keep, order)
            await self._jobs.start(job := ImportJob(self._models, upload))
            return web.json_response(job.to_record(), status=202)
        except OSError as error:
            raise SigncamError(f"The upload could not be stored ({error.strerror or error}).") from None
        finally:
            if job is None:
                await asyncio.shield(to_thread(upload.discard))

    async def answer(self, request: web.Request) -> web.Response:
        """Go on with an import that waits for the user: with its `labels`, whatever they seem to be for, or without."""
        with_labels = field(await json_object(request), "labels", bool)
        old = self._jobs.all.get(request.match_info["id"])
        if not (isinstance(old, ImportJob) and isinstance(old.error, Question | Crashed)):
            raise refusal(web.HTTPConflict, "That import is not waiting for an answer.")
        order = old.upload.order
        choices = replace(order.choices, force=order.choices.force or isinstance(old.error, Question))
        old.upload.order = replace(order, choices=choices, labels=order.labels if with_labels else "")
        job = ImportJob(self._models, old.upload)
        job.id = old.id
        self._jobs.add(job)
        await to_thread(job.upload.keep, job.upload.order)
        return web.json_response(job.to_record(), status=202)

    async def _understood(self, upload: Upload, order: Order) -> tasks.Outcome:
        if not order.labels:
            raise SigncamError("The form has no video.")
        return await self._reader.run(Previewing(upload.folder / order.labels, order.choices, order.upload_name))

    async def _resuming(self, app: web.Application) -> AsyncIterator[None]:
        for upload in await to_thread(Upload.left_in, self._models.store):
            if upload.order.error:
                with suppress(OSError):
                    await to_thread(upload.keep, upload.order)  # drops what had arrived of its files
            self._jobs.add(ImportJob(self._models, upload))
        yield
        await self._reader.close()
