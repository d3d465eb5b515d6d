"""A label file as it stands, whatever its format: named tiers of timed text, with nothing yet made of them."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from signcam.core.text import MAX_NAME, clean_name
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.annotations import Status
from signcam.sessions.edits import BUILT_IN
from signcam.sessions.labels import Label

_OWN_NAME = re.compile(r"(?:(not|suggested)(?: |(?=@|$)))?(.*?)(?:@(\d{1,6}))?(?: \(\d+\))?", re.IGNORECASE | re.DOTALL)


class Interval(NamedTuple):
    start: float
    end: float
    text: str = ""


class Meaning(NamedTuple):
    """What a tier's spans plainly are. With no `person`, the file gives no number."""

    tier: str
    status: Status
    person: int | None = None


@dataclass(frozen=True)
class FileTier:
    """A `locked` tier is tied to others. A `bare` one is all of a file that has no tiers."""

    name: str
    spans: list[Interval]
    participant: str = ""
    meaning: Meaning | None = None
    locked: bool = False
    bare: bool = False


@dataclass(frozen=True)
class LabelFile:
    """`media` has the names of the recordings that the file says it is for."""

    name: str
    tiers: list[FileTier]
    media: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def checked(start: float, end: float, text: str = "") -> Interval:
    Label(start, end, text=text)
    return Interval(start, end, text)


def table_tier(name: str, spans: list[Interval], participant: str = "") -> FileTier:
    return FileTier(clean_name(name[:MAX_NAME]), spans, participant, meaning_of(name))


def meaning_of(name: str, written_by_signcam: bool = False) -> Meaning | None:
    """For a tier named as signcam names them, such as `not fingerspelling` or `suggested nod@2`."""
    parts = _OWN_NAME.fullmatch(name.strip())
    assert parts
    side, tier, person = (parts[1] or "").lower(), parts[2].strip(), int(parts[3]) if parts[3] else None
    if re.fullmatch(rf"({FINGERSPELLING})? ?\d*", tier, re.IGNORECASE) and (side or tier[:1].isalpha()):
        tier = FINGERSPELLING  # overlapping spans once went on `fingerspelling 2`
    elif tier.lower() in BUILT_IN:
        tier = tier.lower()
    elif not written_by_signcam:
        return None
    return Meaning(tier, "rejected" if side == "not" else "suggested" if side else "confirmed", person)
