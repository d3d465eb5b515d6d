"""The list of sessions, their names, and the trash."""

from asyncio import to_thread
from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Handler

from signcam.core.errors import SigncamError
from signcam.sessions.store import SessionStore
from signcam.stream.server.messages import json_object
from signcam.stream.server.replies import file_reply


class LibraryRoutes:
    def __init__(self, store: SessionStore) -> None:
        self._store = store

    def add_to(self, app: web.Application) -> None:
        app.add_routes(
            [
                web.get("/api/sessions", self.sessions),
                web.patch("/api/sessions/{id}", self.rename),
                web.delete("/api/sessions/{id}", _mover(self._store.delete)),
                web.get("/api/sessions/{id}/thumbnail.jpg", self.thumbnail),
                web.get("/api/trash", self.trash),
                web.post("/api/trash/{id}/restore", _mover(self._store.restore)),
                web.delete("/api/trash/{id}", _mover(self._store.erase)),
            ]
        )

    async def sessions(self, request: web.Request) -> web.Response:
        return web.json_response(await to_thread(self._store.list))

    async def trash(self, request: web.Request) -> web.Response:
        return web.json_response(await to_thread(self._store.trash))

    async def rename(self, request: web.Request) -> web.Response:
        body = await json_object(request)
        names = {key: body[key] for key in ("title", "signer") if key in body}
        if not all(isinstance(name, str) for name in names.values()):
            raise SigncamError("A title and a signer must be text.")
        await to_thread(lambda: self._store.open(request.match_info["id"]).rename(**names))
        return web.json_response({})

    async def thumbnail(self, request: web.Request) -> web.FileResponse:
        return await to_thread(lambda: file_reply(self._store.finished(request.match_info["id"]).thumbnail()))


def _mover(move: Callable[[str], None]) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        await to_thread(move, request.match_info["id"])
        return web.json_response({})

    return handle
