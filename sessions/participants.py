"""Gives a label file's tiers to the people in a video."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count

from msgspec.structs import replace

from signcam.analysis.people import Presence
from signcam.core.errors import SigncamError
from signcam.core.text import MAX_NAME, clean_name
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.annotations import near
from signcam.sessions.formats.tiers import Interval
from signcam.sessions.labels import Label, Labels, Mark, PersonEntry, gaps
from signcam.sessions.understanding import Choices, Reading, Understanding

UNASSIGNED = "Unassigned"


def assign(
    understanding: Understanding,
    choices: Choices,
    people: Mapping[int, Presence],
    main: int,
    is_sure: bool,
    signer: str,
    end_s: float,
) -> tuple[Labels, list[str]]:
    """The labels, and what to tell the user. `is_sure` if labels that name nobody can only be the main person's.

    A participant who cannot be told from the others gets a number of their own, so their labels teach nothing yet.
    """
    readings = understanding.readings
    numbered = [each.source.meaning.person or 0 for each in readings if each.source.meaning]
    names = list(dict.fromkeys(each.source.participant for each in readings if each.labels and not _number(each)))
    if unknown := choices.people.keys() - {*names, ""}:
        raise SigncamError(f"The labels have no participant {min(unknown)!r}; they have {', '.join(map(repr, names))}.")
    if unseen := set(choices.people.values()) - {*people, main}:
        raise SigncamError(f"The video has no person {min(unseen)}; it has {', '.join(map(str, people)) or 'nobody'}.")
    spellers = {
        each.source.participant for each in readings if each.marks_spelling and each.labels and not _number(each)
    }
    rivals = (spellers or set(names)) - {""}
    # signcam gives the main person's tiers no number, and everyone else's theirs.
    is_sure = is_sure or any(numbered)
    free, numbers, notes = count(1 + max([main, *people, *numbered])), dict(choices.people), []
    for name in names:
        if name in numbers:
            continue
        if (
            (name and name == signer)
            or (is_sure and rivals <= {name} and main not in choices.people.values())
            or (not name and name not in spellers)
            or (is_sure and not name and len(rivals) == 1)
        ):
            numbers[name] = main
        else:
            numbers[name] = next(free)
            if name in spellers:
                option = f"--person {name}=N" if name else "--person N"
                notes.append(
                    f"It is not clear who {f'{name!r} is' if name else 'was labelled'}, so those labels wait as person "
                    f"{numbers[name]}: give them to someone in the labeller, or import again with {option}."
                )

    marks: list[Mark] = list(dict.fromkeys(each.kept for each in readings if each.kept))
    titles = {
        _number(each) or numbers.get(each.source.participant, main): each.source.participant
        for each in readings
        if each.source.participant and each.labels
    }
    titles |= {numbers[""]: UNASSIGNED} if numbers.get("", main) not in (main, *people) else {}
    marks += [
        PersonEntry(number, clean_name(name[:MAX_NAME]))
        for number, name in titles.items()
        if name != f"Person {number}"
    ]
    by_person: dict[int, list[Reading]] = defaultdict(list)
    for reading in readings:
        by_person[_number(reading) or numbers.get(reading.source.participant, main)].append(reading)
    for person, own in (by_person or {main: []}).items():
        labels = list(_reconciled(own))
        if choices.complete and (not own or any(each.marks_spelling for each in own)):
            labels += (
                Label(*gap, False) for gap in gaps((each for each in labels if each.tier == FINGERSPELLING), end_s)
            )
        marks += (replace(label, person=person) for label in labels)
    return Labels.of(marks), notes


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
