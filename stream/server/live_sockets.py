"""The WebSockets of the live page, of a browser's camera, and of programs that subscribe to results."""

import asyncio
import struct
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiohttp import WSCloseCode, WSMsgType, web
from aiortc import RTCIceServer

from signcam.analysis.events import Event
from signcam.analysis.results import Result, to_json
from signcam.stream.live.newest import Newest
from signcam.stream.live.pipeline import Pipeline
from signcam.stream.live.supervision import Supervisor
from signcam.stream.server.viewer import Viewer
from signcam.stream.sources import BrowserSource

MAX_MESSAGE_BYTES = 65_536
MAX_PICTURE_BYTES = 8_000_000
SUBSCRIBER_BACKLOG = 300
HEARTBEAT_S = 10.0
LAST_WORDS_S, CLOSING_S = 0.05, 0.3
STAMP = struct.Struct("<d")
MAX_STAMP_S = 1e10


class LiveSockets:
    def __init__(self, pipeline: Pipeline, ice_servers: list[RTCIceServer], max_viewers: int) -> None:
        self.open: set[web.WebSocketResponse] = set()
        self._pipeline, self._ice_servers, self._max_viewers = pipeline, ice_servers, max_viewers
        self._viewers: set[Viewer] = set()

    def install(self, app: web.Application) -> None:
        app.add_routes(
            [
                web.get("/api/live", self._live),
                web.get("/api/results", self._results),
                web.get("/api/camera", self._camera),
            ]
        )
        app.on_shutdown.append(self._close)

    async def _live(self, request: web.Request) -> web.WebSocketResponse:
        address = request.get_extra_info("sockname", ("127.0.0.1",))[0]
        async with self._socket(request) as socket:
            if not socket.closed:
                self._viewers.add(viewer := Viewer(socket, self._pipeline, self._ice_servers, address))
                try:
                    await viewer.run()
                finally:
                    self._viewers.discard(viewer)
        return socket

    async def _results(self, request: web.Request) -> web.WebSocketResponse:
        events, provisional = (request.query.get(key, "").lower() in ("1", "true") for key in ("events", "provisional"))
        audience, items = self._pipeline.audience, Newest[Any](SUBSCRIBER_BACKLOG)
        frame_readers = audience.provisional_readers if provisional else audience.settled_readers
        readers: set[Any] = audience.event_readers if events else frame_readers
        record_of: Callable[[Any], dict[str, Any]] = self._event_record if events else self._frame_record

        async def send() -> None:
            with suppress(ConnectionError):
                async for item in items:
                    await socket.send_str(to_json(record_of(item)))

        # No heartbeat: a slow reader would answer it late, and be cut off for that.
        async with self._socket(request, heartbeat_s=None) as socket:
            for event in audience.standing.values() if events else ():
                items.put(event)
            readers.add(items)
            sender = asyncio.create_task(Supervisor("Sending results").run(send))
            try:
                async for _ in socket:  # reading is how a close is noticed
                    pass
            finally:
                readers.discard(items)
                sender.cancel()
        return socket

    def _frame_record(self, result: Result) -> dict[str, Any]:
        return result.to_record() | {"recording": self._pipeline.recordings.place(result.time)}

    def _event_record(self, event: Event) -> dict[str, Any]:
        return event.to_record() | {"recording": self._pipeline.recordings.place(event.time)}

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
        socket = web.WebSocketResponse(max_msg_size=max_bytes, heartbeat=heartbeat_s, compress=False, timeout=CLOSING_S)
        await socket.prepare(request)
        if len(self.open) >= self._max_viewers:
            reason = f"signcam is at its limit of {self._max_viewers} viewers."
            await socket.close(code=WSCloseCode.TRY_AGAIN_LATER, message=reason.encode())
        self.open.add(socket)
        try:
            with suppress(ConnectionError):
                yield socket
        finally:
            self.open.discard(socket)

    async def _close(self, app: web.Application) -> None:
        for viewer in self._viewers:
            viewer.tell_status()  # so that each page knows what became of a recording
        await asyncio.sleep(LAST_WORDS_S)
        closings = asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in self.open))
        with suppress(TimeoutError):
            await asyncio.wait_for(closings, CLOSING_S)
