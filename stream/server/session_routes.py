"""Gathers the routes for stored sessions, and serves one session's details, video and spans."""

from asyncio import to_thread
from collections.abc import Callable

from aiohttp import web

from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.models import Models
from signcam.stream.offline.export.spans import SPAN_SUFFIXES
from signcam.stream.server import tasks
from signcam.stream.server.job_routes import JobRoutes
from signcam.stream.server.jobs import LIGHT_BYTES, in_background, size_of
from signcam.stream.server.labeller_routes import LabellerRoutes
from signcam.stream.server.library_routes import LibraryRoutes
from signcam.stream.server.open_sessions import OpenSessions
from signcam.stream.server.picture_routes import PictureRoutes
from signcam.stream.server.replies import attachment, file_reply


def add_session_routes(app: web.Application, models: Models, use_model: Callable[[Model], None]) -> None:
    sessions = OpenSessions(models)
    routes = SessionRoutes(sessions)
    app.on_cleanup.append(lambda _: sessions.close())
    app.add_routes(
        [
            web.get("/api/sessions/{id}", routes.session),
            web.get("/api/sessions/{id}/video.mp4", routes.video),
            web.get("/api/sessions/{id}/export.{suffix}", routes.export),
        ]
    )
    LibraryRoutes(models.store).add_to(app)
    LabellerRoutes(sessions).add_to(app)
    PictureRoutes(sessions).add_to(app)
    JobRoutes(models, use_model).add_to(app)


class SessionRoutes:
    def __init__(self, sessions: OpenSessions) -> None:
        self._open = sessions

    async def session(self, request: web.Request) -> web.Response:
        session = await self._open.named_in(request)
        details, found = await to_thread(session.details), await self._open.suggestions(session)
        own = (span for span in found.spans if (span.tier, span.person) == (FINGERSPELLING, details.person))
        spans = [(span.start, span.end, span.confidence) for span in own]
        return web.json_response({"id": session.id, **details.to_record(), "suggestions": spans})

    async def video(self, request: web.Request) -> web.FileResponse:
        session = await self._open.named_in(request)
        return await to_thread(lambda: file_reply(session.video_path, attachment(session.file_name(".mp4"))))

    async def export(self, request: web.Request) -> web.Response:
        suffix = f".{request.match_info['suffix']}"
        if suffix not in SPAN_SUFFIXES:
            raise SigncamError("Spans export as eaf, vtt or csv.")
        session = await self._open.named_in(request)
        suggested = {"true": True, "false": False}.get(request.query.get("suggested", ""))
        task = tasks.ExportingSpans(self._open.models, session.id, suffix, suggested)
        if await to_thread(size_of, session.labels_path, session.elan_path) < LIGHT_BYTES:
            await self._open.suggestions(session)  # the only part that may be heavy
            body = await to_thread(task.run, lambda _: None)
        else:
            body = await in_background(task)
        headers = attachment(await to_thread(session.file_name, suffix))
        return web.Response(body=body, content_type="application/octet-stream", headers=headers)
