"""Checks that the face at a track's box is still its own person's, and collects how they look."""

import math
from collections import deque
from enum import Enum, auto

from signcam.core.values import Array
from signcam.trackers.head.faces import HAND_SCORE
from signcam.trackers.head.looks import look_of, wholly_unlike
from signcam.trackers.head.person import RETURNED, Person
from signcam.trackers.head.reading import Reading

FRESH_S = 0.45
CHECK_S = 0.3
ADOPT_S, DISSOLVE_S = 3.0, 0.6
IN_PLACE, UNLIKE = 0.0, -0.25  # resemblances: enough for a face that the box never left, and plainly someone else's
RECENT_CHECKS, SAME_POSE_DEGREES = 4, 15


class Verdict(Enum):
    OWN = auto()
    UNSURE = auto()
    BYSTANDER = auto()  # someone has stepped in front
    STRANGER = auto()  # the person is no longer here


class Witness:
    """`unbroken` says that the head has been in plain sight since it was last recognised, so nobody has stepped in."""

    def __init__(self, person: Person, nuisance: Array) -> None:
        self._person, self._nuisance = person, nuisance
        self._recent: deque[tuple[Array, Reading]] = deque(maxlen=RECENT_CHECKS)
        self.look: Array | None = None
        self.known_s = self.checked_s = self._unsure_s = -math.inf
        self._dissolving_s = math.inf
        self.unbroken = self._seen_plainly = False

    def judge(self, image: Array, reading: Reading, time_s: float, in_place: bool, jolted: bool) -> Verdict:
        """`in_place` says that the face is where the box expected it, and `jolted` that it may be in another shot."""
        person = self._person
        unbroken = self.unbroken and in_place and not (jolted or reading.others) and time_s - self.known_s < FRESH_S
        if unbroken and time_s - self.checked_s < CHECK_S:
            self.known_s = time_s
            return Verdict.OWN
        look, self.checked_s = look_of(self._nuisance, image, reading.head), time_s
        if jolted and self._alike_in_pose(-1, reading) and person.gallery.resemblance(look) < RETURNED:
            return Verdict.STRANGER
        if self._dissolving(look, reading):
            self._dissolving_s = min(self._dissolving_s, time_s)
            return Verdict.STRANGER if time_s - self._dissolving_s > DISSOLVE_S else Verdict.UNSURE
        self._dissolving_s = math.inf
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
            self._seen_plainly |= reading.plain
            if person.gallery or reading.score > HAND_SCORE:  # the back of a head can pass for a poor face
                person.gallery.add(look)
            for other in reading.others:
                person.bystanders.add(look_of(self._nuisance, image, other))
        return verdict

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

    def _alike_in_pose(self, which: int, reading: Reading) -> bool:
        """Whether this reading and a recent one are plain, and so alike in pose that their looks should be."""
        then = self._recent[which][1] if self._recent else None
        return bool(
            then and then.plain and reading.plain and math.dist(then.angles, reading.angles) < SAME_POSE_DEGREES
        )

    def _dissolving(self, look: Array, reading: Reading) -> bool:
        """One shot can fade into the next with no jolt. The latest looks are then blends of two people."""
        if not self._alike_in_pose(0, reading):
            return False
        gallery, (oldest, *blends) = self._person.gallery, (look for look, _ in self._recent)
        before = [kept for kept in gallery.looks if not any(kept is blend for blend in blends)]
        if not wholly_unlike(look, [oldest, *before]):
            return False
        gallery.looks = before or [oldest]
        return True
