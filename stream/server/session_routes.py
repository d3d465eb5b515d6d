"""Gathers the routes for stored sessions, and serves one session's details, video and spans."""

from asyncio import to_thread
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from aiohttp import web

from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.models import Models
from signcam.stream.offline.export.spans import SPAN_SUFFIXES, spans_file
from signcam.stream.server import tasks
from signcam.stream.server.export_routes import export_folder
from signcam.stream.server.job_routes import JobRoutes
from signcam.stream.server.jobs import LIGHT_BYTES, in_background, size_of
from signcam.stream.server.labeller_routes import LabellerRoutes
from signcam.stream.server.library_routes import LibraryRoutes
from signcam.stream.server.open_sessions import OpenSessions
from signcam.stream.server.picture_routes import PictureRoutes
from signcam.stream.server.replies import attachment, file_reply

PIECE_BYTES = 1 << 18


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

    async def export(self, request: web.Request) -> web.StreamResponse:
        suffix, models = f".{request.match_info['suffix']}", self._open.models
        if suffix not in SPAN_SUFFIXES:
            raise SigncamError("Spans export as eaf, vtt or csv.")
        session = await self._open.named_in(request)
        suggested = {"true": True, "false": False}.get(request.query.get("suggested", ""))
        headers = attachment(await to_thread(session.file_name, suffix)) | {"Content-Type": "application/octet-stream"}
        if await to_thread(size_of, session.labels_path, session.elan_path) < LIGHT_BYTES:
            await self._open.suggestions(session)  # the only part that may be heavy
            body = await to_thread(lambda: spans_file(session, models.load(), suffix, suggested))
            return web.Response(body=body, headers=headers)
        files = ExitStack()
        try:
            target = await to_thread(export_folder, models.store, [session.id], files) / f"export{suffix}"
            await in_background(tasks.Exporting(models, (session.id,), suffix[1:], target, suggested, FINGERSPELLING))
            return await _send(request, target, headers)
        finally:
            await to_thread(files.close)


async def _send(request: web.Request, path: Path, headers: dict[str, str]) -> web.StreamResponse:
    """Now, so that the file can go afterwards, and in pieces, so that no frame waits for it."""
    response = web.StreamResponse(headers=headers | {"Content-Length": str(await to_thread(size_of, path))})
    await response.prepare(request)
    with await to_thread(path.open, "rb") as file:
        while request.method != "HEAD" and (piece := await to_thread(file.read, PIECE_BYTES)):
            await response.write(piece)
    return response
