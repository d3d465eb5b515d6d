"""What the label readers share: their limit, their result, and the ways corpora write fingerspelling."""

import re
from collections.abc import Iterator, Mapping, Sized
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.sessions.labels import Label

MAX_FILE_BYTES = 64 << 20
SPELLING, NOT_SPELLING, SUGGESTED = "fingerspelling", "not fingerspelling", "suggested"
GLOSS = re.compile(r"(?i:fs)[-:(_]\s?\w|#[^\W\d_]|[^\W\d_](-[^\W\d_])+$")
CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d)(?:[.,](\d{1,9}))?")


@dataclass(frozen=True)
class Reading:
    """A file's labels, and how they were chosen, to tell the user."""

    labels: list[Label]
    note: str = ""


class TierNeeded(SigncamError):
    def __init__(self, problem: str, tiers: Mapping[str, Sized]) -> None:
        self.tiers = {name: len(spans) for name, spans in tiers.items()}
        listed = ", ".join(f"{name!r} ({count})" for name, count in self.tiers.items())
        super().__init__(f"{problem}; choose one with --tier: {listed}.")


@contextmanager
def on_line(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except SigncamError as error:
        raise SigncamError(f"Line {line} of {path.name}: {error}") from None


def is_spelled(text: str) -> bool:
    """True of fs-WORD, fs:WORD, #WORD and W-O-R-D."""
    return bool(GLOSS.match(text.strip()))


def by_gloss(labels: list[Label]) -> list[Label]:
    """Among glosses that mark fingerspelling, every other gloss is a sign. An empty one says nothing."""
    return [replace(label, spelling=is_spelled(label.text)) for label in labels if label.text.strip()]


def clock_seconds(text: str) -> float | None:
    """The value of h:mm:ss.fff or m:ss.fff."""
    if not (clock := CLOCK.fullmatch(text)):
        return None
    hours, minutes, seconds, fraction = clock.groups("0")
    return float(f"{int(hours) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction}")


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise SigncamError(f"{path.name} is past the limit of {MAX_FILE_BYTES >> 20} MB for a label file.")
    return content


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise SigncamError(f"{path.name} is not UTF-8 text; save it again with the encoding UTF-8.") from None
