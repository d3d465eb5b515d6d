"""Sources that play in a loop at their own pace: a video file, and the drawn signer."""

import logging
import time
from collections.abc import Generator, Iterator
from itertools import count
from pathlib import Path
from threading import Event

from signcam.media.decoding import DamagedVideo, Frame, open_video, read_frames
from signcam.stream.sources.demo import demo_picture

log = logging.getLogger(__name__)

DEMO_FPS = 30
MAX_LATENESS_S = 0.25


class FileSource:
    worth_waiting_for = False

    def __init__(self, path: Path) -> None:
        with open_video(path):
            self.name = path.name
        self._path = path

    def frames(self, stop: Event) -> Generator[Frame]:
        return _paced(self._looped(), stop)

    def _looped(self) -> Iterator[Frame]:
        start = 0.0
        while True:
            last, step = 0.0, 1 / DEMO_FPS
            try:
                for frame in read_frames(self._path):
                    last, step = frame.time, frame.time - last or step
                    yield Frame(frame.image, start + last)
            except DamagedVideo as damage:
                if not start:
                    log.warning("%s What can be read is playing.", damage)
            start += last + step


class DemoSource:
    name = "Demo"
    worth_waiting_for = False

    def frames(self, stop: Event) -> Generator[Frame]:
        return _paced((Frame(demo_picture(index / DEMO_FPS), index / DEMO_FPS) for index in count()), stop)


def _paced(frames: Iterator[Frame], stop: Event) -> Generator[Frame]:
    """Each frame when it is due. A machine that cannot keep up plays slowly, and does not rush afterwards."""
    start = None
    for frame in frames:
        now = time.monotonic()
        if start is None or now - (start + frame.time) > MAX_LATENESS_S:
            start = now - frame.time
        if stop.wait(start + frame.time - now):
            return
        yield Frame(frame.image, start + frame.time)
