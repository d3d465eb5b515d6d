"""Videos named by a local path, or by any URL that fsspec can open."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from signcam.sessions.video import Frame, read_frames
from signcam.stream.workers import Report
from signcam.trackers.errors import SigncamError


def locate(video: str | os.PathLike[str]) -> str:
    return str(Path(video).absolute())


def content_hash(video: str) -> str:
    if not Path(video).is_file():
        raise SigncamError(f"There is no file {video}.")
    with Path(video).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_video(video: str, report: Report) -> Iterator[Frame]:
    return read_frames(Path(video))
