"""A fingerspelling model: weighted voters on named views. On disk it is arrays plus JSON in one `.npz` file."""

import io
import json
import math
import os
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.values import Array
from signcam.segmenters.tiers.smoothing import Smoothing
from signcam.segmenters.tiers.voters import KINDS, Voter
from signcam.segmenters.views import VIEWS, Features
from signcam.segmenters.views.poses import CURVATURE
from signcam.segmenters.views.ticks import Ticks

FORMAT = "signcam fingerspelling model"
FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("fingerspelling.npz")
MAX_BYTES = 200_000_000


@dataclass(frozen=True)
class Member:
    """One view's classifier, its error on validation data, and its share of the vote."""

    view: str
    voter: Voter
    error: float
    weight: float


@dataclass(frozen=True, eq=False)
class Model:
    """With `rated` a member's vote grows with its confidence; without, it is -1 or 1. `about` is free-form JSON."""

    members: tuple[Member, ...]
    rated: bool = True
    smoothing: Smoothing = field(default_factory=Smoothing)
    about: dict[str, Any] = field(default_factory=dict)

    def votes(self, ticks: Ticks, at: Array) -> Array:
        """The weighted vote on each of the ticks `at`, from -1 to 1. With no hand, or no useful view, it is -1."""
        votes = np.full(len(at), -1.0)
        present, voting = ticks.sides[at].nonzero()[0], [member for member in self.members if member.weight]
        if len(present) and voting:
            features = Features(ticks, at[present])
            margins = np.array([member.voter.margins(VIEWS[member.view](features)) for member in voting])
            weights = np.array([member.weight for member in voting])
            votes[present] = np.tanh(weights @ margins / 2) if self.rated else weights @ np.sign(margins)
        return votes

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file whole or not at all."""
        arrays: dict[str, Any] = {}
        members = []
        for number, member in enumerate(self.members):
            kind = next((name for name, kind in KINDS.items() if isinstance(member.voter, kind)), None)
            if kind is None:
                raise SigncamError(
                    f"The {member.view} view cannot be saved: use a linear model, a polynomial SVC or a one-layer MLP."
                )
            members.append({"view": member.view, "kind": kind, "error": member.error, "weight": member.weight})
            arrays |= {f"{number}.{name}": array for name, array in vars(member.voter).items()}
        header = {"format": FORMAT, "version": FORMAT_VERSION, "members": members, "rated": self.rated}
        header |= {"smoothing": asdict(self.smoothing), "about": self.about}
        content = io.BytesIO()
        np.savez_compressed(content, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
        scratch = Path(f"{path}.{os.getpid()}.part")
        try:
            with scratch.open("wb") as file:
                file.write(content.getvalue())
                os.fsync(file.fileno())
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> "Model":
        """The model in that file, or the shipped one."""
        path = Path(path or SHIPPED)
        if not path.is_file():
            raise SigncamError(f"There is no model file at {path}.")
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                if sum(entry.file_size for entry in archive.zip.infolist()) > MAX_BYTES:
                    raise SigncamError(f"{path} unpacks to more than {MAX_BYTES // 10**6} MB, too much for a model.")
                header = json.loads(archive["header"].tobytes())
                if header["format"] != FORMAT:
                    raise ValueError
                if header["version"] > FORMAT_VERSION or any(entry["view"] not in VIEWS for entry in header["members"]):
                    raise SigncamError(f"{path} was made by a newer signcam; upgrade signcam to use it.")
                members = tuple(_member(entry, number, archive) for number, entry in enumerate(header["members"]))
            model = cls(members, bool(header["rated"]), Smoothing(**header["smoothing"]), dict(header["about"]))
            model._check()
        except SigncamError:
            raise
        except _DAMAGE:
            raise SigncamError(f"{path} is damaged or is not a signcam model; `signcam train` makes one.") from None
        return model

    def _check(self) -> None:
        """Try the model once, so that arrays of the wrong shape fail now and not in the middle of a video."""
        ticks, at = Ticks(np.ones((3, CURVATURE.stop), np.float32), np.ones(3)), np.arange(2)
        features = Features(ticks, at)
        shapes = {member.voter.margins(VIEWS[member.view](features)).shape for member in self.members}
        settings = [*asdict(self.smoothing).values(), *(member.weight for member in self.members)]
        if shapes != {at.shape} or not all(0 <= each < math.inf for each in settings):
            raise ValueError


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


def _member(entry: dict[str, Any], number: int, archive: Any) -> Member:
    kind = KINDS[entry["kind"]]
    arrays = {name: archive[f"{number}.{name}"].astype(np.float32) for name in kind.__dataclass_fields__}
    if not all(np.isfinite(array).all() for array in arrays.values()) or not arrays["spread"].all():
        raise ValueError
    return Member(entry["view"], kind(**arrays), float(entry["error"]), float(entry["weight"]))
