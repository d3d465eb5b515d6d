"""The files that analysis leaves for a video, and the receipt that vouches for them."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import IO, Any

from signcam.core.errors import SigncamError
from signcam.stream.offline.locations import Fingerprint, below, filesystem, fingerprint, is_url, shown

FRAMES, SPANS, ELAN, RECEIPT = ".jsonl", ".spans.csv", ".eaf", ".receipt.json"
UNFINISHED = ".unfinished"
FORMAT = 1


@dataclass(frozen=True)
class Receipt:
    """What a result was made from, and what its files held. It is written last: without it, nothing is finished."""

    video: str
    source: Fingerprint
    settings: dict[str, Any]
    files: dict[str, Fingerprint]
    frames: int
    spans: int
    damage: str | None
    format: int = FORMAT


@dataclass(frozen=True)
class Output:
    """The files in `folder` that are called `name` and a suffix. A name may include subfolders."""

    folder: str
    name: str

    def location(self, suffix: str) -> str:
        return below(self.folder, self.name + suffix)

    def exists(self, suffix: str) -> bool:
        system, path = filesystem(self.location(suffix))
        return bool(system.exists(path))

    def read(self, suffix: str) -> bytes:
        system, path = filesystem(self.location(suffix))
        return bytes(system.cat_file(path))

    def receipt(self) -> Receipt | None:
        """None if it is missing or damaged."""
        with suppress(FileNotFoundError, NotADirectoryError, ValueError, TypeError, KeyError):
            receipt = Receipt(**json.loads(self.read(RECEIPT)))
            if all({"sha256", "stamp"} <= set(each) for each in (receipt.source, *dict(receipt.files).values())):
                return receipt
        return None

    def sign(self, receipt: Receipt) -> None:
        with self.writing(RECEIPT) as file:
            file.write(json.dumps(asdict(receipt), indent=1).encode() + b"\n")

    def is_untouched(self, suffix: str, receipt: Receipt | None) -> bool:
        """Whether the file still holds what the receipt says was written."""
        if receipt is None or suffix not in receipt.files:
            return False
        try:
            return (
                fingerprint(self.location(suffix), receipt.files[suffix])["sha256"] == receipt.files[suffix]["sha256"]
            )
        except SigncamError:
            return False

    @contextmanager
    def writing(self, suffix: str) -> Iterator[IO[bytes]]:
        """A file that gets its name only once it is whole."""
        system, path = filesystem(self.location(suffix))
        parts = filesystem(below(self.folder, UNFINISHED))[1]
        prefix = f"{parts}/{short_hash(self.name + suffix)}"
        system.makedirs(parts, exist_ok=True)
        with suppress(FileNotFoundError):
            for other in system.ls(parts, detail=False):
                if other.startswith(prefix):  # left by a worker that was killed
                    system.rm_file(other)
        part = f"{prefix}-{secrets.token_hex(4)}.part"
        try:
            with system.open(part, "wb") as file:
                yield file
                if not is_url(self.folder):
                    file.flush()
                    os.fsync(file.fileno())
            system.mv(part, path)
        except BaseException:
            with suppress(OSError):
                system.rm_file(part)
            raise


def prepare(folder: str, subfolders: set[str]) -> None:
    """Make the folders, so that a place that cannot be written to fails once, and before any work."""
    system, root = filesystem(folder)
    if system.isfile(root):
        raise SigncamError(f"{shown(folder)} is a file, but the results need a folder.")
    try:
        for name in (UNFINISHED, *subfolders):
            system.makedirs(filesystem(below(folder, name))[1], exist_ok=True)
        trial = filesystem(below(folder, f"{UNFINISHED}/{secrets.token_hex(4)}"))[1]
        system.open(trial, "wb").close()
        system.rm_file(trial)
    except (OSError, NotImplementedError) as error:
        reason = getattr(error, "strerror", None) or str(error) or "it is read-only"
        raise SigncamError(f"Results cannot be written to {shown(folder)}: {reason}.") from None


def tidy(folder: str) -> None:
    """Remove the folder of unfinished files, if it is empty."""
    system, path = filesystem(below(folder, UNFINISHED))
    with suppress(OSError):
        system.rmdir(path)


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]
