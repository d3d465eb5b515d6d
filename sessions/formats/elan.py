"""ELAN's annotation format, EAF. Reads every kind of tier, and writes version 3.0."""

import mimetypes
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from signcam.core.errors import SigncamError
from signcam.segmenters.values import Span
from signcam.sessions.formats.glosses import (
    NOT_SPELLING,
    SPELLING,
    SUGGESTED,
    Reading,
    TierNeeded,
    by_gloss,
    is_spelled,
    read_bytes,
)
from signcam.sessions.labels import Label

SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
OWN_TIER = re.compile(rf"({SPELLING}|{NOT_SPELLING}|{SUGGESTED})( \d+)?", re.IGNORECASE)
SPELLING_TIER = re.compile(r"(?<!not )finger[ _-]?spell|(?<![a-z])fs(?![a-z])", re.IGNORECASE)
UNIT_MILLISECONDS = {"milliseconds": 1.0, "PAL-frames": 40.0, "NTSC-frames": 1001 / 30}
MAX_TIER_DEPTH = 100

Interval = tuple[float, float]


def to_elan(
    media: Path | str,
    labels: Iterable[Label] = (),
    suggestions: Iterable[Span] = (),
    *,
    saved_in: Path | None = None,
    relative_name: str | None = None,
    signer: str = "",
) -> str:
    """A document that links `media`, a file or a URL. `saved_in` is the folder that its relative link starts from.

    Where that is unknown, `relative_name` names a copy of the media that may lie beside the document.
    Each suggestion's value is its confidence.
    """
    labels = sorted(labels)
    tiers = {
        **_layered(SPELLING, [label for label in labels if label.spelling]),
        **_layered(NOT_SPELLING, [label for label in labels if not label.spelling]),
        **_layered(SUGGESTED, [Label(span.start, span.end, text=f"{span.confidence:.2f}") for span in suggestions]),
    }
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    root = Element("ANNOTATION_DOCUMENT", SCHEMA, AUTHOR="", DATE=now, FORMAT="3.0", VERSION="3.0")
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    SubElement(header, "MEDIA_DESCRIPTOR", _media_links(media, saved_in, relative_name))
    order, slots, count = SubElement(root, "TIME_ORDER"), [], 0
    for name, spans in tiers.items():
        tier = SubElement(root, "TIER", LINGUISTIC_TYPE_REF="span", PARTICIPANT=signer, TIER_ID=name)
        for span in spans:
            count += 1
            aligned = SubElement(SubElement(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", ANNOTATION_ID=f"a{count}")
            SubElement(aligned, "ANNOTATION_VALUE").text = span.text
            slots += [(span.start, aligned, "TIME_SLOT_REF1"), (span.end, aligned, "TIME_SLOT_REF2")]
    for number, (time, aligned, edge) in enumerate(sorted(slots, key=lambda slot: slot[0]), 1):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{number}", TIME_VALUE=str(round(time * 1000)))
        aligned.set(edge, f"ts{number}")
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(count)
    SubElement(root, "LINGUISTIC_TYPE", GRAPHIC_REFERENCES="false", LINGUISTIC_TYPE_ID="span", TIME_ALIGNABLE="true")
    indent(root)
    # A parser would read a bare carriage return as a line feed.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.replace("\r", "&#13;")


def _layered(name: str, spans: list[Label]) -> dict[str, list[Label]]:
    """Spans on a tier may not overlap, so those that do go on further tiers."""
    layers: list[list[Label]] = [[]]
    for span in spans:
        free = next((layer for layer in layers if not layer or layer[-1].end <= span.start), None)
        if free is None:
            layers.append(free := [])
        free.append(span)
    return {f"{name} {number}" if number > 1 else name: layer for number, layer in enumerate(layers, 1)}


def _media_links(media: Path | str, saved_in: Path | None, relative_name: str | None) -> dict[str, str]:
    kind = mimetypes.guess_type(str(media))[0] or ""
    links = {"MIME_TYPE": kind if kind in ("video/mp4", "video/mpeg", "video/quicktime") else "video/*"}
    if isinstance(media, str):
        return {"MEDIA_URL": media, **links}
    media, folder = media.resolve(), (saved_in or media.parent).resolve()
    relative = (
        relative_name or Path(os.path.relpath(media, folder) if media.drive == folder.drive else media.name).as_posix()
    )
    relative = quote(os.fsencode(relative if relative.startswith("../") else f"./{relative}"))
    return {"MEDIA_URL": media.as_uri(), **links, "RELATIVE_MEDIA_URL": relative}


def read_elan(path: Path, tier: str | None = None, video_name: str = "") -> Reading:
    """Every span of `tier`, or else of the one tier that plainly holds fingerspelling."""
    tiers = read_tiers(path, video_name)
    if tier is not None:
        alike = [name for name in tiers if name.strip().casefold() == tier.strip().casefold()]
        if tier not in tiers and len(alike) != 1:
            raise TierNeeded(f"{path.name} has no tier {tier!r}", tiers)
        return _whole(tiers, tier if tier in tiers else alike[0])

    own = {name: match[1].lower() for name in tiers if (match := OWN_TIER.fullmatch(name))}
    confirmed = [
        replace(label, spelling=kind == SPELLING)
        for name, kind in own.items()
        if kind != SUGGESTED
        for label in tiers[name]
    ]
    filled = [name for name, labels in tiers.items() if labels and name not in own]
    if any(label.spelling for label in confirmed) or not filled:
        return Reading(confirmed)
    named = [name for name in filled if SPELLING_TIER.search(name)]
    glossed = [name for name in filled if any(is_spelled(label.text) for label in tiers[name])]
    candidates = named or glossed or filled
    if len(glossed) > 1 and not named:
        raise TierNeeded(f"Several tiers of {path.name} have glosses like fs-WORD, which --glosses picks out", tiers)
    if len(candidates) > 1 or (own and not named and not glossed):
        raise TierNeeded(f"It is not clear which tier of {path.name} marks fingerspelling", tiers)
    if named or not glossed:
        return _whole(tiers, candidates[0])
    return Reading(by_gloss(tiers[glossed[0]]), f"Read the glosses on tier {glossed[0]!r}.")


def _whole(tiers: dict[str, list[Label]], name: str) -> Reading:
    return Reading(tiers[name], f"Took every span on tier {name!r} as fingerspelling.")


def read_tiers(path: Path, video_name: str = "") -> dict[str, list[Label]]:
    """Each tier's spans, on the clock of the linked video."""
    try:
        root = fromstring(read_bytes(path).lstrip())
        if root.tag != "ANNOTATION_DOCUMENT":
            raise SigncamError(f"{path.name} is XML, but not an ELAN file.")
        intervals, origin = _intervals(root), _media_origin(root, video_name)
        tiers: dict[str, list[Label]] = {}
        for tier in root.iterfind("TIER"):
            labels = tiers.setdefault(tier.attrib["TIER_ID"], [])
            for note in tier.iterfind("ANNOTATION/*"):
                start, end = (max(round(time + origin), 0) / 1000 for time in intervals[note.attrib["ANNOTATION_ID"]])
                labels.append(Label(start, end, True, note.findtext("ANNOTATION_VALUE", "")))
        return tiers
    except DefusedXmlException:
        raise SigncamError(f"{path.name} defines XML entities, which ELAN files do not.") from None
    except ParseError as error:
        raise SigncamError(f"{path.name} is not well-formed XML ({error}).") from None
    except SigncamError:
        raise
    except (LookupError, ValueError, OverflowError) as error:
        raise SigncamError(f"{path.name} is a damaged ELAN file: a time or a reference is wrong ({error}).") from None


def _media_origin(root: Element, video_name: str) -> int:
    """Where ELAN was told to skip the start of the video, its times count from there."""

    def likeness(media: Element) -> tuple[bool, bool]:
        same = Path(unquote(media.get("MEDIA_URL", ""))).stem == Path(video_name).stem
        return not media.get("MIME_TYPE", "").startswith("audio"), same

    media = max(root.iterfind("HEADER/MEDIA_DESCRIPTOR"), key=likeness, default=None)
    return 0 if media is None else int(media.get("TIME_ORIGIN", 0))


def _intervals(root: Element) -> dict[str, Interval]:
    """Each annotation's milliseconds. One without times of its own gets an even share of its parent's."""
    header = root.find("HEADER")
    unit = UNIT_MILLISECONDS["milliseconds" if header is None else header.get("TIME_UNITS", "milliseconds")]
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
