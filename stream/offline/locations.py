"""Files named by an absolute local path, or by any URL that fsspec can open."""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePath
from typing import Any, TypedDict

import fsspec

from signcam.core.errors import SigncamError
from signcam.core.secrets import public, without_secrets
from signcam.media.decoding import check_file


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
    """Fit for messages and receipts."""
    return public(location)


def name_of(location: str) -> PurePath:
    """The last part of the path."""
    return PurePath(PurePath(shown(location).partition("::")[0] if is_url(location) else location).name)


def filesystem(location: str) -> tuple[Any, str]:
    """fsspec's file system for a location, and the path within it."""
    if not is_url(location):
        return fsspec.filesystem("file"), location
    with explained(location):
        # A signed address is good only as it was written.
        options = {"encoded": True} if re.match(r"https?://\S*\?", location) else {}
        system, path = fsspec.url_to_fs(location, **options)
        system.invalidate_cache()
        return system, path


@contextmanager
def explained(location: str) -> Iterator[None]:
    try:
        yield
    except SigncamError:
        raise
    except FileNotFoundError:
        raise SigncamError(f"There is no file at {shown(location)}, or it cannot be reached.") from None
    except Exception as error:  # each protocol's package has errors of its own
        reason = getattr(error, "strerror", None) or getattr(error, "message", None) or str(error)
        raise SigncamError(f"{shown(location)} cannot be opened: {without_secrets(reason).rstrip('.')}.") from None


@contextmanager
def local_copy(location: str) -> Iterator[Path]:
    """A remote file is fetched whole, as many servers cannot jump about in one."""
    if not is_url(location):
        yield Path(location)
        return
    system, path = filesystem(location)
    with tempfile.TemporaryDirectory(prefix="signcam-") as folder:
        copy = Path(folder, "copy").with_suffix(name_of(location).suffix)
        with explained(location):
            system.get_file(path, str(copy))
        yield copy


def size_of(location: str) -> int:
    """Above 0, and the same for every file whose size is not at hand."""
    try:
        return Path(location).stat().st_size + 1
    except OSError:
        return 1


def stamp_of(location: str) -> list[int] | None:
    if is_url(location):
        return None
    status = Path(location).stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]


def fingerprint(location: str, known: Fingerprint | None = None, copy: Path | None = None) -> Fingerprint:
    """`copy` is the file's local copy, if the caller has made one."""
    with nullcontext(copy) if copy else local_copy(location) as path:
        check_file(path, shown(location))
        stamp = stamp_of(location)
        if stamp and known and known["stamp"] == stamp:
            return known
        try:
            with path.open("rb") as file:
                return {"sha256": hashlib.file_digest(file, "sha256").hexdigest(), "stamp": stamp}
        except PermissionError:
            raise SigncamError(f"You do not have permission to read {shown(location)}.") from None


def below(folder: str, name: str) -> str:
    """In a chain such as `zip://clips::s3://bucket/a.zip`, the first URL is the one that names the file."""
    if not is_url(folder):
        return str(Path(folder, name))
    protocol, rest = folder.split("://", 1)
    path, chain, outer = rest.partition("::")
    return f"{protocol}://{path}{'' if path.endswith('/') or not path else '/'}{name}{chain}{outer}"
