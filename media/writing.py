"""Writes pictures as H.264 in MP4, each at its own time, with the sound of the video that they came from."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

import av
import cv2
from av.container import InputContainer, OutputContainer

from signcam.core.values import Array
from signcam.media.clock import PTS_PER_SECOND, to_pts
from signcam.media.decoding import MAX_SIDE, Frame, open_video
from signcam.media.encoding import BT601, TIME_BASE, letterbox, shrink, size_of
from signcam.media.sound import Sound

# Frequent keyframes, no B-frames and light decoding make each step in the labeller quick.
X264_OPTIONS = {"preset": "veryfast", "tune": "fastdecode", "crf": "19", "g": "12", "bf": "0", "threads": "1"}
# Firefox reads a late picture's delay in the track's units, not the movie's, so the two are made the same.
MP4_OPTIONS = {"movie_timescale": str(PTS_PER_SECOND)}


class VideoWriter:
    """The first picture sets the size, made even with one more row or column. Later ones are fitted inside it."""

    def __init__(self, container: OutputContainer, sound: InputContainer | None, start_s: float) -> None:
        self._container = container
        self._stream = container.add_stream("libx264", rate=30, options=X264_OPTIONS)
        self._stream.time_base = self._stream.codec_context.time_base = TIME_BASE
        audible = sound and sound.streams.audio and sound.streams.audio[0].codec_context
        self.sound = Sound(sound, container, start_s) if sound and audible else None
        self._start_s = start_s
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
        image, pts = letterbox(image, self.size), to_pts(frame.time - self._start_s)
        planes: Array = cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420)
        picture = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        picture.pts, picture.time_base = pts, TIME_BASE
        length = self._lengths[pts] = PTS_PER_SECOND // 30 if self._pts is None else pts - self._pts
        self._pts = pts
        self._encode(picture)
        if self.sound:
            self.sound.write_until((pts + length) / PTS_PER_SECOND)
        return Frame(image, pts / PTS_PER_SECOND)

    def finish(self) -> None:
        self._encode(None)
        if self.sound:
            self.sound.finish()

    def _encode(self, picture: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(picture):
            packet.duration = self._lengths.pop(packet.pts or 0)  # only the last frame's is kept
            self._container.mux(packet)


@contextmanager
def writing_video(file: IO[bytes], sound_of: Path | None = None, start_s: float = 0.0) -> Iterator[VideoWriter]:
    """The new video's clock starts at `start_s` of the old one's."""
    with (
        open_video(sound_of) if sound_of else nullcontext() as sound,
        av.open(file, "w", format="mp4", container_options=MP4_OPTIONS) as container,
    ):
        writer = VideoWriter(container, sound, start_s)
        yield writer
        writer.finish()
