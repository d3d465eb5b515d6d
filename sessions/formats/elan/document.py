"""An ELAN file, kept as its own XML so that nothing in it is lost."""

import hashlib
from datetime import datetime
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from signcam.core.errors import SigncamError
from signcam.sessions.formats.elan.links import media_names, media_origin
from signcam.sessions.formats.elan.times import intervals_of
from signcam.sessions.formats.elan.upgrade import upgrade
from signcam.sessions.formats.text import read_bytes
from signcam.sessions.formats.tiers import FileTier, Interval, LabelFile, checked, meaning_of

MAX_TAGS = 4_000_000  # 200,000 annotations have under half as many
OWN_TYPE, CONFIDENCE_TYPE = "signcam", "signcam confidence"
EMPTY = """<ANNOTATION_DOCUMENT xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" AUTHOR="" DATE="{}" FORMAT="3.0"
VERSION="3.0" xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">
<HEADER MEDIA_FILE="" TIME_UNITS="milliseconds"/><TIME_ORDER/></ANNOTATION_DOCUMENT>"""


class Document:
    """`spans` has each tier's, in the order of its annotations and on the clock of the video called `video_name`."""

    def __init__(self, content: bytes | None = None, name: str = "", video_name: str = "") -> None:
        content = content or EMPTY.format(datetime.now().astimezone().isoformat(timespec="seconds")).encode()
        self.name, self.root = name, _parsed(content, name)
        try:
            self.origin_ms = media_origin(self.root, video_name)
            times = intervals_of(self.root)
            self.tiers = {tier.attrib["TIER_ID"]: tier for tier in self.root.iterfind("TIER")}
            self.spans = {
                name: [self._span(note, *times[note.attrib["ANNOTATION_ID"]]) for note in tier.iterfind("ANNOTATION/*")]
                for name, tier in self.tiers.items()
            }
        except (LookupError, ValueError, OverflowError) as error:
            raise SigncamError(f"{name} is a damaged ELAN file: a time or a reference is wrong ({error}).") from None

    @classmethod
    def read(cls, path: Path, video_name: str = "") -> "Document":
        return cls(read_bytes(path) or b" ", path.name, video_name)

    def label_file(self) -> LabelFile:
        tiers = []
        for name, tier in self.tiers.items():
            if (kind := tier.get("LINGUISTIC_TYPE_REF")) != CONFIDENCE_TYPE:
                meaning, participant = meaning_of(name, kind == OWN_TYPE), tier.get("PARTICIPANT", "").strip()
                tiers.append(FileTier(name, self.spans[name], participant, meaning, self.is_locked(name)))
        return LabelFile(self.name, tiers, media_names(self.root))

    def is_locked(self, name: str) -> bool:
        """Whether something else in the file hangs on this tier's annotations, or they on something else."""
        linked = self.root.find("REF_LINK_SET") is not None
        return linked or "PARENT_REF" in self.tiers[name].attrib or bool(self.children(name))

    def children(self, name: str) -> list[str]:
        return [child for child, tier in self.tiers.items() if tier.get("PARENT_REF") == name]

    def to_bytes(self) -> bytes:
        upgrade(self.root)
        etree.indent(self.root, "    ")
        body = etree.tostring(self.root.getroottree(), encoding="UTF-8", xml_declaration=False)
        return b'<?xml version="1.0" encoding="UTF-8"?>\n' + body + b"\n"

    def _span(self, note: Element, *edges_ms: float) -> Interval:
        start, end = (max(round(time + self.origin_ms), 0) / 1000 for time in edges_ms)
        return checked(start, end, note.findtext("ANNOTATION_VALUE") or "")


def digest(spans: list[Interval]) -> str:
    return hashlib.sha256(repr(sorted(map(tuple, spans))).encode()).hexdigest()[:16]


def _parsed(content: bytes, name: str) -> Element:
    """libxml2 stops at 256 levels of nesting."""
    if content.count(b"<") > MAX_TAGS:
        raise SigncamError(f"{name} is past the limit of {MAX_TAGS:,} XML tags for an ELAN file.")
    try:
        root = etree.fromstring(content.lstrip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        if b"<!ENTITY" not in content:
            raise SigncamError(f"{name} is not well-formed XML ({error.msg}).") from None
        root = None
    if root is None or root.getroottree().docinfo.doctype:
        raise SigncamError(f"{name} defines XML entities, which ELAN files do not.")
    if root.tag != "ANNOTATION_DOCUMENT":
        raise SigncamError(f"{name} is XML, but not an ELAN file.")
    return root
