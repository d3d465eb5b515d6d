"""The files that analysis leaves for a video. Only one that is still as signcam wrote it is ever replaced."""

import hashlib
import re
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace
from platformdirs import user_cache_path

from signcam.core.errors import SigncamError
from signcam.core.files import if_free, make_folder, put_in_place
from signcam.core.secrets import without_secrets
from signcam.stream.offline.analyze.receipt import Receipt
from signcam.stream.offline.locations import (
    Fingerprint,
    below,
    explained,
    filesystem,
    fingerprint,
    is_url,
    shown,
    stamp_of,
)
from signcam.stream.offline.tracking import CHECKPOINT

FRAMES, SPANS, ELAN, RECEIPT = ".jsonl", ".spans.csv", ".eaf", ".receipt.json"
UNFINISHED = ".unfinished"
WAIT_TRIES = 1200
BUCKET_STORES = {"s3", "gs", "gcs", "abfs"}


@dataclass(frozen=True)
class Output:
    """The files in `folder` that are called `name` and a suffix. A name may include subfolders.

    `owner` is the video that their receipt named when the name was chosen.
    """

    folder: str
    name: str
    owner: str = ""

    def location(self, suffix: str) -> str:
        return below(self.folder, self.name + suffix)

    def exists(self, suffix: str) -> bool:
        system, path = filesystem(self.location(suffix))
        return bool(system.lexists(path))

    def read(self, suffix: str) -> bytes:
        system, path = filesystem(self.location(suffix))
        return bytes(system.cat_file(path))

    def receipt(self) -> Receipt | None:
        """None if it is missing or damaged."""
        with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return Receipt.parse(self.read(RECEIPT))
        return None

    def is_current(self, suffix: str, receipt: Receipt | None) -> bool:
        """Whether the file holds what the receipt says was written."""
        return receipt is not None and self._holds(suffix, receipt.files)

    def is_someones_work(self, suffix: str, receipt: Receipt | None) -> bool:
        ours = receipt is not None and (self._holds(suffix, receipt.files) or self._holds(suffix, receipt.replaced))
        return not ours and self.exists(suffix)

    @contextmanager
    def working(self, wait: bool = False) -> Iterator[Path]:
        """A local folder for this output's unfinished files. It stays only if a later run can go on from it."""
        folder = _unfinished(self.folder) / short_hash(shown(self.location("")))
        with ExitStack() as stack:
            for _ in range(WAIT_TRIES if wait else 3):
                with suppress(FileNotFoundError):  # another run is clearing the folder away
                    if stack.enter_context(if_free(make_folder(folder) / "lock")):
                        break
                time.sleep(0.05)
            else:
                raise SigncamError(f"Another signcam is writing {shown(self.location(FRAMES))} right now.")
            try:
                yield folder
                (folder / CHECKPOINT).unlink(missing_ok=True)
            finally:
                _clear(folder)

    def publish(self, parts: Mapping[str, Path], receipt: Receipt, earlier: Receipt | None, folder: Path) -> None:
        """Give finished files their names."""
        before = earlier.files if earlier else {}
        replaced = {
            suffix: fingerprint(self.location(suffix), before.get(suffix))
            for suffix in parts
            if self._is_filled(suffix)
        }
        files = {**receipt.files, **{suffix: fingerprint(str(part)) for suffix, part in parts.items()}}
        self._sign(replace(receipt, files=files, replaced=replaced), folder)
        for suffix, part in parts.items():
            put(part, self.location(suffix))
        if parts:  # a file's stamp changes as it moves
            files |= {suffix: {**files[suffix], "stamp": stamp_of(self.location(suffix))} for suffix in parts}
            self._sign(replace(receipt, files=files, replaced={}), folder)

    def _is_filled(self, suffix: str) -> bool:
        system, path = filesystem(self.location(suffix))
        return bool(system.isfile(path) and system.size(path))

    def _sign(self, receipt: Receipt, folder: Path) -> None:
        (part := folder / "receipt").write_bytes(receipt.to_bytes())
        put(part, self.location(RECEIPT))

    def _holds(self, suffix: str, files: Mapping[str, Fingerprint]) -> bool:
        with suppress(SigncamError):
            return (
                suffix in files
                and fingerprint(self.location(suffix), files[suffix])["sha256"] == files[suffix]["sha256"]
            )
        return False


def put(part: Path, location: str) -> None:
    if is_url(location):
        system, path = filesystem(location)
        with explained(location):
            system.put_file(str(part), path)
    else:
        put_in_place(part, Path(location))


def prepare(folder: str, subfolders: set[str]) -> None:
    """Make the folders, so that a place that cannot be written to fails once, and before any work."""
    system, root = filesystem(folder)
    try:
        if system.isfile(root):
            raise SigncamError(f"{shown(folder)} is a file, but the results need a folder.")
        if folder.partition("://")[0] in BUCKET_STORES and not system.exists(bucket := root.partition("/")[0]):
            raise SigncamError(f"There is no bucket {bucket!r}, and signcam does not make one.")
        for path in (root, *(filesystem(below(folder, name))[1] for name in subfolders)):
            system.makedirs(path, exist_ok=True)
        system.pipe_file(trial := filesystem(below(folder, f".{secrets.token_hex(4)}"))[1], b"")
        system.rm_file(trial)
    except SigncamError:
        raise
    except Exception as error:  # each protocol's package has errors of its own
        reason = getattr(error, "strerror", None) or without_secrets(str(error)) or "it is read-only"
        raise SigncamError(f"Results cannot be written to {shown(folder)}: {reason}.") from None


def tidy(folder: str) -> None:
    """Clear away what stopped workers left, apart from what a later run can go on from."""
    for each in _unfinished(folder).glob("*/"):
        if re.fullmatch("[0-9a-f]{12}", each.name):
            with suppress(OSError), if_free(each / "lock") as free:
                if free:
                    _clear(each)
    with suppress(OSError):
        _unfinished(folder).rmdir()


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]


def _unfinished(folder: str) -> Path:
    return user_cache_path("signcam", appauthor=False) / "unfinished" if is_url(folder) else Path(folder, UNFINISHED)


def _clear(folder: Path) -> None:
    if not (folder / CHECKPOINT).exists():
        shutil.rmtree(folder, ignore_errors=True)
