"""What the labeller asks of the server. File work runs in threads, off the event loop."""

from asyncio import to_thread
from collections.abc import Callable
from typing import Any

from aiohttp import web

from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.models import Models
from signcam.sessions.session import Session
from signcam.stream.offline.export.spans import SPAN_SUFFIXES
from signcam.stream.server.job_routes import JobRoutes
from signcam.stream.server.labeller_routes import LabellerRoutes
from signcam.stream.server.library_routes import LibraryRoutes
from signcam.stream.server.open_sessions import OpenSessions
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
    JobRoutes(models, use_model).add_to(app)


class SessionRoutes:
    def __init__(self, sessions: OpenSessions) -> None:
        self._open, self._store = sessions, sessions.models.store

    async def session(self, request: web.Request) -> web.Response:
        session = await self._open.named_in(request)
        details, found = await to_thread(session.details), await self._open.suggestions(session)
        own = (span for span in found.spans if (span.tier, span.person) == (FINGERSPELLING, details.person))
        spans = [(span.start, span.end, span.confidence) for span in own]
        return web.json_response({"id": session.id, **details.to_record(), "suggestions": spans})

    async def video(self, request: web.Request) -> web.FileResponse:
        return await self._with(request, lambda s: file_reply(s.video_path, attachment(s, ".mp4")))

    async def export(self, request: web.Request) -> web.Response:
        suffix = f".{request.match_info['suffix']}"
        if suffix not in SPAN_SUFFIXES:
            raise SigncamError("Spans export as eaf, vtt or csv.")
        session = await self._open.named_in(request)
        body, headers = await self._open.spans_file(session, suffix), await to_thread(attachment, session, suffix)
        return web.Response(body=body, content_type="application/octet-stream", headers=headers)

    async def _with(self, request: web.Request, work: Callable[[Session], Any], finished: bool = True) -> Any:
        session = await to_thread(self._store.finished if finished else self._store.open, request.match_info["id"])
        return await to_thread(work, session)
