"""What viewers can ask of the live stream. Whatever one of them changes, all of them see."""

import asyncio
from collections.abc import Mapping, Sized
from pathlib import Path
from typing import Any

from aiohttp import web

from signcam.core.errors import SigncamError
from signcam.core.text import clean_name
from signcam.sessions.formats.words import words_in
from signcam.stream.live.pipeline import Pipeline
from signcam.stream.server.messages import field, json_object
from signcam.stream.sources import BrowserSource, SourceMenu
from signcam.trackers.hands.effort import CHOICES


class LiveRoutes:
    def __init__(self, pipeline: Pipeline, menu: SourceMenu, sockets: Sized) -> None:
        self._pipeline, self._menu, self._sockets = pipeline, menu, sockets
        self._cast = pipeline.analysis.cast

    def install(self, app: web.Application) -> None:
        app.add_routes(
            [
                web.get("/api/health", self._health),
                web.get("/api/status", self._status),
                web.get("/api/sources", self._sources),
                web.post("/api/source", self._switch),
                web.post("/api/follow", self._follow),
                web.post("/api/person", self._person),
                web.post("/api/hand", self._hand),
                web.get("/api/words", self._words),
                web.post("/api/words", self._expect),
                web.delete("/api/transcript", self._clear_transcript),
                web.post("/api/recording", self._record),
                web.post("/api/recording/details", self._describe),
            ]
        )

    async def _health(self, request: web.Request) -> web.Response:
        status = {**self._pipeline.status(), "viewers": len(self._sockets), "tasks": len(asyncio.all_tasks())}
        return web.json_response(status, status=200 if self._pipeline.healthy else 503)

    async def _status(self, request: web.Request) -> web.Response:
        return web.json_response(self._pipeline.status())

    async def _sources(self, request: web.Request) -> web.Response:
        return web.json_response({"names": await asyncio.to_thread(self._menu.names), "browser": BrowserSource.name})

    async def _switch(self, request: web.Request) -> web.Response:
        await asyncio.shield(self._pipeline.switch(self._menu.get(field(await json_object(request), "name", str))))
        return await self._status(request)

    async def _follow(self, request: web.Request) -> web.Response:
        body = await json_object(request)
        if "person" in body:
            number = None if body["person"] is None else _number(body)
        else:
            x, y = field(body, "x", float), field(body, "y", float)
            if not (0 <= x <= 1 and 0 <= y <= 1):
                raise SigncamError("x and y are shares of the picture, from 0 to 1.")
            if (number := await self._pipeline.analysis.person_at(x, y)) is None:
                return web.json_response({"found": False})
        self._cast.choose(number)
        self._pipeline.use_cast()
        return web.json_response({"found": True})

    async def _person(self, request: web.Request) -> web.Response:
        body = await json_object(request)
        changes: dict[str, Any] = _names(body, "name")
        changes |= {"hand": _hand(body)} if "hand" in body else {}
        changes |= {"ignored": field(body, "ignored", bool)} if "ignored" in body else {}
        self._cast.describe(_number(body), **changes)
        self._pipeline.use_cast()
        return await self._status(request)

    async def _hand(self, request: web.Request) -> web.Response:
        self._cast.use_hand(_hand(await json_object(request)))
        self._pipeline.use_cast()
        return await self._status(request)

    async def _words(self, request: web.Request) -> web.Response:
        return web.json_response({"words": self._pipeline.words})

    async def _expect(self, request: web.Request) -> web.Response:
        text = field(await json_object(request), "text", str)
        words = await asyncio.to_thread(words_in, text, Path("The list"))
        if text.strip() and not words:
            raise SigncamError("The list holds no words; give one a line, or subtitles.")
        self._pipeline.expect(words)
        return await self._status(request)

    async def _clear_transcript(self, request: web.Request) -> web.Response:
        self._pipeline.transcript.clear()
        return await self._status(request)

    async def _record(self, request: web.Request) -> web.Response:
        body = await json_object(request)
        if not field(body, "on", bool):
            return web.json_response({"on": False, "id": await self._pipeline.recordings.stop()})
        self._pipeline.start_recording(**_names(body, "title", "signer"))
        return web.json_response({"on": True})

    async def _describe(self, request: web.Request) -> web.Response:
        self._pipeline.recordings.describe(**_names(await json_object(request), "title", "signer"))
        return await self._status(request)


def _names(body: Mapping[str, Any], *keys: str) -> dict[str, str]:
    return {key: clean_name(field(body, key, str)) for key in keys if key in body}


def _number(body: Mapping[str, Any]) -> int:
    if type(number := body.get("person")) is not int:
        raise SigncamError('"person" must be a whole number.')
    return number


def _hand(body: Mapping[str, Any]) -> str:
    if (hand := field(body, "hand", str)) not in CHOICES:
        raise SigncamError("The hand is auto, left or right.")
    return hand
