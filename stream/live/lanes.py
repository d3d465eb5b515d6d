"""Encode once for everybody who takes the same quality, and not at all for nobody."""

from collections.abc import Callable

from signcam.media.decoding import Frame
from signcam.media.encoding import H264Encoder, JpegEncoder, Packet
from signcam.stream.live.newest import Newest, Worker
from signcam.stream.live.supervision import Supervisor

Taker = Callable[[Packet], None]


class Lane:
    """One encoder and those who take its packets. Each taker starts on a keyframe."""

    def __init__(self, encoder: H264Encoder | JpegEncoder) -> None:
        self.encoded, self.supervisor = 0, Supervisor("Encoding the video")
        self._encoder = encoder
        self._frames: Newest[Frame] = Newest(2)  # one spare, so that a hiccup leaves no hole in a recording
        self._in_step: dict[Taker, bool] = {}
        self._keyframe_wanted = False

    def add(self, taker: Taker) -> None:
        """Start a taker, or start it afresh after it has dropped a packet."""
        self._in_step[taker] = False
        self.request_keyframe()

    def remove(self, taker: Taker) -> None:
        self._in_step.pop(taker, None)
        if not self._in_step:
            self.supervisor.gave()  # nothing is owed to nobody

    def request_keyframe(self) -> None:
        self._keyframe_wanted = True

    def offer(self, frame: Frame) -> None:
        if self._in_step:
            self.supervisor.took()
            self._frames.put(frame)

    async def run(self) -> None:
        worker = Worker("encoder")
        try:
            async for frame in self._frames:
                with self.supervisor.guard():
                    self._share(await worker.run(self._encoder.encode, frame, self._keyframe_wanted))
        finally:
            worker.stop()

    def _share(self, packet: Packet) -> None:
        self.encoded += 1
        self.supervisor.gave()
        if packet.keyframe:
            self._keyframe_wanted = False
            self._in_step = dict.fromkeys(self._in_step, True)
        for taker in [taker for taker, in_step in self._in_step.items() if in_step]:
            with self.supervisor.guard():
                taker(packet)
