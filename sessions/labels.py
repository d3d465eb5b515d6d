"""What a person confirmed. The model's suggestions are never stored here, and time without a label is unreviewed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.files import damaged, read_json, write_json
from signcam.core.values import Box

MAX_SECONDS = 1000 * 3600  # within ELAN's 32-bit milliseconds
MAX_TEXT = 10_000
MAX_LABELS = 200_000
REMEMBERED_EDITS = 200
NOT_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # XML cannot hold these


@dataclass(frozen=True, order=True)
class Label:
    """From `start` up to `end`, in seconds, is fingerspelling or is not. Only imported labels ever overlap."""

    start: float
    end: float
    spelling: bool = True
    text: str = ""

    def __post_init__(self) -> None:
        if not 0 <= self.start <= self.end <= MAX_SECONDS:
            raise SigncamError(
                f"A span cannot run from {self.start} s to {self.end} s: it must go forward, within 0 to 1,000 hours."
            )
        if len(self.text) > MAX_TEXT:
            raise SigncamError(f"The text at {self.start} s is past the limit of {MAX_TEXT:,} characters.")
        if NOT_TEXT.search(self.text):
            raise SigncamError(f"The text at {self.start} s holds a control character.")


@dataclass(frozen=True, order=True)
class HeadKeyframe:
    """Where the head really is in the frame at `time`."""

    time: float
    box: Box

    def __post_init__(self) -> None:
        if not (0 <= self.time <= MAX_SECONDS and all(abs(n) < 1e6 for n in self.box) and min(self.box[2:]) > 0):
            raise SigncamError("A head keyframe needs a time in the video and a box with a width and a height.")


Mark = Label | HeadKeyframe


class Conflict(SigncamError):
    """An edit was made without knowledge of another at the same place."""


@dataclass(frozen=True)
class Edit:
    """One step in the labeller. `seen` holds what its author knew to overlap the additions, and left in place."""

    id: str
    remove: tuple[Mark, ...] = ()
    add: tuple[Mark, ...] = ()
    seen: tuple[Mark, ...] = ()
    force: bool = False

    @classmethod
    def from_record(cls, record: Any) -> "Edit":
        try:
            remove, add, seen = (tuple(map(_mark, record.get(key, ()))) for key in ("remove", "add", "seen"))
            return cls(str(record["id"])[:64], remove, add, seen, record.get("force") is True)
        except (AttributeError, KeyError, TypeError, OverflowError):
            raise SigncamError("An edit needs an id, and lists of spans or head boxes to remove and add.") from None


@dataclass(frozen=True)
class Labels:
    """`applied` names the latest edits, so that one sent twice is applied once."""

    spans: tuple[Label, ...] = ()
    heads: tuple[HeadKeyframe, ...] = ()
    revision: int = 0
    applied: tuple[str, ...] = ()

    @classmethod
    def load(cls, path: Path) -> "Labels":
        if not path.exists():
            return cls()
        content = read_json(path)
        try:
            marks = map(_mark, [*content["spans"], *content.get("heads", ())])
            return cls.of(marks, int(content.get("revision", 0)), content.get("applied", ()))
        except (KeyError, TypeError, ValueError, OverflowError):
            raise damaged(path) from None

    @classmethod
    def of(cls, marks: Iterable[Mark], revision: int = 0, applied: Sequence[str] = ()) -> "Labels":
        marks = list(marks)
        if len(marks) > MAX_LABELS:
            raise SigncamError(f"A session holds at most {MAX_LABELS:,} labels.")
        spans = sorted((mark for mark in marks if isinstance(mark, Label)), key=lambda span: (span.start, span.end))
        heads = sorted(mark for mark in marks if isinstance(mark, HeadKeyframe))
        return cls(tuple(spans), tuple(heads), revision, tuple(applied[-REMEMBERED_EDITS:]))

    def save(self, path: Path) -> None:
        write_json(path, self.to_record())

    def to_record(self) -> dict[str, Any]:
        spans, heads = [vars(span) for span in self.spans], [vars(head) for head in self.heads]
        return {"revision": self.revision, "spans": spans, "heads": heads, "applied": self.applied}

    def edited(self, edit: Edit) -> "Labels":
        """Edits at different places merge. At the same place the later one is refused, unless it is forced."""
        if edit.id in self.applied:
            return self
        present, removed = Counter[Mark]([*self.spans, *self.heads]), Counter(edit.remove)
        kept, seen = present - removed, set(edit.seen)
        unseen = Counter(mark for mark in _overlapping(list(kept.elements()), edit.add) if mark not in seen)
        if (unseen or removed - present) and not edit.force:
            raise Conflict("This stretch was changed in another tab.")
        return Labels.of([*(kept - unseen).elements(), *edit.add], self.revision + 1, [*self.applied, edit.id])


def gaps(spans: Iterable[Label], duration: float) -> list[tuple[float, float]]:
    """The stretches of the video that no span covers."""
    found, reached = [], 0.0
    for start, end in [*sorted((span.start, span.end) for span in spans), (duration, duration)]:
        if reached < min(start, duration):
            found.append((reached, min(start, duration)))
        reached = max(reached, end)
    return found


def _overlapping(marks: Sequence[Mark], others: Sequence[Mark]) -> list[Mark]:
    times = {other.time for other in others if isinstance(other, HeadKeyframe)}
    edges = np.array(sorted((other.start, other.end) for other in others if isinstance(other, Label))).reshape(-1, 2)
    spans = [mark for mark in marks if isinstance(mark, Label)]
    reach = np.maximum.accumulate([-1.0, *edges[:, 1]])[np.searchsorted(edges[:, 0], [span.end for span in spans])]
    heads = [mark for mark in marks if isinstance(mark, HeadKeyframe) and mark.time in times]
    return [*(span for span, end in zip(spans, reach.tolist(), strict=True) if end > span.start), *heads]


def _mark(record: Any) -> Mark:
    if "box" in record:
        return HeadKeyframe(record["time"] + 0.0, Box(*(value + 0.0 for value in record["box"])))
    if not isinstance(record["spelling"], bool):
        raise TypeError
    return Label(record["start"] + 0.0, record["end"] + 0.0, record["spelling"], record.get("text", ""))
