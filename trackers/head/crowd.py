"""Follows everyone in view: it keeps time, moves each track on, and takes up the faces that a search finds."""

import math
from collections.abc import Sequence
from itertools import permutations

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Box, as_bgr
from signcam.trackers.head.choosing import checked_box, head_near, reach
from signcam.trackers.head.faces import HAND_SCORE, Faces
from signcam.trackers.head.geometry import apart, head_around, refitted, same_place, signing_space, size_of
from signcam.trackers.head.lookout import Lookout
from signcam.trackers.head.looks import look_of
from signcam.trackers.head.matching import match
from signcam.trackers.head.model import HeadModel, shipped_model
from signcam.trackers.head.person import Person
from signcam.trackers.head.roster import Roster
from signcam.trackers.head.settings import HeadSettings
from signcam.trackers.head.sparse import WindowSearch
from signcam.trackers.head.track import State, Track

USUAL_STEP_S, LONGEST_STEP_S = 1 / 30, 3600
PROBATION_S, UNPROVEN_S, SECOND_THOUGHTS_S = 0.6, 2.0, 3.0
PROOF_AMONG_HANDS = 3
NEAR_MISS, BEYOND_DOUBT = -0.25, 0.2  # of a claim to be someone who has left
BESIDE, ONE_HEAD = 0.8, 0.3  # head sizes
MAX_SOUGHT, SOUGHT_S, BEHIND_S = 2, 30.0, 3.0


class Crowd:
    """`tracks` has those in view or just out of it. While `only` is set, nobody else is followed."""

    def __init__(self, settings: HeadSettings, model: HeadModel | None) -> None:
        self.settings, self.model, self._faces = settings, model or shipped_model(), Faces()
        self.reset(Roster())

    def reset(self, roster: Roster) -> None:
        self.roster, self.now_s = roster, 0.0
        self.tracks: dict[Person, Track] = {}
        self.only: Person | None = None
        self._lookout: Lookout | None = None
        self._windows = WindowSearch(self.model, self.settings.margin)
        self._time: float | None = None

    def in_view(self) -> list[Person]:
        return [person for person, track in self.tracks.items() if track.in_view]

    def start(self, image: Array, numbers: Sequence[float]) -> Person:
        image = as_bgr(image)
        box = checked_box(numbers, image)
        person = self._person_at(image, box)
        person.reframe()
        return self._give(image, person, box)

    def choose(self, image: Array, x: float, y: float) -> Person | None:
        image = as_bgr(image)
        if not (0 <= x <= image.shape[1] and 0 <= y <= image.shape[0]):
            return None
        self._lookout_for(image)
        nearest = min(self.in_view(), key=lambda person: reach(person.place, x, y), default=None)
        if nearest and reach(nearest.place, x, y) < 0.5:
            return self.roster.favour(nearest)
        if head := head_near(self.model, self._faces, image, x, y):
            person = self._person_at(image, head)
            return self._give(image, person, person.box_for(head))
        return None

    def update(self, image: Array, time: float) -> None:
        """A clock that stands still or goes back counts as one usual frame."""
        image = as_bgr(image)
        if not math.isfinite(time):
            raise SigncamError(f"A picture's time must be a number of seconds, not {time}.")
        last, self._time = self._time, time
        self.now_s += (
            USUAL_STEP_S if last is None or time <= last else min(max(float(time - last), 1e-3), LONGEST_STEP_S)
        )
        lookout = self._lookout_for(image)
        if cut := lookout.shots.watch(image, self.now_s):
            lookout.hurry()
        for person, track in self.tracks.items():
            if cut:
                track.state = State.REPLACED
            else:
                track.follow(image, self.now_s, lookout.shots.change_at(person.place))
        self._prune(lookout)
        if not self.settings.detector:
            self._search_windows(image)
        elif lookout.due(self.now_s):
            self._search_faces(image, lookout)
            self._prune(lookout)
        self._number_newcomers(image)

    def _lookout_for(self, image: Array) -> Lookout:
        if self._lookout is None or image.shape[:2] != self._lookout.shape:
            shape = self._lookout.shape if self._lookout else image.shape[:2]
            for track in self.tracks.values():
                track.displace(refitted(track.box, shape, image.shape[:2]))
            self._lookout = Lookout(image)
        return self._lookout

    def _person_at(self, image: Array, box: Box) -> Person:
        """Whoever is followed there, or else whoever the face there is recognised as, or else someone new."""
        self._lookout_for(image)
        there = [person for person in self.in_view() if same_place(person.place, box)]
        faces = [] if there or not self.roster.people else self._faces.around(image, box)
        heads = [head_around(face.box) for face in faces[:1] if same_place(face.box, box)]
        return [*there, *self._match(image, heads).values(), Person(box)][0]

    def _give(self, image: Array, person: Person, box: Box) -> Person:
        self._follow(image, person, box)
        self._time = None  # the picture came without a time
        return self.roster.favour(person)

    def _follow(self, image: Array, person: Person, box: Box) -> None:
        self.tracks[person] = Track(self.model, self.settings, self._faces, person, image, self.now_s, box)

    def _prune(self, lookout: Lookout) -> None:
        """Drop whoever has gone, was never a face, shares a head with someone better known, or is past the limit."""
        for one, other in permutations(self.in_view(), 2):
            ranks = [(bool(each.number), self.tracks[each].witness.known_s, -each.number) for each in (one, other)]
            if ranks[0] < ranks[1] and same_place(one.place, other.place, ONE_HEAD):
                self.tracks[one].state = State.GONE
        for person, track in list(self.tracks.items()):
            if track.state is State.REPLACED:
                person.replaced = True
                lookout.hurry()
            unproven = self.now_s - track.face_s > PROBATION_S or not track.in_view or person.seen_s > UNPROVEN_S
            over = track.state in (State.GONE, State.REPLACED) or (unproven and not person.number)
            if over or self.only not in (None, person):
                del self.tracks[person]
        seated = sorted(self.in_view(), key=lambda each: (not each.chosen, not each.number, -size_of(each.place)))
        for person in seated[self.settings.max_people :]:
            if not person.chosen:
                del self.tracks[person]

    def _has_room(self, person: Person | None) -> bool:
        if self.only:
            return person is self.only
        seated = [other for other in self.in_view() if other is not person]
        return bool(person and person.chosen) or len(seated) < self.settings.max_people

    def _match(self, image: Array, heads: list[Box]) -> dict[Box, Person]:
        confidences = dict.fromkeys(self.roster.people.values(), 0.0)
        confidences |= {person: self.tracks[person].presence.confidence for person in self.in_view() if person.number}
        free = {person: sure for person, sure in confidences.items() if not (sure and self.tracks[person].settled)}
        return match({head: look_of(self.model.nuisance, image, head) for head in heads}, free, self.now_s)

    def _search_faces(self, image: Array, lookout: Lookout) -> None:
        settled = [person for person, track in self.tracks.items() if track.settled]
        sought = [
            person
            for person in self.roster.missed(self.now_s - SOUGHT_S)
            if person not in settled and self._has_room(person)
        ]
        places = [person.place for person in settled]
        behind = any(self.now_s - person.last_seen_s < BEHIND_S for person in sought)  # perhaps behind someone
        haunts: dict[object, Box] = {person: person.place for person in sought[:MAX_SOUGHT]}
        if not (patches := lookout.patches(self.now_s, [] if behind else places, haunts, self._has_room(None))):
            return
        scores = {head_around(face.box): face.score for face in self._faces.search(image, patches, places)}
        pairs = self._match(image, list(scores))
        beside = [(other.place, self.tracks[other].witness.look) for other in settled if other.number]
        for head, score in sorted(scores.items(), key=lambda item: item[0] not in pairs):
            person = pairs.get(head)
            if not person and (score < HAND_SCORE or any(same_place(each.place, head) for each in self.in_view())):
                continue
            if self._has_room(person):
                person = person or Person(head)
                self._follow(image, person, person.box_for(head))
            else:
                beside.append((head, look_of(self.model.nuisance, image, head)))
        for person in settled:
            for head, look in beside:
                if look is not None and person.gallery and apart(person.place, head) > BESIDE:
                    person.bystanders.add(look)

    def _search_windows(self, image: Array) -> None:
        """With no detector there is only ever one person."""
        person = self.only or next(iter(self.roster.people.values()), None)
        track = self.tracks.get(person) if person else None
        like = person.box_for(person.place) if person else None
        if box := self._windows.run(
            image, self.now_s, track.follower if track else None, bool(track and track.in_view), like
        ):
            if track:
                track.follower.restart(image, box)
                track.displace(box)
            else:
                self._follow(image, person or Person(box), box)

    def _number_newcomers(self, image: Array) -> None:
        """A face that is nearly that of someone who has left waits a little, and may be recognised a little late."""
        present = self.in_view()
        newcomers = [each for each in present if each.seen_s < SECOND_THOUGHTS_S and not each.chosen]
        for person in sorted(newcomers, key=lambda each: -size_of(each.place)):
            witness = self.tracks[person].witness
            if person.number and witness.checked_s < self.now_s:
                continue
            old, score = self.roster.likeliest(person, witness.look, self.in_view(), self.now_s)
            if old and score > (BEYOND_DOUBT if person.number else 0):
                del self.tracks[person]
                self.roster.people.pop(person.number, None)
                self.only = self.only and old
                self._follow(image, old, old.box_for(person.place))
            elif not person.number and self._proven(person) and (score < NEAR_MISS or person.seen_s > PROBATION_S):
                self.roster.enrol(person)
                self.roster.trim(set(self.tracks), self.now_s)

    def _proven(self, person: Person) -> bool:
        """A face where someone else's hands may be needs more proof."""
        others = [other.place for other in self.in_view() if other.number]
        within_reach = any(apart(signing_space(head), person.place) < 0.5 for head in others)
        return self.tracks[person].proof >= (PROOF_AMONG_HANDS if within_reach else 1)
