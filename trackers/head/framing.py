"""Pulls the box toward a face that was read, after learning how a box that the user gave frames that face."""

import math

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.faces import CLEAR_SCORE
from signcam.trackers.head.geometry import apart, change_between, gain, moved
from signcam.trackers.head.person import Person
from signcam.trackers.head.reading import Reading

READINGS = 3
PLACE_S, SIZE_S = 0.2, 0.6
AGREES = 0.35  # a face further than this from the box, in head sizes, means that the box has slipped
SWOLLEN = 0.25
SIDE_ON_TRUST = 0.4
SIDEWAYS = 0.6  # a face to one side of its box is partly a turned head, which will turn back
AS_GIVEN = (0.7, 0.95)  # likenesses between which a box comes to count as the one that was given
CLOSELY = 0.12
FRESH_S, LATE_LEEWAY = 0.4, 0.12


class FaceGuide:
    """The longer a given box has been followed without a face, the more it may have drifted, and the less it can say
    about the framing: a late face is believed over the box."""

    def __init__(self, person: Person, time_s: float) -> None:
        self._person, self._start_s, self._guess = person, time_s, person.framing
        self._readings = READINGS if person.framed else 0
        self.agrees = False  # whether the latest face was closely where the box had it
        self._side_on = False
        self._weight = 0.0

    @property
    def learning(self) -> bool:
        return 0 < self._readings < READINGS

    def correct(self, box: Box, reading: Reading, time_s: float, step_s: float, likeness: float) -> Box:
        person = self._person
        if self._readings < READINGS:
            seen: Array = np.array(change_between(box, reading.head))
            seen[0] *= SIDEWAYS * reading.plain
            leeway = LATE_LEEWAY + math.exp((self._start_s - time_s) / FRESH_S)
            seen = seen.clip(self._guess - leeway, self._guess + leeway)
            self._readings += 1
            weight = 1.0 if time_s == self._start_s else float(np.interp(likeness, AS_GIVEN, (0.03, 1)))
            weight *= 1 if reading.plain else 0.3
            self._weight += weight
            person.framing, person.framed = person.framing + (seen - person.framing) * weight / self._weight, True
            self._guess = person.framing if time_s - self._start_s < FRESH_S else self._guess
            self._side_on = reading.profile > 0.5
        elif self._side_on and reading.plain:  # a face in profile has no definite size
            self._side_on, person.framing = False, person.framing * SIDE_ON_TRUST
        target = person.box_for(reading.head)
        right, down, wider, taller = change_between(box, target)
        trust = min((reading.score - CLEAR_SCORE) / 0.2, 1)
        place = trust * (0.7 if apart(box, target) > AGREES else gain(step_s, PLACE_S))
        self.agrees = max(abs(right), abs(down), abs(wider + taller) / 2) < CLOSELY
        size = trust * gain(step_s * (1 + ((wider + taller) / 2 / SWOLLEN) ** 2), SIZE_S)
        return moved(box, (place * right, place * down, size * wider, size * taller))
