"""What a video's results were made from, and what their files held."""

import json
from typing import Any

import msgspec
from msgspec import Struct

from signcam.sessions.annotations import Annotation
from signcam.sessions.formats.table_writing import AnnotatedVideo
from signcam.stream.offline.locations import Fingerprint

TRACKING = "signcam", "hand", "head_box"  # the settings that decide what is seen; the rest decide what is made of it


class Receipt(Struct, frozen=True, kw_only=True):
    """It is written before its files take their names, so `replaced` has what those names may still hold.

    `file` is the video's path within its corpus. `elan_source` is the checksum of the ELAN file that was beside it,
    and `elan_edited` says that someone has worked on the one among the results.
    """

    video: str
    source: Fingerprint
    settings: dict[str, Any]
    files: dict[str, Fingerprint] = {}
    frames: int
    spans: int
    damage: str | None
    format: int = 2
    replaced: dict[str, Fingerprint] = {}
    file: str = ""
    size: tuple[int, int] = (0, 0)
    length: float = 0.0
    people: int = 0
    person: int = 1
    sole_signer: bool = True
    has_hands: bool = True
    signer: str = ""
    elan_source: str = ""
    elan_edited: bool = False
    annotations: list[Annotation] = []

    @classmethod
    def parse(cls, content: bytes) -> "Receipt | None":
        try:
            return msgspec.convert(json.loads(content), cls)
        except (ValueError, RecursionError):
            return None

    def to_bytes(self) -> bytes:
        return json.dumps(msgspec.to_builtins(self)).encode() + b"\n"  # unlike msgspec, it takes any file's name

    def after(self, earlier: "Receipt | None") -> "Receipt":
        """With what the earlier one knows of the files that are there."""
        known = {name: getattr(earlier, name) for name in ("files", "elan_source", "elan_edited") if earlier}
        return msgspec.structs.replace(self, **known)

    def saw(self, sha256: str, settings: dict[str, Any]) -> bool:
        """Whether the same video was tracked in the same way."""
        return self.source["sha256"] == sha256 and all(self.settings.get(key) == settings[key] for key in TRACKING)

    @property
    def annotated(self) -> AnnotatedVideo:
        names = {self.person: self.signer} if self.signer else {}
        return AnnotatedVideo(self.file or self.video, self.length, self.annotations, names, self.person)
