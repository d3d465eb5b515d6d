"""The head tracker's settings: the default, and the paper's."""

import math
from dataclasses import dataclass
from typing import Literal

from signcam.core.errors import SigncamError


@dataclass(frozen=True)
class HeadSettings:
    """How a head is followed.

    filters: dense maps of Haar-like responses, or the paper's twenty.
    manifold_weight: the paper's α, the pull toward heads in general. More resists drift, but suits odd heads less.
    personal_weight: the same pull toward the stored views of this person.
    radius_steps: how far over the manifold the pose may move from one look to the next.
    margin: how sure one view must be, from 0 to about 1, before both learn from the frame.
    cotraining: whether the views learn at all after the first frame.
    outline: whether a network fits the box to the head's outline, which holds it when no face shows.
    detector: whether the face detector corrects the box and looks for lost heads.
    mesh: whether the face mesh reads the angles, and a face that was read is then held by optical flow.
    detect_every_s: the time between readings of a still face; they are the largest cost.
    max_people: how many a PeopleTracker follows at once. Each costs time in every frame.
    stranger_after_s: how long a HeadTracker's person must be gone before it follows someone else.
    chosen_stranger_after_s: the same, for a person given by `start` or `choose`.
    """

    filters: Literal["dense", "sparse"] = "dense"
    manifold_weight: float = 0.1
    personal_weight: float = 0.5
    radius_steps: int = 4
    margin: float = 0.2
    cotraining: bool = True
    outline: bool = True
    detector: bool = True
    mesh: bool = True
    detect_every_s: float = 0.2
    stranger_after_s: float = 2.0
    chosen_stranger_after_s: float = math.inf
    max_people: int = 6

    def __post_init__(self) -> None:
        if self.filters not in ("dense", "sparse"):
            raise SigncamError(f"filters must be 'dense' or 'sparse', not {self.filters!r}.")
        for name in "manifold_weight", "personal_weight", "radius_steps", "detect_every_s":
            if not 0 <= getattr(self, name) < math.inf:
                raise SigncamError(f"{name} must be a number from 0 up.")
        if not isinstance(self.max_people, int) or self.max_people < 1:
            raise SigncamError("max_people must be a whole number from 1 up.")


DEFAULT = HeadSettings()
CLASSIC = HeadSettings(
    filters="sparse", manifold_weight=0.1, personal_weight=0, radius_steps=5, margin=0.05, outline=False, detector=False
)
