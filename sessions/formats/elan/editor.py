"""Adds, changes and removes the tiers of an ELAN file, and touches nothing else in it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import count

from lxml import etree
from lxml.etree import _Element as Element

from signcam.sessions.formats.elan.document import CONFIDENCE_TYPE, OWN_TYPE, Document, digest
from signcam.sessions.formats.elan.times import unit_of
from signcam.sessions.formats.tiers import Interval

# The order of a document's parts, from the schema.
PARTS = "LICENSE HEADER TIME_ORDER TIER LINGUISTIC_TYPE LOCALE LANGUAGE CONSTRAINT".split()  # noqa: SIM905
EDGES = "TIME_SLOT_REF1", "TIME_SLOT_REF2"
ASSOCIATION = "Symbolic_Association"


class Editor:
    """Each tier that it writes gets a checksum in the header, which tells later whether someone has changed it."""

    def __init__(self, document: Document) -> None:
        self._document, self._root = document, document.root
        self._slots: list[tuple[int, str]] = []
        self._freed: set[str | None] = set()
        self._unit = unit_of(self._root)
        self._notes = self._numbers(
            "a", [*self._root.xpath("//@ANNOTATION_ID"), f"a{self._property('lastUsedAnnotationId').text}"]
        )
        self._slot_numbers = self._numbers("ts", self._root.xpath("TIME_ORDER/*/@TIME_SLOT_ID"))

    def is_as_written(self, name: str) -> bool:
        document = self._document
        only_ours = all(
            document.tiers[child].get("LINGUISTIC_TYPE_REF") == CONFIDENCE_TYPE for child in document.children(name)
        )
        written = (
            each.text for each in self._root.iterfind("HEADER/PROPERTY") if each.get("NAME") == f"signcam: {name}"
        )
        return only_ours and digest(document.spans[name]) in written

    def remove(self, name: str) -> None:
        for each in (*self._document.children(name), name):
            tier = self._document.tiers.pop(each)
            self._freed.update(note.get(edge) for note in tier.iterfind("ANNOTATION/*") for edge in EDGES)
            self._root.remove(tier)
            del self._document.spans[each]
        self._root.findall("HEADER")[0].remove(self._property(f"signcam: {name}"))

    def add(self, name: str, participant: str, spans: Sequence[Interval], confidences: Sequence[float] = ()) -> None:
        """Under this name, or the first like it that is free."""
        name = self._free(name)
        tier = self._tier(name, OWN_TYPE, PARTICIPANT=participant)
        self._once("LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=OWN_TYPE, GRAPHIC_REFERENCES="false", TIME_ALIGNABLE="true")
        notes = [self._annotate(tier, span) for span in spans]
        self._sign(name, spans)
        if confidences:
            child = self._tier(
                self._free(f"{name} confidence"), CONFIDENCE_TYPE, PARENT_REF=name, PARTICIPANT=participant
            )
            kind = {"CONSTRAINTS": ASSOCIATION, "GRAPHIC_REFERENCES": "false", "TIME_ALIGNABLE": "false"}
            self._once("LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=CONFIDENCE_TYPE, **kind)
            self._once("CONSTRAINT", STEREOTYPE=ASSOCIATION, DESCRIPTION="One annotation for each of the parent's")
            for note, confidence in zip(notes, confidences, strict=True):
                self._note(child, "REF_ANNOTATION", f"{confidence:.2f}").set(
                    "ANNOTATION_REF", note.attrib["ANNOTATION_ID"]
                )

    def change(self, name: str, spans: Sequence[Interval]) -> None:
        """Make a tier hold these spans. An annotation that was only moved or reworded keeps its other attributes."""
        tier, wanted = self._document.tiers[name], Counter(spans)
        left: list[tuple[Interval, Element]] = []
        notes: list[tuple[Interval, Element]] = []
        for span, note in zip(self._document.spans[name], tier.findall("ANNOTATION/*"), strict=True):
            (notes if wanted[span] > 0 else left).append((span, note))
            wanted[span] -= 1
        self._freed.update(note.get(edge) for _, note in left for edge in EDGES)
        for span in wanted.elements():
            earlier = next((each for each in left if each[0].start < span.end and span.start < each[0].end), None)
            notes.append((span, self._annotate(tier, span, earlier)))
            left = [each for each in left if each is not earlier]
        tier[:] = [
            parent for _, note in sorted(notes, key=lambda each: each[0]) if (parent := note.getparent()) is not None
        ]
        self._sign(name, spans)

    def close(self) -> None:
        """ELAN lists time slots in the order of their times."""
        order = self._root.find("TIME_ORDER")
        order = self._insert("TIME_ORDER") if order is None else order
        # One query for each edge, as libxml2 takes quadratic time over a union.
        unused = self._freed.difference(*(self._root.xpath(f"TIER/*/*/@{edge}") for edge in EDGES))
        old, time = [], 0
        for slot in order.iterfind("TIME_SLOT"):
            time = int(slot.get("TIME_VALUE", time))
            old += [(time, slot)] * (slot.get("TIME_SLOT_ID") not in unused)
        new = [
            (time, etree.Element("TIME_SLOT", TIME_SLOT_ID=name, TIME_VALUE=str(time)))
            for time, name in sorted(self._slots, key=lambda each: each[0])
        ]
        order[:] = [slot for _, slot in merge(old, new, key=lambda each: each[0])]
        self._property("lastUsedAnnotationId").text = str(next(self._notes) - 1)

    def _annotate(self, tier: Element, span: Interval, earlier: tuple[Interval, Element] | None = None) -> Element:
        note = earlier[1] if earlier else self._note(tier, "ALIGNABLE_ANNOTATION", span.text)
        if earlier and earlier[0].text != span.text:
            note.findall("ANNOTATION_VALUE")[0].text = span.text
            note.attrib.pop("CVE_REF", None)  # ELAN would show the vocabulary's entry instead
        for edge, time in zip(EDGES, (span.start, span.end), strict=True):
            self._slots.append((self._units(time), f"ts{next(self._slot_numbers)}"))
            note.set(edge, self._slots[-1][1])
        return note

    def _note(self, tier: Element, kind: str, text: str) -> Element:
        note = etree.SubElement(etree.SubElement(tier, "ANNOTATION"), kind, ANNOTATION_ID=f"a{next(self._notes)}")
        etree.SubElement(note, "ANNOTATION_VALUE").text = text
        return note

    def _units(self, time: float) -> int:
        return max(round((round(time * 1000) - self._document.origin_ms) / self._unit), 0)

    def _sign(self, name: str, spans: Sequence[Interval]) -> None:
        def as_read(time: float) -> float:
            return round(self._units(time) * self._unit + self._document.origin_ms) / 1000

        self._document.spans[name] = [Interval(as_read(span.start), as_read(span.end), span.text) for span in spans]
        self._property(f"signcam: {name}").text = digest(self._document.spans[name])

    def _free(self, name: str) -> str:
        names = (f"{name} ({number})" if number > 1 else name for number in count(1))
        return next(each for each in names if each not in self._document.tiers)

    def _tier(self, name: str, kind: str, **attributes: str) -> Element:
        tier = self._document.tiers[name] = self._insert("TIER", LINGUISTIC_TYPE_REF=kind, **attributes, TIER_ID=name)
        self._document.spans[name] = []
        return tier

    def _once(self, tag: str, **attributes: str) -> None:
        """The first attribute names the element."""
        key, name = next(iter(attributes.items()))
        if all(each.get(key) != name for each in self._root.iterfind(tag)):
            self._insert(tag, **attributes)

    def _insert(self, tag: str, **attributes: str) -> Element:
        before = PARTS[: PARTS.index(tag) + 1]
        place = max((place + 1 for place, part in enumerate(self._root) if part.tag in before), default=0)
        self._root.insert(place, element := etree.Element(tag, attributes))
        return element

    def _property(self, name: str) -> Element:
        header = self._root.findall("HEADER")[0]
        found = next((each for each in header.iterfind("PROPERTY") if each.get("NAME") == name), None)
        return etree.SubElement(header, "PROPERTY", NAME=name) if found is None else found

    @staticmethod
    def _numbers(prefix: str, taken: Sequence[str]) -> Iterator[int]:
        form = re.compile(f"{prefix}([0-9]{{1,18}})")
        return count(1 + max((int(match[1]) for match in map(form.fullmatch, taken) if match), default=0))
