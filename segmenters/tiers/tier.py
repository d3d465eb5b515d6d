"""A tier that signcam can suggest, as one value."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.frames import Need
from signcam.segmenters.tiers.smoothing import Smoothing
from signcam.segmenters.tiers.voters import Voter
from signcam.segmenters.views import VIEWS, Features
from signcam.segmenters.views.ticks import Ticks


@dataclass(frozen=True)
class Member:
    """One view's classifier, its error on validation data, and its share of the vote."""

    view: str
    voter: Voter
    error: float
    weight: float


@dataclass(frozen=True, eq=False)
class Tier:
    """It can occur only while what it `needs` is in view. `augmentation` names the way to vary its examples.

    Until it is trained, it has no members. With `rated` a member's vote grows with its confidence; without, it is -1
    or 1. `about` is free-form JSON.
    """

    name: str
    needs: Need = "person"
    augmentation: str = "varied"
    smoothing: Smoothing = field(default_factory=Smoothing)
    rated: bool = True
    members: tuple[Member, ...] = ()
    about: dict[str, Any] = field(default_factory=dict)

    @property
    def reader_share(self) -> float:
        return sum(member.weight for member in self.members if member.view == "letters")

    def votes(self, ticks: Ticks, at: Array) -> Array:
        """The weighted vote on each of the ticks `at`, from -1 to 1. In a gap, or with no useful view, it is -1."""
        votes = np.full(len(at), -1.0)
        present, voting = ticks.sides[at].nonzero()[0], [member for member in self.members if member.weight]
        if len(present) and voting:
            features = Features(ticks, at[present])
            margins = np.array([member.voter.margins(VIEWS[member.view](features)) for member in voting])
            weights = np.array([member.weight for member in voting])
            votes[present] = np.tanh(weights @ margins / 2) if self.rated else weights @ np.sign(margins)
        return votes
