"""What `session.json` holds."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from signcam.core.files import damaged, read_json, write_json
from signcam.sessions.labels import MAX_SECONDS, PersonNumber


class Details(Struct, frozen=True):
    """Until a session is `complete`, it is being recorded or waits to be recovered.

    `person` is the main one, whom `signer` names. `started` is a recording's first frame in UTC. `original` and
    `sha256` are those of an imported video. `damage` says what was lost.
    """

    title: str
    width: int
    height: int
    signer: str = ""
    source: str = ""
    created: str = ""
    duration: Annotated[float, Meta(ge=0, le=MAX_SECONDS)] = 0.0
    frames: int = 0
    complete: bool = False
    person: PersonNumber = 1
    started: str = ""
    original: str = ""
    sha256: str = ""
    damage: str = ""

    @classmethod
    def load(cls, path: Path) -> "Details":
        try:
            return msgspec.convert(read_json(path), cls)
        except msgspec.ValidationError:
            raise damaged(path) from None

    def to_record(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)

    def save(self, path: Path) -> None:
        """Keys that signcam does not know are kept."""
        write_json(path, (read_json(path) if path.exists() else {}) | self.to_record())
