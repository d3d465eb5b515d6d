"""When each annotation of an ELAN file is, on whatever kind of tier."""

from collections.abc import Sequence
from itertools import pairwise

from lxml.etree import _Element as Element

UNIT_MILLISECONDS = {"milliseconds": 1.0, "PAL-frames": 40.0, "NTSC-frames": 1001 / 30}
MAX_TIER_DEPTH = 100

Interval = tuple[float, float]


def unit_of(root: Element) -> float:
    """The milliseconds in one of the file's units of time."""
    header = root.find("HEADER")
    return UNIT_MILLISECONDS["milliseconds" if header is None else header.get("TIME_UNITS", "milliseconds")]


def intervals_of(root: Element) -> dict[str, Interval]:
    """Each annotation's milliseconds. One without times of its own gets an even share of its parent's."""
    unit = unit_of(root)
    slots = {slot.attrib["TIME_SLOT_ID"]: slot.get("TIME_VALUE") for slot in root.iterfind("TIME_ORDER/TIME_SLOT")}
    times = {slot: int(value) * unit for slot, value in slots.items() if value is not None}
    intervals: dict[str, Interval] = {}
    for tier in _parents_first(root.findall("TIER")):
        aligned = {
            note.attrib["ANNOTATION_ID"]: (note.attrib["TIME_SLOT_REF1"], note.attrib["TIME_SLOT_REF2"])
            for note in tier.iterfind("ANNOTATION/ALIGNABLE_ANNOTATION")
        }
        following = dict(aligned.values())
        for first in [slot for slot in following if slot in times]:
            _spread(_chain(first, following, times), times)
        if any(slot not in times for edges in aligned.values() for slot in edges):
            _spread(list(slots), times)  # not in a chain, so placed by its neighbours in the time order
        intervals |= {name: (times[first], times[last]) for name, (first, last) in aligned.items()}

        children: dict[str, list[Element]] = {}
        for note in tier.iterfind("ANNOTATION/REF_ANNOTATION"):
            children.setdefault(note.attrib["ANNOTATION_REF"], []).append(note)
        for parent, notes in children.items():
            start, end = intervals[parent]
            share = (end - start) / len(notes)
            intervals |= {name: (start + n * share, start + (n + 1) * share) for n, name in enumerate(_ordered(notes))}
    return intervals


def _parents_first(tiers: list[Element]) -> list[Element]:
    parents = {tier.get("TIER_ID"): tier.get("PARENT_REF") for tier in tiers}

    def depth(tier: Element) -> int:
        name = tier.get("TIER_ID")
        for steps in range(MAX_TIER_DEPTH):
            if (name := parents.get(name)) is None:
                return steps
        raise ValueError(f"tiers depend on each other in a circle, or over {MAX_TIER_DEPTH} deep")

    return sorted(tiers, key=depth)


def _chain(first: str, following: dict[str, str], times: dict[str, float]) -> list[str]:
    """From one timed slot to the next, through the untimed ones that subdivide a span."""
    chain = [first, following.pop(first)]
    while chain[-1] not in times and chain[-1] in following:
        chain.append(following.pop(chain[-1]))
    return chain


def _spread(slots: Sequence[str], times: dict[str, float]) -> None:
    """Space untimed slots evenly between the timed ones around them."""
    known = [index for index, slot in enumerate(slots) if slot in times]
    for left, right in pairwise(known):
        step = (times[slots[right]] - times[slots[left]]) / (right - left)
        times.update({slots[index]: times[slots[left]] + (index - left) * step for index in range(left + 1, right)})


def _ordered(notes: list[Element]) -> list[str]:
    after = {note.get("PREVIOUS_ANNOTATION"): note.attrib["ANNOTATION_ID"] for note in notes}
    names: list[str] = []
    while name := after.pop(names[-1] if names else None, None):
        names.append(name)
    return names if len(names) == len(notes) else [note.attrib["ANNOTATION_ID"] for note in notes]
