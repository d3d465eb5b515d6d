"""A model: the tiers that signcam can suggest. On disk it is arrays plus JSON in one `.npz` file."""

import hashlib
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.files import replacing
from signcam.segmenters.letters.reader import Reader, pack_reader, unpack_reader
from signcam.segmenters.tiers.storage import pack_tier, unpack_tier
from signcam.segmenters.tiers.tier import Tier
from signcam.segmenters.values import FINGERSPELLING
from signcam.segmenters.views import VIEWS

FORMAT = "signcam fingerspelling model"
FORMAT_VERSION = 2
SHIPPED = tuple(Path(__file__).with_name(name) for name in ("fingerspelling.npz", "gestures.npz"))
SHIPPED_READER = Path(__file__).with_name("reader.npz")
MAX_BYTES = 200_000_000


@dataclass(frozen=True, eq=False)
class Model:
    """A file holds only what was trained. Where it lacks a part, `complete` takes the shipped one.

    With no `reader` of its own, it reads letters with the shipped one.
    """

    tiers: Mapping[str, Tier]
    reader: Reader | None = None

    @classmethod
    def of(cls, *tiers: Tier) -> "Model":
        return cls({tier.name: tier for tier in tiers})

    def __or__(self, other: "Model") -> "Model":
        """Every part of both, and the other's where both have one."""
        return Model({**self.tiers, **other.tiers}, other.reader or self.reader)

    def only(self, tier: str) -> "Model":
        return Model({tier: self.tiers[tier]}, self.reader if tier == FINGERSPELLING else None)

    def complete(self) -> "Model":
        return _shipped() | self

    @property
    def reads(self) -> Reader:
        return self.reader or shipped_reader()

    @cached_property
    def digest(self) -> str:
        """The same for models that suggest the same."""
        digest = hashlib.sha256()
        for name, array in replace(self, reader=self.reads)._arrays().items():
            digest.update(name.encode() + np.asarray(array).tobytes())
        return digest.hexdigest()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file whole or not at all."""
        arrays = self._arrays()
        with replacing(Path(path)) as part, part.open("wb") as file:
            np.savez_compressed(file, **arrays)

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> "Model":
        """The model in that file, or the shipped one."""
        if not path:
            return _shipped()
        if not Path(path).is_file():
            raise SigncamError(f"There is no model file at {path}.")
        try:
            with Path(path).open("rb") as file, np.load(file, allow_pickle=False) as archive:
                if sum(entry.file_size for entry in archive.zip.infolist()) > MAX_BYTES:
                    raise SigncamError(f"{path} unpacks to more than {MAX_BYTES // 10**6} MB, too much for a model.")
                header = _current(json.loads(archive["header"].tobytes()), path)
                reader = unpack_reader(header["reader"], archive) if "reader" in header else None
                return replace(cls.of(*(unpack_tier(entry, archive) for entry in header["tiers"])), reader=reader)
        except SigncamError:
            raise
        except _DAMAGE:
            raise SigncamError(f"{path} is damaged or is not a signcam model.", "`signcam train` makes one.") from None

    def _arrays(self) -> dict[str, Any]:
        packed = [pack_tier(tier, f"{number}.") for number, tier in enumerate(self.tiers.values())]
        header = {"format": FORMAT, "version": FORMAT_VERSION, "tiers": [entry for entry, _ in packed]}
        arrays = {name: array for _, arrays in packed for name, array in arrays.items()}
        if self.reader:
            header["reader"], reader = pack_reader(self.reader)
            arrays |= reader
        return {"header": np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays}


@cache
def _shipped() -> Model:
    model = Model({})
    for path in SHIPPED:
        model |= Model.load(path)
    return model


@cache
def shipped_reader() -> Reader:
    return cast(Reader, Model.load(SHIPPED_READER).reader)


def _current(header: dict[str, Any], path: object) -> dict[str, Any]:
    """The header in today's format. Version 1 held the fingerspelling tier alone."""
    if header["format"] != FORMAT:
        raise ValueError
    if header["version"] == 1:
        tier = {**header, "name": FINGERSPELLING, "needs": "hand", "augmentation": "spelling", "prefix": ""}
        header = {"version": FORMAT_VERSION, "tiers": [tier]}
    if header["version"] > FORMAT_VERSION or any(
        member["view"] not in VIEWS for tier in header["tiers"] for member in tier["members"]
    ):
        raise SigncamError(f"{path} was made by a newer signcam; upgrade signcam to use it.")
    return header


_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    EOFError,
    OverflowError,
    MemoryError,
    RuntimeError,
    OSError,
    zipfile.BadZipFile,
    zlib.error,
)
