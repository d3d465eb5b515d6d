"""Reads video as upright BGR pictures with their true times."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import IO, Any

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.sidedata.sidedata import SideDataContainer
from av.video.reformatter import Colorspace, VideoReformatter

from signcam.core.errors import SigncamError
from signcam.core.secrets import without_secrets
from signcam.core.values import Array

MAX_SIDE = 8192
VIDEO_SUFFIXES = (
    *(".3gp", ".asf", ".avi", ".dv", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4"),
    *(".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".vob", ".webm", ".wmv"),
)
# FFmpeg would draw text as video, and follow a playlist to other files.
NOT_VIDEO = {"tty", "bin", "xbin", "adf", "idf", "concat", "hls", "dash", "imf"}
SHORTFALL_S = 0.5  # how much sooner than its header says a whole file may end
# YCgCo and the colour matrices after BT.2020's first, which FFmpeg's converter refuses.
RARE_MATRICES = {3, 8, *range(10, 256)}
# For `av.open`. Before version 19, which drops the argument, PyAV fails on a title that is not UTF-8.
ANY_METADATA: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}


@dataclass(frozen=True, eq=False)
class Frame:
    image: Array
    time: float


class DamagedVideo(SigncamError):
    """Part of a video is missing or garbled. It is raised after the last frame that could be read."""


@contextmanager
def open_video(file: Path | IO[bytes], name: str | None = None) -> Iterator[InputContainer]:
    """A container with a video stream, or one sentence on why there is none."""
    name = name or without_secrets(str(file))
    if isinstance(file, Path):
        check_file(file, name)
    try:
        # The whitelist keeps a playlist from making FFmpeg fetch URLs.
        source = str(file.absolute()) if isinstance(file, Path) else file
        container = av.open(source, "r", options={"protocol_whitelist": "file"}, **ANY_METADATA)
    except PermissionError:
        raise SigncamError(f"You do not have permission to read {name}.") from None
    except av.FFmpegError:
        raise SigncamError(f"{name} is not a video, or is too damaged to be read.") from None
    with container:
        stream, kind = video_stream(container), container.format.name
        if stream is None or kind in NOT_VIDEO:
            sound = container.streams.audio and kind not in NOT_VIDEO
            raise SigncamError(f"{name} has sound but no video." if sound else f"{name} is not a video.")
        if (kind == "image2" or kind.endswith("_pipe")) and not name.lower().endswith((".mjpeg", ".mjpg")):
            raise SigncamError(f"{name} is a still picture, not a video.")
        if stream.codec_context is None:
            raise SigncamError(f"{name} uses a video codec that cannot be decoded.")
        check_size(stream.codec_context.width, stream.codec_context.height, name)
        yield container


def check_file(file: Path, name: str) -> None:
    if file.is_dir():
        raise SigncamError(f"{name} is a folder, not a video.")
    if not file.is_file():
        raise SigncamError(
            f"{name} is a device or a pipe, not a file." if file.exists() else f"There is no file {name}."
        )
    if not file.stat().st_size:
        raise SigncamError(f"{name} is empty.")


def video_stream(container: InputContainer) -> av.VideoStream | None:
    """The first moving picture; an album cover is not one."""
    cover = av.stream.Disposition.attached_pic
    return next((stream for stream in container.streams.video if not stream.disposition & cover), None)


def check_size(width: int, height: int, name: str = "The video") -> None:
    if max(width, height) > MAX_SIDE:
        raise SigncamError(f"{name} is {width}×{height}, which is past the limit of {MAX_SIDE} pixels a side.")


def read_frames(
    file: str | Path | IO[bytes],
    name: str | None = None,
    on_progress: Callable[[float], None] | None = None,
    from_s: float = 0.0,
) -> Generator[Frame, None, None]:
    """Every frame that decodes, at the time that a player shows; then DamagedVideo, if the file is not whole.

    `on_progress` gets the share of the video that has been read, if its length is known. Frames before `from_s` are
    left out.
    """
    file = Path(file) if isinstance(file, str) else file
    name = name or without_secrets(str(file))
    faults: list[str] = []
    time = None
    with open_video(file, name) as container:
        length = (container.duration or 0) / av.time_base
        for frame in decode(container, faults, from_s):
            time = frame.time
            if on_progress and length > 0:
                on_progress(min(time / length, 1.0))
            yield frame
    if time is None and not from_s:
        raise SigncamError(f"{name} has no frame that can be decoded.")
    if faults:
        raise DamagedVideo(f"{name} is damaged: {faults[0]}.")


def frames_between(file: Path, start_s: float, end_s: float) -> Generator[Frame, None, None]:
    """A stretch of a video that can be searched, such as a session's."""
    with open_video(file) as container:
        container.seek(round(start_s * av.time_base) + (container.start_time or 0))
        yield from takewhile(lambda frame: frame.time < end_s, decode(container, from_s=start_s))


def decode(container: InputContainer, faults: list[str] | None = None, from_s: float = 0.0) -> Iterator[Frame]:
    """Times count from the start of the file, which may be that of its sound, and always rise: where timestamps are
    missing or go back, the stated rate fills in.

    Damage is passed over, and the first of it is described in `faults`.
    """
    stream = video_stream(container)
    assert stream is not None
    stream.codec_context.thread_count = 1  # callers spread whole videos over the cores
    step = 1 / float(stream.guessed_rate or 25)
    unit, reformatter = stream.time_base or 0, VideoReformatter()
    # AVI has no presentation times, and FFmpeg's guesses at them come out of order.
    avi = container.format.name == "avi"
    origin = None if avi or container.start_time is None else container.start_time / av.time_base
    last: float | None = None

    def note(fault: str) -> None:
        if faults is not None and not faults:
            faults.append(fault.format(f"{last or 0:.1f} s"))

    for frame in _salvaged(container, stream, note):
        time = 0.0 if last is None else last + step
        stamp = frame.dts if avi else frame.pts
        if stamp is not None:
            stated = float(stamp * unit)
            if origin is None or stated - origin < (0 if last is None else last - 1):
                origin = stated - time
            time = round(stated - origin, 6)
        last = time if last is None else max(time, last + 0.001)
        if last >= from_s:
            yield Frame(upright(frame, reformatter, float(stream.sample_aspect_ratio or 1)), last)


def upright(frame: av.VideoFrame, reformatter: VideoReformatter, pixel_aspect: float = 1) -> Array:
    """The picture as a player shows it: deinterlaced, with square pixels, turned and flipped."""
    check_size(frame.width, frame.height)
    matrix = Colorspace.ITU709 if frame.colorspace in RARE_MATRICES else None
    image: Array = reformatter.reformat(frame, None, None, "bgr24", matrix, matrix, threads=1).to_ndarray()
    width = min(max(round(frame.width * pixel_aspect), 1), MAX_SIDE)
    if frame.interlaced_frame or width != frame.width:
        # One field alone, since the two together turn a moving finger into a comb.
        image = cv2.resize(image[::2] if frame.interlaced_frame else image, (width, frame.height))
    # `frame.rotation` takes a mirrored picture for one upside down, and `frame.side_data` keeps the frame alive.
    display = SideDataContainer(frame).get("DISPLAYMATRIX")  # type: ignore[call-arg]
    if display is None:
        return image
    (x_to_x, x_to_y, _), (y_to_x, y_to_y, _), _ = np.frombuffer(bytes(display), np.int32).reshape(3, 3).tolist()
    if abs(x_to_y) > abs(x_to_x):
        image, x_to_x, y_to_y = cv2.transpose(image), y_to_x, x_to_y
    flip = {(True, False): 1, (False, True): 0, (True, True): -1}.get((x_to_x < 0, y_to_y < 0))
    return image if flip is None else cv2.flip(image, flip)


def _salvaged(
    container: InputContainer, stream: av.VideoStream, note: Callable[[str], None]
) -> Iterator[av.VideoFrame]:
    """The frames that decode. `note` is told of each fault, with {} for the time."""
    garbled, cut_short = "data is lost or garbled at about {}", "it breaks off at about {}"
    unread, end_s = len(stream.index_entries), 0.0
    try:
        for packet in container.demux():  # the sound too, as the stated length may be the sound's
            if packet.is_corrupt:
                note(garbled)
            if (stamp := packet.pts or packet.dts) is not None and packet.time_base:
                end_s = max(end_s, float((stamp + (packet.duration or 0)) * packet.time_base))
            if packet.stream is not stream:
                continue
            unread -= bool(packet.size) or stamp is not None
            try:
                frames = stream.decode(packet) if packet.size else []
            except av.FFmpegError:
                note(garbled)
                continue
            if any(frame.is_corrupt for frame in frames):
                note(garbled)
            yield from frames
    except (av.InvalidDataError, av.EOFError):
        note(cut_short)
    try:
        yield from stream.decode(None)
    except av.FFmpegError:
        note(cut_short)
    if end_s < _stated_end(container, stream) - SHORTFALL_S:
        note(cut_short)
    if unread > 0:
        note(f"it lacks {unread} of the frames that it lists")


def _stated_end(container: InputContainer, stream: av.VideoStream) -> float:
    """When the header says that the file ends. 0 for formats whose length is only guessed, or read off the end."""
    kind = container.format.name.split(",")[0]
    if kind == "avi":
        return float(stream.frames * (stream.time_base or 0))
    if kind in ("mov", "matroska", "flv", "asf", "mxf"):
        return ((container.duration or 0) + min(container.start_time or 0, 0)) / av.time_base
    return 0.0
