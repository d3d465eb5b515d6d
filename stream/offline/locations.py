"""Files named by an absolute local path, or by any URL that fsspec can open."""

import hashlib
import os
import re
import time
from collections import deque
from collections.abc import Generator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, TypedDict

import fsspec
import numpy as np

from signcam.core.errors import SigncamError
from signcam.media.decoding import Frame, check_file, read_frames
from signcam.stream.offline.ahead import ahead
from signcam.stream.offline.jobs.workers import Report

REPORT_EVERY_S = 0.25


class Fingerprint(TypedDict):
    """`stamp` is what the system says of a local file. While that stays the same, the file need not be read again."""

    sha256: str
    stamp: list[int] | None


def locate(name: str | os.PathLike[str]) -> str:
    """A URL as it is, or else an absolute path, which means the same on every worker."""
    text = os.fspath(name)
    if text.startswith("file://"):
        return filesystem(text)[1]
    if re.match(r"(\w+::)*[\w+.-]{2,}://", text):
        return text
    path = Path(text).absolute()
    return str(path.resolve() if ".." in path.parts else path)


def is_url(location: str) -> bool:
    return "://" in location


def shown(location: str) -> str:
    """Fit for messages and receipts: without the user name and password that a URL may hold."""
    return re.sub(r"(?<=://)[^/]*@", "", location)


def filesystem(location: str) -> tuple[Any, str]:
    """fsspec's file system for a location, and the path within it."""
    if not is_url(location):
        return fsspec.filesystem("file"), location
    try:
        return fsspec.url_to_fs(location, use_listings_cache=False)
    except Exception as error:  # each protocol's package has errors of its own
        raise SigncamError(f"{shown(location)} cannot be opened: {str(error).rstrip('.')}.") from None


def fingerprint(location: str, known: Fingerprint | None = None) -> Fingerprint:
    stamp = None
    if not is_url(location):
        check_file(Path(location), location)
        status = Path(location).stat()
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
        if known and known["stamp"] == stamp:
            return known
    system, path = filesystem(location)
    if not system.isfile(path):
        raise SigncamError(f"There is no file at {shown(location)}, or it cannot be reached.")
    digest = hashlib.sha256()
    try:
        with system.open(path, "rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    except PermissionError:
        raise SigncamError(f"You do not have permission to read {shown(location)}.") from None
    return {"sha256": digest.hexdigest(), "stamp": stamp}


def below(folder: str, name: str) -> str:
    """In a chain such as `zip://clips::s3://bucket/a.zip`, the first URL is the one that names the file."""
    if not is_url(folder):
        return str(Path(folder, name))
    protocol, rest = folder.split("://", 1)
    path, chain, outer = rest.partition("::")
    return f"{protocol}://{path}{'' if path.endswith('/') or not path else '/'}{name}{chain}{outer}"


def read_video(location: str, report: Report, overlap: bool) -> Generator[Frame, None, None]:
    """The frames. With `overlap`, they are decoded on a second thread while the caller works on earlier ones."""
    # Once it has freed a block this large, glibc reuses the memory of pictures instead of mapping each afresh.
    np.empty(30_000_000, np.uint8)
    shares: deque[float] = deque([0.0], maxlen=1)
    with ExitStack() as stack:
        file = Path(location)
        if is_url(location):
            system, path = filesystem(location)
            file = stack.enter_context(system.open(path, "rb"))
        frames = stack.enter_context(closing(read_frames(file, shown(location), shares.append)))
        reported = time.monotonic()
        for frame in stack.enter_context(ahead(frames)) if overlap else frames:
            if time.monotonic() > reported + REPORT_EVERY_S:
                reported = time.monotonic()
                report(shares[0])
            yield frame
