"""A tier as JSON and plain arrays, which hold no code and outlive any library's version."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, get_args

import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.values import Array
from signcam.segmenters.frames import Need
from signcam.segmenters.tiers.smoothing import Smoothing
from signcam.segmenters.tiers.tier import Member, Tier
from signcam.segmenters.tiers.voters import KINDS
from signcam.segmenters.views import VIEWS, Features
from signcam.segmenters.views.poses import COLUMNS
from signcam.segmenters.views.ticks import Ticks


def pack_tier(tier: Tier, prefix: str) -> tuple[dict[str, Any], dict[str, Array]]:
    """The tier's entry in a header, and its arrays, whose names begin with `prefix`."""
    members = []
    arrays: dict[str, Array] = {}
    for number, member in enumerate(tier.members):
        kind = next((name for name, kind in KINDS.items() if isinstance(member.voter, kind)), None)
        if kind is None:
            raise SigncamError(
                f"The {member.view} view cannot be saved: use a linear model, a polynomial SVC or a one-layer MLP."
            )
        members.append({"view": member.view, "kind": kind, "error": member.error, "weight": member.weight})
        arrays |= {f"{prefix}{number}.{name}": array for name, array in vars(member.voter).items()}
    return {**vars(tier), "smoothing": asdict(tier.smoothing), "members": members, "prefix": prefix}, arrays


def unpack_tier(entry: Mapping[str, Any], arrays: Mapping[str, Array]) -> Tier:
    """Tries the tier once, so that arrays of the wrong shape fail now and not in the middle of a video."""
    members = tuple(_member(each, f"{entry['prefix']}{n}.", arrays) for n, each in enumerate(entry["members"]))
    smoothing = Smoothing(**entry["smoothing"])
    at = np.arange(2)
    features = Features(Ticks(np.ones((3, COLUMNS), np.float32), np.ones(3)), at)
    shapes = {member.voter.margins(VIEWS[member.view](features)).shape for member in members}
    settings = [*asdict(smoothing).values(), *(member.weight for member in members)]
    if shapes != {at.shape} or entry["needs"] not in get_args(Need) or not all(0 <= n < math.inf for n in settings):
        raise ValueError
    name, augmentation, rated = str(entry["name"]), str(entry["augmentation"]), bool(entry["rated"])
    return Tier(name, entry["needs"], augmentation, smoothing, rated, members, dict(entry["about"]))


def _member(entry: Mapping[str, Any], prefix: str, stored: Mapping[str, Array]) -> Member:
    kind = KINDS[entry["kind"]]
    arrays = {name: stored[prefix + name].astype(np.float32) for name in kind.__dataclass_fields__}
    if not all(np.isfinite(array).all() for array in arrays.values()) or not arrays["spread"].all():
        raise ValueError
    return Member(entry["view"], kind(**arrays), float(entry["error"]), float(entry["weight"]))
