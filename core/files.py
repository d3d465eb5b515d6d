"""Private folders, whole-or-nothing writes, locks and versioned JSON."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from signcam.core.errors import SigncamError

FORMAT = 1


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
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".part-", suffix=path.suffix)
    os.close(handle)
    part = Path(name).absolute()
    try:
        yield part
        with part.open("rb+") as written:
            os.fsync(written.fileno())
        part.chmod(0o600)  # the writer may have made it anew
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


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
    with replacing(path) as part:
        part.write_text(json.dumps({"format": FORMAT, **content}, allow_nan=False) + "\n", encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
        newer = content["format"] > FORMAT
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged(path) from None
    if newer:
        raise SigncamError(f"{path} has format {content['format']}, which needs a later release of signcam.")
    return content


def damaged(path: Path) -> SigncamError:
    return SigncamError(f"{path} is damaged; signcam has left it as it is.")
