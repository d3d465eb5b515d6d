"""Routes that watch long work, start training, and choose the model."""

import asyncio
from asyncio import to_thread
from collections.abc import AsyncIterator, Callable

from aiohttp import web

from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.sessions.models import Models
from signcam.stream.live.supervision import Supervisor
from signcam.stream.server import tasks
from signcam.stream.server.export_routes import ExportRoutes
from signcam.stream.server.import_routes import ImportRoutes
from signcam.stream.server.jobs import Job, Jobs
from signcam.stream.server.live_model import LiveModel
from signcam.stream.server.messages import field, json_object


class TrainingJob(Job):
    def settle(self, result: tasks.Outcome | SigncamError) -> None:
        if isinstance(result, dict) and result["in_use"]:
            self.task.models.override = None  # as it has in the process that adopted the model


class JobRoutes:
    def __init__(self, models: Models, use_model: Callable[[Model], None]) -> None:
        self._models, self._jobs, self._live = models, Jobs(models.store), LiveModel(models, use_model)

    def add_to(self, app: web.Application) -> None:
        app.cleanup_ctx.append(self._running)
        app.add_routes(
            [
                web.get("/api/jobs", self.jobs),
                web.delete("/api/jobs/{id}", self.dismiss),
                web.post("/api/training", self.train),
                web.get("/api/models", self.models),
                web.post("/api/model/adopt", self.adopt),
                web.post("/api/model/restore", self.restore),
            ]
        )
        ImportRoutes(self._models, self._jobs).add_to(app)
        ExportRoutes(self._models, self._jobs).add_to(app)

    async def jobs(self, request: web.Request) -> web.Response:
        """Every job, and the name of the model in use, unless it is the shipped one."""
        records = [job.to_record() for job in self._jobs.all.values()]
        await self._live.follow()
        return web.json_response({"jobs": records, "model": self._live.path and self._live.path.name})

    async def dismiss(self, request: web.Request) -> web.Response:
        await self._jobs.dismiss(request.match_info["id"])
        return await self.jobs(request)

    async def train(self, request: web.Request) -> web.Response:
        earlier = [job for job in self._jobs.all.values() if job.kind == "train"]
        if running := [job for job in earlier if not job.ended]:
            return web.json_response(running[0].to_record())
        await self._jobs.start(job := TrainingJob("train", "Training", tasks.Training(self._models)))
        for old in earlier:
            await self._jobs.dismiss(old.id)
        return web.json_response(job.to_record(), status=202)

    async def models(self, request: web.Request) -> web.Response:
        return web.json_response(await to_thread(self._live.describe))

    async def adopt(self, request: web.Request) -> web.Response:
        await to_thread(self._live.adopt, field(await json_object(request), "model", str))
        return await self.jobs(request)

    async def restore(self, request: web.Request) -> web.Response:
        """With `leaving`, only if that model is in use, so asking twice goes back once."""
        body = await json_object(request) if request.can_read_body else {}
        await to_thread(self._models.restore, field(body, "leaving", str, "") or None)
        return await self.jobs(request)

    async def _running(self, app: web.Application) -> AsyncIterator[None]:
        watcher = asyncio.create_task(Supervisor("Following the model in use").run(self._live.watch))
        yield
        watcher.cancel()
        await self._jobs.close()
