"""Private folders, whole-or-nothing writes, locks and versioned JSON."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from filelock import BaseFileLock, FileLock, Timeout

from signcam.core.errors import SigncamError

FORMAT = 2
PART_PREFIX = ".part-"


def make_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def make_file(path: Path) -> Path:
    """Created ahead of its writer, which would let everyone read it."""
    path.touch(mode=0o600)
    return path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A private file to write, which takes the place of `path` only once it is whole and on the disk."""
    try:
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=PART_PREFIX, suffix=path.suffix)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # the part's own name means nothing to a user
    os.close(handle)
    part = Path(name).absolute()
    try:
        yield part
        part.chmod(0o600)  # the writer may have made it anew
        put_in_place(part, path)
    finally:
        part.unlink(missing_ok=True)


def put_in_place(part: Path, path: Path) -> None:
    """Give a finished file its name, so that even a power cut leaves the old file or the new one."""
    sync(part)
    part.replace(path)
    if sys.platform != "win32":
        sync(path.parent)


def sync(path: Path) -> None:
    handle = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def lock(path: Path) -> BaseFileLock:
    """The system lets go of it when its process dies, however that happens."""
    return FileLock(path, mode=0o600, thread_local=False)


@contextmanager
def if_free(path: Path) -> Iterator[bool]:
    """True, and holding the lock, unless someone else has it."""
    try:
        held = lock(path).acquire(blocking=False)
    except Timeout:
        yield False
        return
    with held:
        yield True


def write_json(path: Path, content: dict[str, Any]) -> None:
    """Write it in today's format. If `content` was read from an older one, that file is kept, as `NAME.v1.json`."""
    version = content.get("format", FORMAT)
    if version < FORMAT and not (original := path.with_suffix(f".v{version}.json")).exists():
        with replacing(original) as part:
            part.write_bytes(path.read_bytes())
    with replacing(path) as part:
        part.write_bytes(msgspec.json.encode({"format": FORMAT} | content | {"format": FORMAT}) + b"\n")


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, Any])
        newer = content["format"] > FORMAT
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged(path) from None
    if newer:
        raise SigncamError(f"{path} has format {content['format']}, which needs a later release of signcam.")
    return content


def damaged(path: Path) -> SigncamError:
    return SigncamError(f"{path} is damaged; signcam has left it as it is.")
