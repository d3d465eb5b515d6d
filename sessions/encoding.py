"""Writes pictures as H.264 in MP4, each at its own time."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import cv2
from av.container import OutputContainer
from av.video.reformatter import ColorRange

from signcam.sessions.video import Frame
from signcam.trackers.values import Array

CLOCK_HZ = 90_000
# Frequent keyframes, no B-frames and light decoding make each step in the labeller quick.
X264_OPTIONS = {"preset": "veryfast", "tune": "fastdecode", "crf": "19", "g": "12", "bf": "0", "threads": "1"}


class VideoWriter:
    """The first picture sets the size, made even with one more row or column."""

    def __init__(self, container: OutputContainer) -> None:
        self._container = container
        self._stream = container.add_stream("libx264", rate=30, options=X264_OPTIONS)
        self._stream.time_base = self._stream.codec_context.time_base = Fraction(1, CLOCK_HZ)
        self._lengths: dict[int, int] = {}
        self._pts: int | None = None
        self.size = (0, 0)

    def write(self, frame: Frame) -> Frame:
        """Returns the frame as it is stored."""
        if self._pts is None:
            height, width = frame.image.shape[:2]
            self.size = self._stream.width, self._stream.height = width + width % 2, height + height % 2
            self._stream.codec_context.colorspace = 6  # BT.601, as converted below; players would guess by size
            self._stream.codec_context.color_range = ColorRange.MPEG
        image, pts = _fitted(frame.image, *self.size), round(frame.time * CLOCK_HZ)
        planes: Array = cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420)
        picture = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        picture.pts, picture.time_base = pts, Fraction(1, CLOCK_HZ)
        self._lengths[pts] = CLOCK_HZ // 30 if self._pts is None else pts - self._pts
        self._pts = pts
        self._encode(picture)
        return Frame(image, pts / CLOCK_HZ)

    def finish(self) -> None:
        self._encode(None)

    def _encode(self, picture: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(picture):
            packet.duration = self._lengths.pop(packet.pts or 0)  # only the last frame's is kept
            self._container.mux(packet)


@contextmanager
def writing_video(path: Path) -> Iterator[VideoWriter]:
    with av.open(str(path.absolute()), "w", format="mp4", options={"movflags": "faststart"}) as container:
        writer = VideoWriter(container)
        yield writer
        writer.finish()


def _fitted(image: Array, width: int, height: int) -> Array:
    """Where a video changes size, later pictures keep their shape inside the first one's frame."""
    rows, columns = image.shape[:2]
    if 0 <= height - rows <= 1 and 0 <= width - columns <= 1:
        return cv2.copyMakeBorder(image, 0, height - rows, 0, width - columns, cv2.BORDER_REPLICATE)
    scale = min(width / columns, height / rows)
    columns, rows = max(round(columns * scale), 1), max(round(rows * scale), 1)
    top, left = (height - rows) // 2, (width - columns) // 2
    image = cv2.resize(image, (columns, rows), interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(image, top, height - rows - top, left, width - columns - left, cv2.BORDER_CONSTANT)
