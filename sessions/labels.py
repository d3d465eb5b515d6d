"""What a user confirmed. The model's suggestions are never stored here, and time without a label is unreviewed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from signcam.core.errors import SigncamError
from signcam.core.files import damaged, read_json, write_json
from signcam.core.text import NOT_XML, clean_name
from signcam.core.values import Box
from signcam.segmenters.values import FINGERSPELLING

MAX_SECONDS = 1000 * 3600  # within ELAN's 32-bit milliseconds
MAX_TEXT = 10_000
MAX_LABELS = 200_000
REMEMBERED_EDITS = 200

PersonNumber = Annotated[int, Meta(ge=0, le=1_000_000)]


class Label(Struct, frozen=True, order=True, gc=False):
    """From `start` up to `end`, in seconds, a person's tier occurs or does not. Only imported labels ever overlap."""

    start: float
    end: float
    present: bool = True
    text: str = ""
    tier: str = FINGERSPELLING
    person: PersonNumber = 1

    def __post_init__(self) -> None:
        if not 0 <= self.start <= self.end <= MAX_SECONDS:
            raise SigncamError(
                f"A span cannot run from {self.start} s to {self.end} s: it must go forward, within 0 to 1,000 hours."
            )
        if len(self.text) > MAX_TEXT:
            raise SigncamError(f"The text at {self.start} s is past the limit of {MAX_TEXT:,} characters.")
        if not self.text.isprintable() and NOT_XML.search(self.text):
            raise SigncamError(f"The text at {self.start} s holds a control character.")


class HeadKeyframe(Struct, frozen=True, order=True):
    """Where a person's head really is in the frame at `time`."""

    time: float
    box: Box
    person: PersonNumber = 1

    def __post_init__(self) -> None:
        if not (0 <= self.time <= MAX_SECONDS and all(abs(n) < 1e6 for n in self.box) and min(self.box[2:]) > 0):
            raise SigncamError("A head keyframe needs a time in the video and a box with a width and a height.")


class TierEntry(Struct, frozen=True):
    """A tier of the user's own. A `locked` one is tied to others in their ELAN file, so its spans stay as they are."""

    tier: str
    locked: bool = False


class PersonEntry(Struct, frozen=True, order=True):
    """What the user has said of a person."""

    person: PersonNumber
    name: str = ""
    hand: Literal["auto", "left", "right"] = "auto"
    ignored: bool = False

    def __post_init__(self) -> None:
        if clean_name(self.name) != self.name:
            raise SigncamError("A person's name must be one line of text, with no space at either end.")


Mark = Label | HeadKeyframe | TierEntry | PersonEntry
_LISTS: dict[str, type[Any]] = {
    "spans": Label,
    "annotations": Label,
    "heads": HeadKeyframe,
    "tiers": TierEntry,
    "people": PersonEntry,
}


@dataclass(frozen=True)
class Labels:
    """`applied` names the latest edits, so that one sent twice is applied once.

    `unknown` has the keys of a mark that signcam does not know, and under None those of the file. They are kept.
    """

    spans: tuple[Label, ...] = ()
    heads: tuple[HeadKeyframe, ...] = ()
    tiers: tuple[TierEntry, ...] = ()
    people: tuple[PersonEntry, ...] = ()
    revision: int = 0
    applied: tuple[str, ...] = ()
    unknown: Mapping[Mark | None, dict[str, Any]] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, marks: Iterable[Mark], **rest: Any) -> "Labels":
        kinds: dict[type, list[Any]] = {kind: [] for kind in _LISTS.values()}
        for mark in marks:
            kinds[type(mark)].append(mark)
        spans, heads, tiers, people = kinds.values()
        if len(spans) + len(heads) > MAX_LABELS:
            raise SigncamError(f"A session holds at most {MAX_LABELS:,} labels.")
        return cls(tuple(sorted(spans)), tuple(sorted(heads)), tuple(tiers), tuple(sorted(people)), **rest)

    @classmethod
    def load(cls, path: Path) -> "Labels":
        """Format 1 is format 2 with one person and one tier."""
        if not path.exists():
            return cls()
        content = read_json(path)
        marks: list[Mark] = []
        unknown: dict[Mark | None, dict[str, Any]] = {None: content}
        try:
            content["spans"] = list(map(with_present, content["spans"]))
            for key, kind in _LISTS.items():
                records, known = content.pop(key, []), set(kind.__struct_fields__)
                for record, mark in zip(records, msgspec.convert(records, list[kind]), strict=True):  # type: ignore[valid-type]
                    marks.append(mark)
                    if not known.issuperset(record):
                        unknown[mark] = {name: value for name, value in record.items() if name not in known}
            revision, applied = int(content.pop("revision", 0)), tuple(content.pop("applied", ()))
        except (KeyError, TypeError, ValueError, AttributeError):
            raise damaged(path) from None
        return cls.of(marks, revision=revision, applied=applied, unknown=unknown)

    @property
    def marks(self) -> tuple[Mark, ...]:
        return *self.spans, *self.heads, *self.tiers, *self.people

    @property
    def ignored(self) -> set[int]:
        return {entry.person for entry in self.people if entry.ignored}

    def lane(self, tier: str, person: int) -> list[Label]:
        return [span for span in self.spans if span.tier == tier and span.person == person]

    def save(self, path: Path) -> None:
        write_json(path, self.to_record())

    def to_record(self) -> dict[str, Any]:
        """Fingerspelling is listed apart from the other tiers, with `spelling` for `present`."""
        spans = [msgspec.to_builtins(each) for each in self._records(s for s in self.spans if s.tier == FINGERSPELLING)]
        for span in spans:
            span["spelling"] = span.pop("present")
            del span["tier"]
        return {
            **self.unknown.get(None, {}),
            "revision": self.revision,
            "spans": spans,
            "annotations": self._records(span for span in self.spans if span.tier != FINGERSPELLING),
            **{key: self._records(getattr(self, key)) for key in ("heads", "tiers", "people")},
            "applied": self.applied[-REMEMBERED_EDITS:],
        }

    def _records(self, marks: Iterable[Mark]) -> Sequence[Any]:
        if self.unknown.keys() <= {None}:
            return list(marks)
        return [msgspec.to_builtins(mark) | self.unknown[mark] if mark in self.unknown else mark for mark in marks]


def with_present(record: dict[str, Any]) -> dict[str, Any]:
    """A span's record, which may have `spelling` for `present`."""
    record["present"] = record.pop("spelling") if "spelling" in record else record["present"]
    return record


def gaps(spans: Iterable[Any], end_s: float, start_s: float = 0.0) -> list[tuple[float, float]]:
    """The stretches of this time that no span covers."""
    found, reached = [], start_s
    for start, end in [*sorted((span.start, span.end) for span in spans), (end_s, end_s)]:
        if reached < min(start, end_s):
            found.append((reached, min(start, end_s)))
        reached = max(reached, end)
    return found
