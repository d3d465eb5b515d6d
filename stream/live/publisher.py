"""Sends the video, with the overlays drawn in, to an RTSP server."""

import asyncio
import logging
from contextlib import suppress

import av
from av.container import OutputContainer

from signcam.analysis.painting import paint
from signcam.media.decoding import Frame
from signcam.media.encoding import H264Encoder, Packet
from signcam.stream.live.newest import Newest, Worker
from signcam.stream.live.scene import Analysed
from signcam.stream.sources import Unavailable
from signcam.stream.sources.address import Address
from signcam.stream.sources.rtsp import trouble_with

log = logging.getLogger(__name__)

RETRY_S = 1.0
OPTIONS = {"rtsp_transport": "tcp", "timeout": "2000000", "flush_packets": "1"}


class Publisher:
    def __init__(self, address: Address, encoder: H264Encoder) -> None:
        self.analysed: Newest[Analysed] = Newest()
        self.trouble = ""
        self._address, self._encoder = address, encoder
        self._output: OutputContainer | None = None
        self._first: Packet | None = None

    async def run(self) -> None:
        """Publish until cancelled, or until the server refuses the password."""
        worker = Worker("publisher")
        try:
            async for analysed in self.analysed:
                try:
                    await worker.run(self._send, analysed)
                    self.trouble = "" if self._output else self.trouble
                except av.FFmpegError as error:
                    await worker.run(self._hang_up)
                    trouble = trouble_with(self._address, error)
                    if self.trouble != (sentence := f"Not publishing. {trouble}"):
                        log.warning(sentence)
                    self.trouble = sentence
                    if not isinstance(trouble, Unavailable):
                        return
                    await asyncio.sleep(RETRY_S)
        finally:
            worker.run(self._hang_up)
            worker.stop()

    def _send(self, analysed: Analysed) -> None:
        painted = Frame(paint(analysed.frame.image, analysed.layers), analysed.frame.time)
        packet = self._encoder.encode(painted, keyframe_wanted=self._output is None)
        if self._first and self._first.size != packet.size:
            self._hang_up()
        if self._output is None or self._first is None:
            if not packet.keyframe:
                return
            self._output, self._first = av.open(self._address.url, "w", format="rtsp", options=OPTIONS), packet
            self._output.add_mux_stream("h264", width=packet.size[0], height=packet.size[1])
        outgoing = packet.for_av(self._first.time)
        outgoing.stream = self._output.streams[0]
        self._output.mux(outgoing)

    def _hang_up(self) -> None:
        output, self._output, self._first = self._output, None, None
        if output is not None:
            with suppress(av.FFmpegError):
                output.close()
