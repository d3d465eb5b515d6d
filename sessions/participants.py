"""Gives a label file's tiers to the people in a video."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from msgspec.structs import replace

from signcam.core.errors import SigncamError
from signcam.core.text import MAX_NAME, clean_name
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.annotations import near
from signcam.sessions.formats.tiers import Interval
from signcam.sessions.labels import Label, Labels, Mark, PersonEntry, gaps
from signcam.sessions.understanding import Choices, Reading, Understanding

UNASSIGNED = "Unassigned"


@dataclass(frozen=True)
class Cast:
    """The people in a video. `is_sure` if labels that name nobody can only be the `main` person's, who is `signer`.

    `sides` has those on the left and on the right, if two or more stay in view.
    """

    people: Collection[int]
    main: int
    is_sure: bool
    signer: str = ""
    sides: Mapping[str, int] = field(default_factory=dict)


def assign(understanding: Understanding, choices: Choices, cast: Cast, end_s: float) -> tuple[Labels, list[str]]:
    """The labels, and what to tell the user."""
    readings = understanding.readings
    places = {"main": cast.main, **cast.sides}
    given = {name: who if isinstance(who, int) else places.get(who) for name, who in choices.people.items()}
    numbers, notes = _match(readings, {name: who for name, who in given.items() if who is not None}, cast)
    by_person: dict[int, list[Reading]] = defaultdict(list)
    for reading in readings:
        by_person[_number(reading) or numbers.get(reading.source.participant, cast.main)].append(reading)

    marks: list[Mark] = list({each.kept.tier: each.kept for each in readings if each.kept}.values())
    for person, own in (by_person or {cast.main: []}).items():
        labels = list(_reconciled(own))
        if choices.complete and (not own or any(each.marks_spelling for each in own)):
            spelling = [label for label in labels if label.tier == FINGERSPELLING]
            labels += (Label(*gap, False) for gap in gaps(spelling, end_s))
        marks += (replace(label, person=person) for label in labels)
        unnamed = UNASSIGNED if person == numbers.get("") and person not in (cast.main, *cast.people) else ""
        name = next((each.source.participant for each in own if each.labels and each.source.participant), unnamed)
        if name and name != f"Person {person}":
            marks.append(PersonEntry(person, clean_name(name[:MAX_NAME])))
    return Labels.of(marks), notes


def _match(readings: list[Reading], given: Mapping[str, int], cast: Cast) -> tuple[dict[str, int], list[str]]:
    """Each participant's number. One who cannot be told from the others gets a new one, so teaches nothing yet."""
    unnumbered = [each for each in readings if each.labels and not _number(each)]
    names = list(dict.fromkeys(each.source.participant for each in unnumbered))
    if unknown := given.keys() - {*names, ""}:
        raise SigncamError(f"The labels have no participant {min(unknown)!r}; they have {', '.join(map(repr, names))}.")
    if unseen := set(given.values()) - {*cast.people, cast.main}:
        listed = ", ".join(map(str, cast.people)) or "nobody"
        raise SigncamError(f"The video has no person {min(unseen)}; it has {listed}.")

    numbered = {number for each in readings if (number := _number(each))}
    spellers = {each.source.participant for each in unnumbered if each.marks_spelling}
    rivals = (spellers or set(names)) - {""}
    # In signcam's own files, only the main person's tiers have no number.
    is_sure = (cast.is_sure or bool(numbered)) and len(rivals) <= 1 and cast.main not in given.values()
    free, numbers, notes = count(1 + max([cast.main, *cast.people, *numbered])), dict(given), []
    for name in (name for name in names if name not in given):
        is_main = (name == cast.signer or (is_sure and name in rivals)) if name else is_sure or name not in spellers
        numbers[name] = cast.main if is_main else next(free)
        if name in spellers and not is_main:
            who = f"{name!r} is" if name else "was labelled"
            notes.append(
                f"It is not clear who {who}, so those labels wait as person {numbers[name]}: "
                "give them to someone in the labeller, or import again and say who it is."
            )
    return numbers, notes


def _number(reading: Reading) -> int | None:
    return reading.source.meaning and reading.source.meaning.person


def _reconciled(readings: list[Reading]) -> Iterator[Label]:
    """Corpora gloss each hand on its own tier. Where one hand spells, or may, the other's sign confirms nothing."""
    yield from (
        label for each in readings for label in each.labels if each.source.meaning or label.tier != FINGERSPELLING
    )
    derived = [
        label for each in readings for label in each.labels if not each.source.meaning and label.tier == FINGERSPELLING
    ]
    several = sum(each.marks_spelling and not each.source.meaning for each in readings) > 1
    derived = sorted(set(derived) if several else derived)
    unclear = [Interval(label.start, label.end) for label in derived if label.present]
    overlapping = near(unclear + [span for each in readings for span in each.doubtful])
    reach = 0.0
    for label in derived:
        if label.present:
            yield label
        elif not overlapping(label.start, label.end) and label.end > reach:
            yield replace(label, start=max(label.start, reach))
            reach = label.end
