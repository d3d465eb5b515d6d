"""Follows everyone in view: it keeps time, moves each track on, and shares out the faces that a search finds."""

import math
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Box, as_bgr
from signcam.trackers.detector import Detection
from signcam.trackers.head.choosing import checked_box, head_near, reach
from signcam.trackers.head.faces import HAND_SCORE, Faces
from signcam.trackers.head.geometry import apart, head_around, refitted, signing_space, size_of
from signcam.trackers.head.lookout import Lookout
from signcam.trackers.head.looks import look_of
from signcam.trackers.head.model import HeadModel, shipped_model
from signcam.trackers.head.person import Person
from signcam.trackers.head.roster import Roster
from signcam.trackers.head.settings import HeadSettings
from signcam.trackers.head.sparse import SparseFollower, Views, search_windows
from signcam.trackers.head.track import State, Track

USUAL_STEP_S = 1 / 30
PROBATION_S = 0.6
NEAR_MISS = -0.2
PROOF_AMONG_HANDS, UNPROVEN_S = 3, 2.0
SAME_PLACE = 0.5  # head sizes
MAX_SOUGHT = 2
SOUGHT_S, BEHIND_S = 30.0, 3.0
WINDOWS_EVERY_S = 0.19


class Crowd:
    """`tracks` has those in view or just out of it. While `only` is set, nobody else is followed."""

    def __init__(self, settings: HeadSettings, model: HeadModel | None) -> None:
        self.settings, self.model, self._faces = settings, model or shipped_model(), Faces()
        self.reset(Roster())

    def reset(self, roster: Roster) -> None:
        self.roster = roster
        self.tracks: dict[Person, Track] = {}
        self.only: Person | None = None
        self.lookout: Lookout | None = None
        self.now_s, self._windows_s = 0.0, -math.inf
        self._time: float | None = None
        self._shape: tuple[int, ...] = ()

    def start(self, image: Array, numbers: Sequence[float]) -> Person:
        image = as_bgr(image)
        return self._give(image, checked_box(numbers, image), given=True)

    def choose(self, image: Array, x: float, y: float) -> Person | None:
        image = as_bgr(image)
        if not (0 <= x <= image.shape[1] and 0 <= y <= image.shape[0]):
            return None
        self._fit_to(image)
        nearest = min(self.in_view(), key=lambda person: reach(person.place, x, y), default=None)
        if nearest and reach(nearest.place, x, y) < SAME_PLACE:
            return self._favour(nearest)
        head = head_near(self.model, self._faces, image, x, y)
        return head and self._give(image, head, given=False)

    def update(self, image: Array, time: float) -> None:
        image = as_bgr(image)
        self._advance(time)
        lookout = self._fit_to(image)
        cut = lookout.watch(image)
        for track in self.tracks.values():
            if cut:
                track.state = State.REPLACED
            else:
                track.follow(image, self.now_s)
        self._prune(lookout)
        if self.settings.detector and lookout.due(self.now_s):
            self._share_out(image, self._search_faces(image, lookout))
            self._prune(lookout)
        elif not self.settings.detector and self.now_s - self._windows_s > WINDOWS_EVERY_S:
            self._search_windows(image)
        self._number_newcomers(image)

    def in_view(self) -> list[Person]:
        return [person for person, track in self.tracks.items() if track.in_view]

    def _advance(self, time: float) -> None:
        """A clock that stands still or goes back counts as one usual frame."""
        if not math.isfinite(time):
            raise SigncamError(f"A picture's time must be a number of seconds, not {time}.")
        last, self._time = self._time, time
        self.now_s += USUAL_STEP_S if last is None or time <= last else min(max(float(time - last), 1e-3), 3600)

    def _fit_to(self, image: Array) -> Lookout:
        if self.lookout is None or image.shape[:2] != self._shape:
            for track in self.tracks.values():
                track.displace(refitted(track.box, self._shape, image.shape[:2]))
            self.lookout, self._shape = Lookout(image), image.shape[:2]
        return self.lookout

    def _give(self, image: Array, box: Box, given: bool) -> Person:
        self._fit_to(image)
        there = [person for person in self.in_view() if _same_place(person.place, box)]
        faces = [] if there or not self.roster.people else self._faces.around(image, box)
        known = self._claims(image, [head_around(face.box) for face in faces[:1] if _same_place(face.box, box)])
        person = there[0] if there else known[0][1] if known else Person(box)
        if given:
            person.framing, person.framed, person.views = np.zeros(4), False, []
        self._follow(image, person, box)
        self._time = None  # the picture came without a time
        return self._favour(person)

    def _favour(self, person: Person) -> Person:
        person.chosen = True
        if not person.number:
            self.roster.enrol(person)
        return person

    def _follow(self, image: Array, person: Person, head: Box) -> None:
        box = person.box_for(head)
        self.tracks[person] = Track(self.model, self.settings, self._faces, person, image, self.now_s, box)

    def _prune(self, lookout: Lookout) -> None:
        """Drop whoever has gone, was never a face, shares a head with someone better known, or is past the limit."""
        for one, other in permutations(self.in_view(), 2):
            ranks = [(bool(each.number), self.tracks[each].witness.known_s, -each.number) for each in (one, other)]
            if ranks[0] < ranks[1] and _same_place(one.place, other.place, 0.6 * SAME_PLACE):
                self.tracks[one].state = State.GONE
        for person, track in list(self.tracks.items()):
            mistaken = not person.number and (
                self.now_s - track.face_s > PROBATION_S or not track.in_view or person.seen_s > UNPROVEN_S
            )
            if track.state is State.REPLACED:
                person.replaced = True
                lookout.hurry()
            if track.state in (State.GONE, State.REPLACED) or mistaken or self.only not in (None, person):
                del self.tracks[person]
        seated = sorted(
            self.in_view(), key=lambda person: (not person.chosen, not person.number, -size_of(person.place))
        )
        for person in seated[self.settings.max_people :]:
            if not person.chosen:
                del self.tracks[person]

    def _has_room(self, person: Person | None) -> bool:
        if self.only:
            return person is self.only
        seated = [other for other in self.in_view() if other is not person]
        return bool(person and person.chosen) or len(seated) < self.settings.max_people

    def _settled(self) -> list[Person]:
        return [person for person, track in self.tracks.items() if track.settled]

    def _search_faces(self, image: Array, lookout: Lookout) -> list[Detection]:
        settled = self._settled()
        sought = [
            person
            for person in self.roster.people.values()
            if person.chosen or self.now_s - person.last_seen_s < SOUGHT_S
            if person not in settled and self._has_room(person)
        ]
        sought.sort(key=lambda person: (not person.chosen, -person.last_seen_s))
        places = [person.place for person in settled]
        behind = any(self.now_s - person.last_seen_s < BEHIND_S for person in sought)  # perhaps behind someone
        haunts: dict[object, Box] = {person: person.place for person in sought[:MAX_SOUGHT]}
        if not (patches := lookout.patches(self.now_s, [] if behind else places, haunts, self._has_room(None))):
            return []
        for one, other in permutations(settled, 2):
            if (
                (look := self.tracks[other].witness.look) is not None
                and other.number
                and apart(one.place, other.place) > 0.8
            ):
                one.bystanders.add(look)
        return self._faces.search(image, patches, places)

    def _claims(self, image: Array, heads: list[Box]) -> list[tuple[Box, Person]]:
        """Pairs heads with the people who might be anywhere, the surest pair first."""
        settled, looks = self._settled(), {head: look_of(image, head) for head in heads}
        claims = []
        for person in self.roster.people.values() if heads else ():
            track = self.tracks.get(person)
            confidence = track.presence.confidence if track and track.in_view else 0
            if person not in settled:
                scores = ((person.claim(looks[head], head, self.now_s), head, person) for head in heads)
                claims += [claim for claim in scores if claim[0] > 0.25 * confidence]
        pairs: list[tuple[Box, Person]] = []
        for _, head, person in sorted(claims, key=lambda claim: -claim[0]):
            if not any(head == taken or person is placed for taken, placed in pairs):
                pairs.append((head, person))
        return pairs

    def _share_out(self, image: Array, faces: list[Detection]) -> None:
        heads = {head_around(face.box): face.score for face in faces}
        pairs = dict(self._claims(image, list(heads)))
        for head, person in pairs.items():
            if self._has_room(person):
                self._follow(image, person, head)
        for head, score in heads.items():
            if score < HAND_SCORE or head in pairs or any(_same_place(person.place, head) for person in self.in_view()):
                continue
            if self._has_room(None):
                self._follow(image, Person(head), head)
            else:
                for person in self._settled():
                    if person.gallery and apart(person.place, head) > 0.8:
                        person.bystanders.add(look_of(image, head))

    def _search_windows(self, image: Array) -> None:
        """The paper's way, for one head: when neither view is sure of it, both search every window."""
        self._windows_s, margin = self.now_s, self.settings.margin
        person = self.only or next(iter(self.roster.people.values()), None)
        track = self.tracks.get(person) if person else None
        views, known = Views(self.model), self.model.sparse.points
        if track and isinstance(track.follower, SparseFollower):
            if track.in_view and track.follower.certainty.max() >= margin:
                return
            views, known = track.follower.views, track.follower.anchor.first[None]
        elif track and track.in_view:
            return
        like = person.box_for(person.place) if person else None
        if box := search_windows(self.model, views, image, like, known, margin):
            if track:
                track.jump(image, box)
            else:
                self._follow(image, person or Person(box), box)

    def _number_newcomers(self, image: Array) -> None:
        """A face that is nearly someone's who has left gets a little time to be recognised."""
        newcomers = [person for person in self.in_view() if not person.number]
        absent = [person for person in self.roster.people.values() if person not in self.in_view()] if newcomers else []
        for person in sorted(newcomers, key=lambda person: -size_of(person.place)):
            track = self.tracks[person]
            look = track.witness.look
            scores = {} if look is None else {old: old.claim(look, person.place, self.now_s) for old in absent}
            best = max(scores, key=scores.__getitem__, default=None)
            if best and scores[best] > 0:
                del self.tracks[person]
                absent.remove(best)
                self._follow(image, best, person.place)
            elif self._proven(person) and not (best and scores[best] > NEAR_MISS and person.seen_s < PROBATION_S):
                self.roster.enrol(person)
                self.roster.trim(set(self.tracks), self.now_s)

    def _proven(self, person: Person) -> bool:
        """A face where someone else's hands may be needs more proof."""
        others = [other.place for other in self.in_view() if other.number]
        within_reach = any(apart(signing_space(head), person.place) < 0.5 for head in others)
        return self.tracks[person].proof >= (PROOF_AMONG_HANDS if within_reach else 1)


def _same_place(head: Box, other: Box, within: float = SAME_PLACE) -> bool:
    return min(apart(head, other), apart(other, head)) < within and 0.4 < size_of(head) / size_of(other) < 2.5
