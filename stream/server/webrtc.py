"""One viewer's WebRTC connection: ready H.264 packets on a track, and results on a data channel."""

import asyncio
import gc
import re
from collections.abc import Callable

import av
from aiortc import (
    MediaStreamTrack,
    RTCConfiguration,
    RTCIceServer,
    RTCPeerConnection,
    RTCRtpSender,
    RTCSessionDescription,
)

from signcam.core.errors import SigncamError
from signcam.media.clock import to_pts
from signcam.media.encoding import HIGHEST_LEVEL, Packet
from signcam.stream.server import rtp

MAX_WAITING_PACKETS = 15
MAX_WAITING_RESULT_BYTES = 8_000
LEVEL = re.compile(r"(?<=profile-level-id=\w{4})\w{2}")
CODECS = [codec for codec in RTCRtpSender.getCapabilities("video").codecs if codec.name in ("H264", "rtx")]


class PacketTrack(MediaStreamTrack):
    kind = "video"

    def __init__(self, on_first_sent: Callable[[int], None]) -> None:
        super().__init__()
        self.packets: asyncio.Queue[Packet] = asyncio.Queue(MAX_WAITING_PACKETS)
        self._on_first_sent = on_first_sent
        self._taken, self._last_pts = 0, 0

    async def recv(self) -> av.Packet:
        if self._taken == 1:  # the sender asks for a second packet once the first has gone
            self._on_first_sent(self._last_pts)
        packet = await self.packets.get()
        self._taken, self._last_pts = self._taken + 1, to_pts(packet.time)
        return packet.for_av()


class Peer:
    """`on_origin` gets a frame's pts and its RTP timestamp, by which the page matches results to frames."""

    def __init__(
        self, ice_servers: list[RTCIceServer], on_origin: Callable[[int, int], None], on_loss: Callable[[], None]
    ) -> None:
        self._direct = not ice_servers
        self._connection = RTCPeerConnection(RTCConfiguration(iceServers=ice_servers))
        self._track = PacketTrack(lambda pts: on_origin(pts, rtp.last_timestamp(video.sender)))
        video = self._connection.addTransceiver(self._track, "sendonly")
        video.setCodecPreferences(CODECS)
        rtp.on_picture_loss(video.sender, on_loss)
        # A late result is of no use, so a lost one is not sent again and holds up no other.
        self._results = self._connection.createDataChannel(
            "results", negotiated=True, id=0, ordered=False, maxRetransmits=0
        )

    async def answer(self, offer: str, address: str) -> str:
        """`address` is where the page reached the server, and so the one place that WebRTC need listen."""
        if sorted(re.findall(r"^m=(\w+)", offer, re.MULTILINE)) != ["application", "video"]:
            raise SigncamError("An offer must ask for one video track and one data channel.")
        if self._direct:  # the browser will call us: we need neither look up nor probe the addresses that it names
            offer = re.sub(r"^a=(candidate:|end-of-candidates).*\n?", "", offer, flags=re.MULTILINE)
        try:
            await self._connection.setRemoteDescription(RTCSessionDescription(offer, "offer"))
            with rtp.gathering_on(address if self._direct else None):
                await self._connection.setLocalDescription(await self._connection.createAnswer())
        except Exception:  # aiortc's parser fails in many ways
            raise SigncamError("The offer is malformed, or has no H.264 in it.") from None
        # aiortc repeats the browser's level, 3.1, but a sender states its own, and the picture may grow at any time.
        return LEVEL.sub(f"{HIGHEST_LEVEL:02x}", self._connection.localDescription.sdp)

    def send_packet(self, packet: Packet) -> bool:
        """False if the packet was dropped."""
        if self._track.packets.full():
            return False
        self._track.packets.put_nowait(packet)
        return True

    def send_result(self, message: bytes) -> None:
        if self._results.readyState == "open" and self._results.bufferedAmount < MAX_WAITING_RESULT_BYTES:
            self._results.send(message)

    async def close(self) -> None:
        await self._connection.close()
        # aiortc's objects refer to each other, and hold their packet history until a full collection.
        asyncio.get_running_loop().call_later(0.5, gc.collect)
