"""Checks that the face at a track's box is still its own person's, and collects how they look."""

import math
from collections import deque
from enum import Enum, auto

from signcam.core.values import Array
from signcam.trackers.head.looks import differences, look_of
from signcam.trackers.head.person import Person
from signcam.trackers.head.reading import Reading

FRESH_S = 0.45
CHECK_S = 0.3
ADOPT_S = 3.0
# Resemblances: of a face that the box never left, of one after a jolt, and of one that is plainly someone else's.
IN_PLACE, AFTER_JOLT, UNLIKE = -0.1, 0.1, -0.35
DISSOLVE_CHECKS, DISSOLVE_SHAPE, DISSOLVE_COLOUR, SAME_POSE_DEGREES = 5, 0.55, 1.0, 20


class Verdict(Enum):
    OWN = auto()
    UNSURE = auto()
    BYSTANDER = auto()  # someone has stepped in front
    STRANGER = auto()  # the person is no longer here


class Witness:
    """`unbroken` says that the head has been in plain sight since it was last recognised, so nobody has stepped in."""

    def __init__(self, person: Person) -> None:
        self._person = person
        self._recent: deque[tuple[Array, Reading]] = deque(maxlen=DISSOLVE_CHECKS)
        self.look: Array | None = None
        self.known_s = self._checked_s = self._unsure_s = -math.inf
        self.unbroken = False

    def judge(self, image: Array, reading: Reading, time_s: float, in_place: bool, jolted: bool) -> Verdict:
        """`in_place` says that the face is where the box expected it, and `jolted` that it may be in another shot."""
        person = self._person
        unbroken = self.unbroken and in_place and not (jolted or reading.others) and time_s - self.known_s < FRESH_S
        if unbroken and time_s - self._checked_s < CHECK_S:
            self.known_s = time_s
            return Verdict.OWN
        look, self._checked_s = look_of(image, reading.head), time_s
        if self._dissolved(look, reading):
            person.gallery.forget([blend for blend, _ in self._recent][1:])
            return Verdict.STRANGER
        given = not person.gallery or (self.look is None and in_place and not jolted)
        verdict = Verdict.OWN if given or unbroken else self._compare(look, reading, in_place, jolted)
        if verdict is not Verdict.UNSURE or not in_place or self._unsure_s < 0:
            self._unsure_s = time_s if verdict is Verdict.UNSURE else -math.inf
        elif time_s - self._unsure_s > ADOPT_S:  # no search has found them elsewhere: the light changed, or a hat is on
            verdict = Verdict.OWN
        self.unbroken = verdict is Verdict.OWN and not reading.others
        if verdict is Verdict.OWN:
            self.look, self.known_s = look, time_s
            self._recent.append((look, reading))
            person.gallery.add(look)
            for other in reading.others:
                person.bystanders.add(look_of(image, other))
        return verdict

    def _compare(self, look: Array, reading: Reading, in_place: bool, jolted: bool) -> Verdict:
        person = self._person
        own = person.gallery.resemblance(look)
        if jolted:
            needed = AFTER_JOLT if reading.plain else IN_PLACE
            return (
                Verdict.OWN
                if own > needed and not person.is_bystander(look)
                else Verdict.STRANGER
                if reading.sure
                else Verdict.UNSURE
            )
        if person.is_bystander(look) or (reading.plain and own < UNLIKE):
            return Verdict.BYSTANDER
        return Verdict.OWN if (own > IN_PLACE if in_place else person.score(look) > 0) else Verdict.UNSURE

    def _dissolved(self, look: Array, reading: Reading) -> bool:
        """One shot can fade into the next with no jolt. Then a face has changed in shape and colour without turning."""
        for earlier, then in list(self._recent)[:-1] if reading.plain else []:
            shape, colour = differences(look, earlier[None])
            same_pose = then.plain and math.dist(then.angles, reading.angles) < SAME_POSE_DEGREES
            if same_pose and shape < DISSOLVE_SHAPE and colour > DISSOLVE_COLOUR:
                return True
        return False
