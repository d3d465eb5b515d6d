"""Reads video as upright BGR pictures with their true times."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import av
import cv2
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from signcam.trackers.errors import SigncamError
from signcam.trackers.values import Array

MAX_SIDE = 8192
TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}


@dataclass(frozen=True, eq=False)
class Frame:
    image: Array
    time: float


@contextmanager
def open_video(file: Path | IO[bytes], name: str | None = None) -> Iterator[InputContainer]:
    """A container with a video stream, or one sentence on why there is none."""
    name = name or str(file)
    if isinstance(file, Path):
        if not file.is_file():
            raise SigncamError(f"{name} is a folder, not a video." if file.is_dir() else f"There is no file {name}.")
        if not file.stat().st_size:
            raise SigncamError(f"{name} is empty.")
    try:
        # The whitelist keeps a playlist from making FFmpeg fetch URLs.
        source = str(file.absolute()) if isinstance(file, Path) else file
        container = av.open(source, "r", options={"protocol_whitelist": "file"}, metadata_errors="replace")
    except PermissionError:
        raise SigncamError(f"You do not have permission to read {name}.") from None
    except av.FFmpegError:
        raise SigncamError(f"{name} is not a video that can be read.") from None
    with container:
        stream = video_stream(container)
        if stream is None or container.format.name == "tty":  # FFmpeg would draw a text file as video
            raise SigncamError(
                f"{name} has sound but no video." if container.streams.audio else f"{name} is not a video."
            )
        if stream.codec_context is None:
            raise SigncamError(f"{name} uses a video codec that cannot be decoded.")
        check_size(stream.width, stream.height)
        yield container


def video_stream(container: InputContainer) -> av.VideoStream | None:
    """The first moving picture; an album cover is not one."""
    cover = av.stream.Disposition.attached_pic
    return next((stream for stream in container.streams.video if not stream.disposition & cover), None)


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise SigncamError(f"A picture of {width}×{height} is past the limit of {MAX_SIDE} pixels a side.")


def read_frames(file: Path | IO[bytes], name: str | None = None) -> Iterator[Frame]:
    """Every frame that decodes, timed in seconds from the first."""
    with open_video(file, name) as container:
        frames = decode(container)
        first = next(frames, None)
        if first is None:
            raise SigncamError(f"{name or file} has no frame that can be decoded.")
        yield first
        yield from frames


def decode(container: InputContainer) -> Iterator[Frame]:
    """Times start at 0 and always rise: where timestamps are missing or go back, the stated rate fills in."""
    stream = video_stream(container)
    assert stream is not None
    stream.codec_context.thread_count = 1  # callers spread whole videos over the cores
    step = 1 / float(stream.guessed_rate or 25)
    reformatter = VideoReformatter()
    origin, last = None, None
    for frame in _undamaged(container, stream):
        following = 0.0 if last is None else last + step
        time = following
        if frame.time is not None:
            if origin is None or (last is not None and frame.time - origin <= last - 1):
                origin = frame.time - following
            time = frame.time - origin
        last = time if last is None else max(time, last + 0.001)
        yield Frame(upright(frame, reformatter, float(stream.sample_aspect_ratio or 1)), last)


def upright(frame: av.VideoFrame, reformatter: VideoReformatter, pixel_aspect: float = 1) -> Array:
    """The picture as a player shows it: turned, and with square pixels."""
    check_size(frame.width, frame.height)
    width = min(max(round(frame.width * pixel_aspect), 1), MAX_SIDE)
    image = reformatter.reformat(frame, width=width, format="bgr24", threads=1).to_ndarray()
    turn = TURNS.get(frame.rotation % 360)
    return image if turn is None else cv2.rotate(image, turn)


def _undamaged(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    try:
        for packet in container.demux(stream):
            try:
                yield from packet.decode()
            except av.FFmpegError:
                continue
    except (av.InvalidDataError, av.EOFError):  # cut short: keep what came before
        yield from stream.decode(None)
