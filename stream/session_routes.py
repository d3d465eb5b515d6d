"""The HTTP side of sessions."""

import asyncio
from collections.abc import Callable

from aiohttp import web

from signcam.segmenters.model import Model
from signcam.sessions.store import SessionStore


def add_session_routes(app: web.Application, store: SessionStore, use_model: Callable[[Model], None]) -> None:
    async def sessions(request: web.Request) -> web.Response:
        return web.json_response(await asyncio.to_thread(store.list))

    app.router.add_get("/api/sessions", sessions)
