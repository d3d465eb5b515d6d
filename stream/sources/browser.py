"""A browser's own camera, which the page sends as JPEG pictures."""

from collections import deque
from collections.abc import Generator
from threading import Event

from signcam.media.decoding import Frame
from signcam.stream.sources.base import Unavailable
from signcam.stream.sources.jpeg import JpegDecoder

MAX_SIDE = 4096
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
        decoder = JpegDecoder(MAX_SIDE)
        self._newest.clear()
        while self.has_sender and self._arrived.wait(SILENCE_S):
            self._arrived.clear()
            if self._newest:
                jpeg, time = self._newest.pop()
                if (image := decoder.decode(jpeg)) is None:
                    raise Unavailable(f"The browser sent a picture that is damaged or over {MAX_SIDE}×{MAX_SIDE}.")
                yield Frame(image, time)
        raise Unavailable("No browser is sending its camera.")
