"""The routes of the live page, and of programs that subscribe to results."""

import asyncio
import struct
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiohttp import WSCloseCode, WSMsgType, web
from aiortc import RTCIceServer

from signcam.analysis.results import Result, to_json
from signcam.core.errors import SigncamError
from signcam.sessions.session import clean_name
from signcam.stream.live.newest import Newest
from signcam.stream.live.pipeline import Pipeline
from signcam.stream.server.messages import field, json_object
from signcam.stream.server.viewer import Viewer
from signcam.stream.sources import BrowserSource, SourceMenu
from signcam.trackers.hands.tracker import CHOICES

MAX_MESSAGE_BYTES = 65_536
MAX_PICTURE_BYTES = 8_000_000
SUBSCRIBER_BACKLOG_FRAMES = 300
HEARTBEAT_S = 10.0
STAMP = struct.Struct("<d")
MAX_STAMP_S = 1e10


class LiveRoutes:
    def __init__(self, pipeline: Pipeline, menu: SourceMenu, ice_servers: list[RTCIceServer], max_viewers: int) -> None:
        self._pipeline, self._menu, self._ice_servers, self._max_viewers = pipeline, menu, ice_servers, max_viewers
        self._sockets: set[web.WebSocketResponse] = set()

    def install(self, app: web.Application) -> None:
        app.add_routes(
            [
                web.get("/api/health", self._health),
                web.get("/api/status", self._status),
                web.get("/api/sources", self._sources),
                web.post("/api/source", self._switch),
                web.post("/api/follow", self._follow),
                web.post("/api/hand", self._hand),
                web.post("/api/recording", self._record),
                web.get("/api/live", self._live),
                web.get("/api/results", self._results),
                web.get("/api/camera", self._camera),
            ]
        )
        app.on_shutdown.append(self._close_sockets)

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
        x, y = field(body, "x", float), field(body, "y", float)
        if not (0 <= x <= 1 and 0 <= y <= 1):
            raise SigncamError("x and y are shares of the picture, from 0 to 1.")
        return web.json_response({"found": bool(await self._pipeline.analysis.follow(x, y))})

    async def _hand(self, request: web.Request) -> web.Response:
        if (hand := field(await json_object(request), "hand", str)) not in CHOICES:
            raise SigncamError("The hand is auto, left or right.")
        self._pipeline.analysis.use_hand(hand)
        return await self._status(request)

    async def _record(self, request: web.Request) -> web.Response:
        body = await json_object(request)
        if not field(body, "on", bool):
            return web.json_response({"on": False, "id": await self._pipeline.stop_recording()})
        title, signer = (clean_name(field(body, name, str, "")) for name in ("title", "signer"))
        self._pipeline.start_recording(title, signer)
        return web.json_response({"on": True})

    async def _live(self, request: web.Request) -> web.WebSocketResponse:
        address = request.get_extra_info("sockname", ("127.0.0.1",))[0]
        async with self._socket(request) as socket:
            if not socket.closed:
                await Viewer(socket, self._pipeline, self._ice_servers, address).run()
        return socket

    async def _results(self, request: web.Request) -> web.WebSocketResponse:
        provisional = request.query.get("provisional", "").lower() in ("1", "true")
        readers = self._pipeline.provisional_readers if provisional else self._pipeline.settled_readers
        results: Newest[Result] = Newest(SUBSCRIBER_BACKLOG_FRAMES)

        async def send() -> None:
            with suppress(ConnectionError):
                async for result in results:
                    await socket.send_str(to_json(result.to_record()))

        # No heartbeat: a slow reader would answer it late, and be cut off for that.
        async with self._socket(request, heartbeat_s=None) as socket:
            readers.add(results)
            sender = asyncio.create_task(send())
            try:
                async for _ in socket:  # reading is how a close is noticed
                    pass
            finally:
                readers.discard(results)
                sender.cancel()
        return socket

    async def _camera(self, request: web.Request) -> web.WebSocketResponse:
        """Takes a time and a JPEG in each message, and acknowledges each so that the page sends no backlog."""
        source = self._pipeline.capture.source
        async with self._socket(request, MAX_PICTURE_BYTES) as socket:
            if not isinstance(source, BrowserSource) or source.has_sender:
                await socket.close(message=b"Another camera is in use.")
                return socket
            source.has_sender = True
            try:
                async for message in socket:
                    whole = message.type is WSMsgType.BINARY and len(message.data) > STAMP.size
                    if not whole or not abs(time := STAMP.unpack_from(message.data)[0]) < MAX_STAMP_S:
                        await socket.close(code=WSCloseCode.UNSUPPORTED_DATA, message=b"That is not a timed picture.")
                    elif self._pipeline.capture.source is not source:
                        await socket.close()
                    else:
                        source.receive(message.data[STAMP.size :], time)
                        await socket.send_str("")
            finally:
                source.has_sender = False
        return socket

    @asynccontextmanager
    async def _socket(
        self, request: web.Request, max_bytes: int = MAX_MESSAGE_BYTES, heartbeat_s: float | None = HEARTBEAT_S
    ) -> AsyncIterator[web.WebSocketResponse]:
        """An open socket; past the limit, one already closed with the reason, as a page cannot read an HTTP refusal."""
        socket = web.WebSocketResponse(max_msg_size=max_bytes, heartbeat=heartbeat_s, compress=False, timeout=0.3)
        await socket.prepare(request)
        if len(self._sockets) >= self._max_viewers:
            reason = f"signcam is at its limit of {self._max_viewers} viewers."
            await socket.close(code=WSCloseCode.TRY_AGAIN_LATER, message=reason.encode())
        self._sockets.add(socket)
        try:
            with suppress(ConnectionError):
                yield socket
        finally:
            self._sockets.discard(socket)

    async def _close_sockets(self, app: web.Application) -> None:
        closings = asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in self._sockets))
        with suppress(TimeoutError):
            await asyncio.wait_for(closings, 0.3)
