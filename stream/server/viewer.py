"""One open live page. Its WebSocket carries signalling and status, and the video too where WebRTC cannot."""

import asyncio
import struct
from collections.abc import Mapping
from typing import Any

from aiohttp import WSMsgType, web
from aiortc import RTCIceServer

from signcam.analysis.results import to_json
from signcam.core.errors import SigncamError
from signcam.media.clock import PTS_PER_SECOND, to_pts
from signcam.media.encoding import Packet
from signcam.stream.live.lanes import Lane
from signcam.stream.live.pipeline import Pipeline
from signcam.stream.live.transcript import Mark
from signcam.stream.server.messages import field, parse
from signcam.stream.server.pacing import Pacing
from signcam.stream.server.webrtc import Peer

ROUTES = ("webrtc", "h264", "jpeg", "none")
RESULT, KEYFRAME, DELTA, JPEG = range(4)
HEADER = struct.Struct("<Bd")  # kind, pts
MAX_WAITING_MESSAGES = 400


class Viewer:
    def __init__(
        self, socket: web.WebSocketResponse, pipeline: Pipeline, ice_servers: list[RTCIceServer], address: str
    ) -> None:
        self._socket, self._pipeline, self._ice_servers, self._address = socket, pipeline, ice_servers, address
        self._outbox: asyncio.Queue[str | bytes] = asyncio.Queue(MAX_WAITING_MESSAGES)
        self._pacing = Pacing()
        self._peer: Peer | None = None
        self._lane: Lane | None = None
        self._route = "none"
        self._stalled = False
        self._transcript_mark: Mark | None = None
        self._tasks: list[asyncio.Task[None]] = []

    async def run(self) -> None:
        """Serve the page until it leaves."""
        self._tasks.append(asyncio.create_task(self._write()))
        ice = [{"urls": s.urls, "username": s.username, "credential": s.credential} for s in self._ice_servers]
        self._tell("hello", ice=ice, manifold=self._pipeline.analysis.manifold)
        try:
            async for message in self._socket:
                if message.type is WSMsgType.ERROR:
                    break
                try:
                    self._handle(parse(message.data))
                except SigncamError as error:
                    self._tell("error", error=str(error))
        finally:
            self._watch("none")
            self._pipeline.practise(self, False)
            for task in self._tasks:
                task.cancel()
            if self._peer is not None:
                await asyncio.shield(self._peer.close())

    def tell_status(self, echo: float | None = None) -> None:
        transcript = self._pipeline.transcript
        if self._transcript_mark != transcript.mark and not self._outbox.full():
            self._tell("transcript", **transcript.since(self._transcript_mark))
            self._transcript_mark = transcript.mark
        self._tell("status", **self._pipeline.status(), echo=echo, thin=self._pacing.thin)

    def _handle(self, message: Mapping[str, Any]) -> None:
        match message.get("type"):
            case "report":
                self._pacing.seen(field(message, "pts", float) / PTS_PER_SECOND)
                self._pipeline.practise(self, field(message, "practising", bool, False))
                self.tell_status(field(message, "echo", float))
            case "offer" if self._peer is None:
                self._peer = Peer(self._ice_servers, self._tell_origin, self._request_keyframe)
                # Beside the other messages, as a silent STUN server holds the answer up for seconds.
                self._tasks.append(asyncio.create_task(self._answer(self._peer, field(message, "sdp", str))))
            case "watch" if message.get("route") in ROUTES and (self._peer or message["route"] != "webrtc"):
                self._watch(message["route"])
            case "keyframe":
                self._request_keyframe()
            case _:
                raise SigncamError("That message is unknown, or out of turn.")

    async def _answer(self, peer: Peer, offer: str) -> None:
        try:
            self._tell("answer", sdp=await peer.answer(offer, self._address))
        except SigncamError as error:
            self._tell("error", error=str(error))

    def _watch(self, route: str) -> None:
        self._route, self._stalled = route, False
        self._pacing.forget()
        self._join_lane()
        if route == "none":
            self._pipeline.audience.watchers.discard(self._send_result)
        else:
            self._pipeline.audience.watchers.add(self._send_result)

    def _join_lane(self) -> None:
        if self._lane is not None:
            self._lane.remove(self._send_packet)
        self._lane = self._wanted_lane()
        if self._lane is not None:
            self._lane.add(self._send_packet)

    def _wanted_lane(self) -> Lane | None:
        if self._route == "none":
            return None
        full, thin = ("jpeg", "thin jpeg") if self._route == "jpeg" else ("full", "thin")
        return self._pipeline.lanes[thin if self._pacing.thin else full]

    def _request_keyframe(self) -> None:
        if self._lane is not None:
            self._lane.request_keyframe()

    def _send_packet(self, packet: Packet) -> None:
        behind = self._pacing.behind(packet.time)
        if self._lane is not self._wanted_lane():
            self._join_lane()
        elif self._route == "webrtc" and self._peer is not None:
            self._pacing.sent(packet.time)
            if not self._peer.send_packet(packet):
                self._join_lane()
        elif behind or (self._stalled and not packet.keyframe):  # TCP would queue without end, so send nothing
            self._stalled = True
            if not behind:
                self._request_keyframe()
        else:
            self._stalled = False
            self._pacing.sent(packet.time)
            kind = JPEG if self._route == "jpeg" else KEYFRAME if packet.keyframe else DELTA
            self._post(HEADER.pack(kind, to_pts(packet.time)) + packet.data)

    def _send_result(self, message: bytes) -> None:
        if self._route == "webrtc" and self._peer is not None:
            self._peer.send_result(message)
        elif not self._stalled:
            self._post(HEADER.pack(RESULT, 0) + message)

    def _tell_origin(self, pts: int, timestamp: int) -> None:
        self._tell("origin", pts=pts, timestamp=timestamp)

    def _tell(self, kind: str, **fields: Any) -> None:
        self._post(to_json({"type": kind, **fields}))

    def _post(self, message: str | bytes) -> None:
        if self._outbox.full():
            self._stalled = True
        else:
            self._outbox.put_nowait(message)

    async def _write(self) -> None:
        try:
            while True:
                message = await self._outbox.get()
                await (self._socket.send_str(message) if isinstance(message, str) else self._socket.send_bytes(message))
        except ConnectionError:
            pass  # the reader sees it too, and cleans up
