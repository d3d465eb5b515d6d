"""Writes pictures as H.264 in MP4, each at its own time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import cv2
from av.container import OutputContainer

from signcam.core.values import Array
from signcam.media.clock import PTS_PER_SECOND, to_pts
from signcam.media.decoding import MAX_SIDE, Frame
from signcam.media.encoding import BT601, TIME_BASE, letterbox, shrink, size_of

# Frequent keyframes, no B-frames and light decoding make each step in the labeller quick.
X264_OPTIONS = {"preset": "veryfast", "tune": "fastdecode", "crf": "19", "g": "12", "bf": "0", "threads": "1"}


class VideoWriter:
    """The first picture sets the size, made even with one more row or column. Later ones are fitted inside it."""

    def __init__(self, container: OutputContainer) -> None:
        self._container = container
        self._stream = container.add_stream("libx264", rate=30, options=X264_OPTIONS)
        self._stream.time_base = self._stream.codec_context.time_base = TIME_BASE
        self._lengths: dict[int, int] = {}
        self._pts: int | None = None
        self.size = (0, 0)

    def write(self, frame: Frame) -> Frame:
        """Returns the frame as it is stored."""
        image = shrink(frame.image, MAX_SIDE)
        if self._pts is None:
            codec = self._stream.codec_context
            self.size = codec.width, codec.height = size_of(image)
            codec.colorspace = BT601
        image, pts = letterbox(image, self.size), to_pts(frame.time)
        planes: Array = cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420)
        picture = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        picture.pts, picture.time_base = pts, TIME_BASE
        self._lengths[pts] = PTS_PER_SECOND // 30 if self._pts is None else pts - self._pts
        self._pts = pts
        self._encode(picture)
        return Frame(image, pts / PTS_PER_SECOND)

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
