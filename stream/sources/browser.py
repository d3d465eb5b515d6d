"""A browser's own camera, which the page sends as JPEG pictures."""

from collections import deque
from collections.abc import Generator
from threading import Event

import av
from av.video.reformatter import VideoReformatter

from signcam.media.decoding import Frame, upright
from signcam.stream.sources.base import Unavailable

MAX_PIXELS = 4096 * 4096
SILENCE_S = 1.0


class BrowserSource:
    name = "A browser's camera"
    worth_waiting_for = True

    def __init__(self) -> None:
        self.has_sender = False
        self._newest: deque[tuple[bytes, float]] = deque(maxlen=1)
        self._arrived = Event()

    def receive(self, jpeg: bytes, time: float) -> None:
        self._newest.append((jpeg, time))
        self._arrived.set()

    def frames(self, stop: Event) -> Generator[Frame]:
        decoder = av.CodecContext.create("mjpeg", "r")
        decoder.options, decoder.thread_count = {"max_pixels": str(MAX_PIXELS)}, 1
        reformatter = VideoReformatter()
        self._newest.clear()
        while self.has_sender and self._arrived.wait(SILENCE_S):
            self._arrived.clear()
            if self._newest:
                jpeg, time = self._newest.pop()
                try:
                    pictures = decoder.decode(av.Packet(jpeg))
                except av.FFmpegError:
                    raise Unavailable("The browser sent a picture that is damaged or over 4096×4096.") from None
                yield from (Frame(upright(picture, reformatter), time) for picture in pictures)
        raise Unavailable("No browser is sending its camera.")
