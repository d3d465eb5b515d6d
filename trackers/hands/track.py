"""One hand from frame to frame: carried by optical flow, and corrected by readings of the landmark model."""

import math
from typing import NamedTuple

import numpy as np

from signcam.core.values import Array
from signcam.trackers.hands.flow import Flow
from signcam.trackers.hands.landmarks import Reading, palm_centre, palm_length

FAST_PALMS_PER_S = 3.0
STILL_S = 0.2
MEMORY_S = 0.4  # of the running means of side, owner and presence


class Claim(NamedTuple):
    """How well a hand fits a person, as a log-likelihood, and its side of their body, from -1 for the left to 1."""

    fit: float
    side: float


class Track:
    """`owner` and `right` are whose hand this is taken to be, and which. `claims` holds each person's case."""

    def __init__(self, image: Array, time: float, reading: Reading, right: bool) -> None:
        self.owner: int | None = None
        self.right = right
        self.claims: dict[int, Claim] = {}
        self.presence = 0.0
        self.chirality = 0.0  # the model's opinion, from -1 for a left hand to 1
        self._born = self._moved_at = time
        self.read_at, self._read_centre = -math.inf, (0.0, 0.0)
        self._flow = Flow()
        self.correct(image, time, reading)

    @property
    def carried_palms(self) -> float:
        """How far optical flow has moved the hand since its last reading."""
        return math.dist(self.centre, self._read_centre) / self.length

    @property
    def doubt(self) -> float:
        """How badly the hand suits the side that it was given."""
        side = self.claims[self.owner].side if self.owner in self.claims else 0.0
        return (self.chirality + side) * (-1 if self.right else 1)

    def stirring(self, time: float) -> bool:
        return time - self._moved_at <= STILL_S

    def same_hand(self, other: "Track") -> bool:
        length = max(self.length, other.length)
        if math.dist(self.centre, other.centre) > length:
            return False
        return bool(np.hypot(*(self.landmarks - other.landmarks)[:, :2].T).mean() < 0.4 * length)

    def correct(self, image: Array, time: float, reading: Reading) -> None:
        self.landmarks = self._read = reading.landmarks
        self.centre, self.length = palm_centre(self.landmarks), palm_length(self.landmarks)
        self.fast = math.dist(self.centre, self._read_centre) > FAST_PALMS_PER_S * self.length * (time - self.read_at)
        self._share = 1 - math.exp((self.read_at - time) / min(MEMORY_S, time - self._born + 1e-3))
        self.chirality += self._share * (reading.chirality - self.chirality)
        self.presence += self._share * (reading.presence - self.presence)
        self.read_at, self._read_centre, self.measured = time, self.centre, True
        self._flow.start(image, self.landmarks, self.centre, self.length)

    def weigh(self, claims: dict[int, Claim]) -> None:
        """Add what the last reading says for each person. Those who make no claim lose theirs."""
        before, self.claims = self.claims, {}
        for number, new in claims.items():
            fit, side = before.get(number, new)
            self.claims[number] = Claim(fit + self._share * (new.fit - fit), side + self._share * (new.side - side))

    def carry(self, image: Array, time: float) -> bool:
        """Move the landmarks with the picture since the last reading. False if the hand's picture is unchanged."""
        self.measured = False
        if not self._flow.changed(image):
            return False
        self._moved_at = time
        if step := self._flow.step():
            self.landmarks = self._read + np.array([*step, 0.0])
            self.centre = (self._read_centre[0] + step[0], self._read_centre[1] + step[1])
        return True
