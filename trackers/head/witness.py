"""Checks that the face at a track's box is still its own person's, and collects how they look."""

import math
from collections import deque
from enum import Enum, auto

from signcam.core.values import Array
from signcam.trackers.head.faces import HAND_SCORE
from signcam.trackers.head.looks import MAX_LOOKS, look_of
from signcam.trackers.head.person import RETURNED, Person
from signcam.trackers.head.reading import Reading

FRESH_S = 0.45
CHECK_S = 0.3
ADOPT_S = 3.0
BLENDED_S, SUSPECT_S, DOUBT_S = 0.8, 1.5, 0.25  # before the signs of a dissolve, after them, and before a verdict
AFTER_DISSOLVE = 0.25
IN_PLACE, UNLIKE = 0.0, -0.25  # resemblances: enough for a face that the box never left, and plainly someone else's
SAME_POSE_DEGREES = 15


class Verdict(Enum):
    OWN = auto()
    UNSURE = auto()
    BYSTANDER = auto()  # someone has stepped in front
    STRANGER = auto()  # the person is no longer here


class Witness:
    """`unbroken` says that the head has been in plain sight since it was last recognised, so nobody has stepped in."""

    def __init__(self, person: Person, nuisance: Array) -> None:
        self._person, self._nuisance = person, nuisance
        self._last: Reading | None = None
        self._added: deque[tuple[float, Array]] = deque(maxlen=MAX_LOOKS)
        self.look: Array | None = None
        self.known_s = self.checked_s = self._unsure_s = -math.inf
        self._faded_s, self._doubted_s = -math.inf, math.inf
        self.unbroken = self._seen_plainly = False

    def judge(self, image: Array, reading: Reading, time_s: float, in_place: bool, jolted: bool) -> Verdict:
        """`in_place` says that the face is where the box expected it, and `jolted` that it may be in another shot."""
        person = self._person
        unbroken = self.unbroken and in_place and not (jolted or reading.others) and time_s - self.known_s < FRESH_S
        if unbroken and time_s - self.checked_s < CHECK_S:
            self.known_s = time_s
            return Verdict.OWN
        look, self.checked_s = look_of(self._nuisance, image, reading.head), time_s
        if jolted and self._alike_in_pose(reading) and person.gallery.resemblance(look) < RETURNED:
            return Verdict.STRANGER
        if self._suspecting(time_s) and person.gallery and self._seen_plainly and reading.plain:
            if person.gallery.resemblance(look) < AFTER_DISSOLVE:
                self._doubted_s = min(self._doubted_s, time_s)
                return Verdict.STRANGER if time_s - self._doubted_s > DOUBT_S else Verdict.UNSURE
            self._doubted_s = math.inf
        given = not person.gallery or (self.look is None and in_place and not jolted)
        verdict = Verdict.OWN if given or unbroken else self._compare(look, reading, in_place, jolted)
        if verdict is not Verdict.UNSURE or not in_place or self._unsure_s < 0:
            self._unsure_s = time_s if verdict is Verdict.UNSURE else -math.inf
        elif time_s - self._unsure_s > ADOPT_S:  # no search has found them elsewhere: the light changed, or a hat is on
            verdict = Verdict.OWN
        self.unbroken = verdict is Verdict.OWN and not reading.others
        if verdict is Verdict.OWN:
            self.look, self.known_s = look, time_s
            self._last = reading
            self._seen_plainly |= reading.plain
            if person.gallery or reading.score > HAND_SCORE:  # the back of a head can pass for a poor face
                self._collect(look, time_s)
            for other in reading.others:
                person.bystanders.add(look_of(self._nuisance, image, other))
        return verdict

    def suspect_dissolve(self, time_s: float) -> None:
        """The latest looks may be blends of two people, so the next faces are held against those from before."""
        blends = [look for added_s, look in self._added if time_s - added_s < BLENDED_S]
        self._person.gallery.forget(blends)
        self._faded_s = time_s

    def _suspecting(self, time_s: float) -> bool:
        return time_s - self._faded_s < SUSPECT_S or self._doubted_s < math.inf

    def _collect(self, look: Array, time_s: float) -> None:
        if not (self._person.gallery and self._suspecting(time_s)):
            self._person.gallery.add(look)
            self._added.append((time_s, look))

    def _compare(self, look: Array, reading: Reading, in_place: bool, jolted: bool) -> Verdict:
        person = self._person
        own = person.gallery.resemblance(look)
        if person.is_bystander(look) or (reading.plain and self._seen_plainly and own < UNLIKE):
            return Verdict.STRANGER if jolted else Verdict.BYSTANDER
        if in_place and not (jolted or self._seen_plainly or reading.others):  # poor looks are no ground for doubt
            return Verdict.OWN
        if own > IN_PLACE if in_place or jolted else person.score(look) > 0:
            return Verdict.OWN
        return Verdict.STRANGER if jolted and reading.sure and self._seen_plainly else Verdict.UNSURE

    def _alike_in_pose(self, reading: Reading) -> bool:
        """Whether this reading and the last are plain, and so alike in pose that their looks should be."""
        then = self._last
        return bool(
            then and then.plain and reading.plain and math.dist(then.angles, reading.angles) < SAME_POSE_DEGREES
        )
