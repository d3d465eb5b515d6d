"""One step in the labeller, and how steps from several tabs merge."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import msgspec
from msgspec.structs import replace

from signcam.core.errors import SigncamError
from signcam.core.text import clean_name
from signcam.segmenters.values import FINGERSPELLING, NOD, SHAKE
from signcam.sessions.labels import HeadKeyframe, Label, Labels, Mark, PersonEntry, TierEntry, gaps, with_present

BUILT_IN = FINGERSPELLING, NOD, SHAKE
# Exports name a tier's other sides, and other people's tiers, in these ways.
RESERVED = re.compile(r"^(not|suggested)( |$)|@\d+$| \(\d+\)$", re.IGNORECASE)


class Conflict(SigncamError):
    """An edit was made without knowledge of another at the same place."""


@dataclass(frozen=True)
class Edit:
    """`seen` holds what its author knew to overlap the additions, and left in place."""

    id: str
    remove: tuple[Mark, ...] = ()
    add: tuple[Mark, ...] = ()
    seen: tuple[Mark, ...] = ()
    force: bool = False

    @classmethod
    def from_record(cls, record: Any, person: int = 1) -> "Edit":
        """Marks that name nobody are this person's."""
        try:
            remove, add, seen = (
                tuple(_mark({"person": person, **mark}) for mark in record.get(key, ()))
                for key in ("remove", "add", "seen")
            )
            return cls(str(record["id"])[:64], remove, add, seen, record.get("force") is True)
        except msgspec.ValidationError as error:
            raise SigncamError(f"The edit is refused: {str(error).rstrip('.')}.") from None
        except (AttributeError, KeyError, TypeError, UnicodeError):
            raise SigncamError("An edit needs an id, and lists of spans or head boxes to remove and add.") from None


def edited(labels: Labels, edit: Edit) -> Labels:
    """Edits at different places merge. At the same place the later is refused; if forced, it replaces the overlap."""
    if edit.id in labels.applied:
        return labels
    lanes = {(mark.tier, mark.person) for mark in (*edit.remove, *edit.add) if isinstance(mark, Label)}
    near, far = Counter[Mark]([*labels.heads, *labels.tiers, *labels.people]), []
    for span in labels.spans:
        if (span.tier, span.person) in lanes:
            near[span] += 1
        else:
            far.append(span)
    removed = Counter(edit.remove)
    kept, seen = near - removed, set(edit.seen)
    unseen = Counter(mark for mark in _clashing(kept.elements(), edit.add) if mark not in seen)
    if (unseen or removed - near) and not edit.force:
        raise Conflict("This stretch was changed in another tab.")
    added = [*edit.add, *_remains(unseen.elements(), edit.add)]
    heirs = {
        new: extra
        for old in (*removed, *unseen)
        if (extra := labels.unknown.get(old))
        for new in _clashing(added, [old])
    }
    after = Labels.of(
        [*far, *(kept - unseen).elements(), *added],
        revision=labels.revision + 1,
        applied=(*labels.applied, edit.id),
        unknown={**heirs, **labels.unknown},
    )
    _check_tiers(labels, after, edit)
    return after


def _check_tiers(before: Labels, after: Labels, edit: Edit) -> None:
    names = [*BUILT_IN, *(entry.tier for entry in after.tiers)]
    for entry in edit.add:
        if isinstance(entry, TierEntry) and entry not in before.tiers:
            if [name.casefold() for name in names].count(entry.tier.casefold()) > 1:
                raise SigncamError(f"There is a tier called {entry.tier!r} already.")
            if not entry.tier or clean_name(entry.tier) != entry.tier or RESERVED.search(entry.tier):
                raise SigncamError(f"A tier cannot be called {entry.tier!r}: choose a plain name.")
    if lost := {span.tier for span in after.spans}.difference(names):
        raise SigncamError(f"There are spans on {min(lost)!r}, but no such tier.")
    for tier in (entry.tier for entry in before.tiers if entry.locked):
        old, new = (
            sorted((m.start, m.end, m.text) for m in marks if isinstance(m, Label) and m.tier == tier and m.present)
            for marks in (edit.remove, edit.add)
        )
        if old != new:
            raise SigncamError(f"{tier!r} is tied to other tiers of its ELAN file, so change its spans in ELAN.")


def _place(mark: Mark) -> Hashable:
    match mark:
        case Label():
            return Label, mark.tier, mark.person
        case HeadKeyframe():
            return HeadKeyframe, mark.time, mark.person
        case TierEntry():
            return TierEntry, mark.tier
    return PersonEntry, mark.person


def _clashing(marks: Iterable[Mark], others: Sequence[Mark]) -> Iterator[Mark]:
    """The marks that are at the place of one of the others."""
    places: dict[Hashable, list[Any]] = defaultdict(list)
    for other in others:
        places[_place(other)].append((other.start, other.end) if isinstance(other, Label) else (0, 0))
    starts = {place: sorted(start for start, _ in edges) for place, edges in places.items()}
    reach = {place: [-1, *accumulate((end for _, end in sorted(edges)), max)] for place, edges in places.items()}
    for mark in marks:
        place = _place(mark)
        if place in places and (
            not isinstance(mark, Label) or reach[place][bisect_left(starts[place], mark.end)] > mark.start
        ):
            yield mark


def _remains(marks: Iterable[Mark], added: Sequence[Mark]) -> Iterator[Label]:
    for mark in marks:
        if isinstance(mark, Label):
            over = [other for other in added if _place(other) == _place(mark)]
            yield from (replace(mark, start=start, end=end) for start, end in gaps(over, mark.end, mark.start))


def _mark(record: dict[str, Any]) -> Mark:
    if "box" in record:
        return msgspec.convert(record, HeadKeyframe)
    if "start" in record:
        return msgspec.convert(with_present(record), Label)
    if "tier" in record:
        return msgspec.convert(record, TierEntry)
    if record.keys() & {"name", "hand", "ignored"}:
        return msgspec.convert(record, PersonEntry)
    raise KeyError
