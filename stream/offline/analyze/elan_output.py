"""A video's ELAN file: the one that lies beside it, if any, with signcam's suggestions added."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from signcam.core.text import MAX_NAME, clean_name
from signcam.sessions.formats.elan.document import OWN_TYPE, Document
from signcam.sessions.formats.elan.links import link
from signcam.sessions.formats.elan.merging import add_suggestions
from signcam.sessions.formats.text import read_bytes
from signcam.stream.offline.analyze.outputs import ELAN, Output
from signcam.stream.offline.analyze.receipt import Receipt
from signcam.stream.offline.folders import beside
from signcam.stream.offline.locations import fingerprint, is_url, local_copy, name_of, shown


@dataclass(frozen=True)
class ElanOutput:
    """`source` is the user's file beside the video, unless that is the output itself."""

    video: str
    output: Output
    source: str | None
    source_sha256: str

    @classmethod
    def of(cls, video: str, output: Output) -> "ElanOutput":
        source, target = beside(video, [ELAN]), output.location(ELAN)
        if (
            source is None
            or source == target
            or (not is_url(source + target) and Path(source).resolve() == Path(target).resolve())
        ):
            return cls(video, output, None, "")
        return cls(video, output, source, fingerprint(source)["sha256"])

    def write(self, part: Path, receipt: Receipt, earlier: Receipt | None) -> tuple[Receipt, list[str]]:
        """Once someone has worked on the output, it is the one that is added to."""
        target, name = self.output.location(ELAN), name_of(self.video).name
        edited = self.output.is_someones_work(ELAN, earlier) or (receipt.elan_edited and self.output.exists(ELAN))
        base, notes = target if edited else self.source, []
        if edited and self.source and self.source_sha256 != receipt.elan_source:
            notes.append(f"{shown(target)} has been worked on, so the changes to {shown(self.source)} are not in it.")
        document = Document()
        if base:
            with local_copy(base) as copy:
                document = Document(read_bytes(copy) or b" ", shown(base), name)
        video = shown(self.video) if is_url(self.video) else Path(self.video)
        link(document.root, video, name, _folder(target), _folder(base), document.origin_ms)
        signer = _participant(document) if receipt.sole_signer else ""
        receipt = replace(receipt, signer=signer, elan_source=self.source_sha256, elan_edited=edited)
        add_suggestions(document, receipt.annotated)
        part.write_bytes(document.to_bytes())
        return receipt, notes


def _participant(document: Document) -> str:
    """The one person whom the user's tiers name, if they name only one."""
    tiers = (tier for tier in document.tiers.values() if not tier.get("LINGUISTIC_TYPE_REF", "").startswith(OWN_TYPE))
    names = {clean_name(tier.get("PARTICIPANT", "")[:MAX_NAME]) for tier in tiers} - {""}
    return names.pop() if len(names) == 1 else ""


def _folder(location: str | None) -> Path | None:
    return None if location is None or is_url(location) else Path(location).parent
