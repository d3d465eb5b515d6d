"""Users' text, made fit for a name, a file or a terminal."""

import re
import unicodedata
from pathlib import PurePath

from signcam.core.errors import SigncamError

MAX_NAME = 200
MAX_FILE_NAME_BYTES = 200
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Control characters, and those that turn the text after them round.
_STEERING = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


def clean_name(name: str) -> str:
    """One line of plain text."""
    if len(name) > MAX_NAME:
        raise SigncamError(f"A title or a name may have at most {MAX_NAME} characters.")
    return " ".join(_STEERING.sub(" ", name).split())


def file_stem(text: str) -> str:
    """What every file system allows of the text, which may be nothing."""
    stem = re.sub(r'[\\/:*?"<>|]', "-", clean_name(text[:MAX_NAME]))
    stem = stem.encode()[:MAX_FILE_NAME_BYTES].decode(errors="ignore").strip(". ")
    return f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem


def folded(name: str) -> str:
    """The same whatever the letter case, or the way that a system stores accents."""
    return unicodedata.normalize("NFC", name).casefold()


def same_stem(one: str, other: str) -> bool:
    return folded(PurePath(one).stem) == folded(PurePath(other).stem)


def printable(text: str) -> str:
    """A name must not steer the terminal."""
    return _STEERING.sub("?", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
