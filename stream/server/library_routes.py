"""The list of sessions, what a user says of each, and the trash."""

import asyncio
from asyncio import to_thread
from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Handler

from signcam.core.errors import SigncamError
from signcam.sessions.store import SessionStore
from signcam.stream.server import tasks
from signcam.stream.server.jobs import LIGHT_BYTES, in_background, size_of
from signcam.stream.server.library import Library
from signcam.stream.server.messages import field, json_object


class LibraryRoutes:
    def __init__(self, store: SessionStore) -> None:
        self._store = store
        self._decoding = asyncio.Lock()  # a page asks for a screenful of thumbnails at once

    def add_to(self, app: web.Application) -> None:
        sessions, trash = Library(self._store), Library(self._store, trash=True)
        app.on_cleanup.extend([lambda _: sessions.close(), lambda _: trash.close()])
        app.add_routes(
            [
                web.get("/api/sessions", _lister(sessions)),
                web.patch("/api/sessions/{id}", self.change),
                web.delete("/api/sessions/{id}", _mover(self._store.delete)),
                web.get("/api/sessions/{id}/thumbnail.jpg", self.thumbnail),
                web.get("/api/sessions/{id}/words", self.words),
                web.get("/api/trash", _lister(trash)),
                web.post("/api/trash/{id}/restore", _mover(self._store.restore)),
                web.delete("/api/trash/{id}", _mover(self._store.erase)),
            ]
        )

    async def change(self, request: web.Request) -> web.Response:
        body, session = await json_object(request), await to_thread(self._store.open, request.match_info["id"])
        said = {key: field(body, key, str) for key in ("title", "signer", "hand", "words") if key in body}
        if said.get("hand", "auto") not in ("auto", "left", "right"):
            raise SigncamError('"hand" must be auto, left or right.')
        task = tasks.Changing(self._store, session.id, **said)
        size = len(task.words or "") + (await to_thread(size_of, session.labels_path) if task.hand else 0)
        await (to_thread(task.run, lambda _: None) if size < LIGHT_BYTES else in_background(task))
        return web.json_response({})

    async def words(self, request: web.Request) -> web.Response:
        words = await to_thread(lambda: self._store.open(request.match_info["id"]).words())
        return web.json_response({"words": words})

    async def thumbnail(self, request: web.Request) -> web.Response:
        session = await to_thread(self._store.open, request.match_info["id"])
        async with self._decoding:
            return web.Response(body=await to_thread(session.thumbnail), content_type="image/jpeg")


def _lister(library: Library) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        return web.json_response(await library.rows(wait="quick" not in request.query))

    return handle


def _mover(move: Callable[[str], None]) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        await to_thread(move, request.match_info["id"])
        return web.json_response({})

    return handle
