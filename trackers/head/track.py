"""One head, followed from frame to frame, as a state machine."""

import math
from enum import Enum, auto

import numpy as np

from signcam.core.values import Array, Box, Head
from signcam.trackers.head.attitude import WHOLE_SHARE, Attitude
from signcam.trackers.head.dense import DenseFollower
from signcam.trackers.head.faces import HAND_SCORE, SURE_SCORE, Faces
from signcam.trackers.head.flow import Motion
from signcam.trackers.head.framing import AGREES, FaceGuide
from signcam.trackers.head.geometry import apart, bounded, gain, share_inside, steadied
from signcam.trackers.head.model import HeadModel
from signcam.trackers.head.outline import OutlineGuide
from signcam.trackers.head.person import Person
from signcam.trackers.head.pose import PoseReader
from signcam.trackers.head.presence import CONFIDENCE_WEIGHTS, LIKELY, Presence
from signcam.trackers.head.reading import FaceReader, Reading
from signcam.trackers.head.settings import HeadSettings
from signcam.trackers.head.sparse import SparseFollower
from signcam.trackers.head.witness import FRESH_S, Verdict, Witness

CALM_STUDY_S = 0.08
HURRY_S = 1.0  # a head that is hard to follow gets twice the readings, while they keep finding its face
REHEARSE_S = 0.45
MOVING_DEGREES, MOVING_SIZES = 1.5, 0.03
LOCK_S, ECLIPSE_S, GIVE_UP_S = 4.0, 1.5, 1.5
SHAKEN, JOLT, JOLT_S = 0.5, 0.7, 0.5
LEAP = 2.0  # head sizes in one frame
ASPECT_S = 1.6
LOCKED_LOG_ODDS = 5.0


class State(Enum):
    LOCKED = auto()  # flow carries the box between readings of the face; the filters only keep in practice
    FOLLOWING = auto()  # the filters search every frame, and the anchor, the outline and the face correct them
    ECLIPSED = auto()  # someone else's face is at the box, so nothing is learned
    JOLTED = auto()  # the box has leapt, or what is in it changed at a stroke, so the next face must be recognised
    GONE = auto()
    REPLACED = auto()  # gone with a cut, or with a stranger in their place


class Track:
    def __init__(
        self,
        model: HeadModel,
        settings: HeadSettings,
        faces: Faces,
        person: Person,
        image: Array,
        time_s: float,
        box: Box,
    ) -> None:
        self._settings, self._person = settings, person
        self.box = self.shown = box
        self.state, self.presence, self.witness = State.FOLLOWING, Presence(), Witness(person)
        self.time_s = self._read_s = self._studied_s = self._jolted_s = time_s
        self.face_s = time_s if person.framed else -math.inf
        self._face_score, self.proof, self._aspect = 0.0, 0.0 if settings.detector else math.inf, box.width / box.height
        kind = DenseFollower if settings.filters == "dense" else SparseFollower
        self.follower: DenseFollower | SparseFollower = kind(model, settings, image, box, person.views)
        self._outline = OutlineGuide(model.outline, image, box) if settings.outline else None
        if self._outline and not person.framed:
            person.framing = self._outline.usual_framing
        self._guide, self._attitude = FaceGuide(person, time_s), Attitude()
        self._pose = PoseReader(model.pose, self.follower.anchor)
        self._reader = FaceReader(faces, self._pose, settings.mesh)
        if not self._read(image):
            self._guess_pose(image, 0.0)
        self._note_place(0.0)
        self.follower.place_first_view()

    @property
    def in_view(self) -> bool:
        return self.state not in (State.GONE, State.REPLACED) and not self.presence.absent_s

    @property
    def settled(self) -> bool:
        """Whether the person can be nowhere but at this box."""
        known = self.state is State.LOCKED or self.time_s - self.witness.known_s < FRESH_S or not self._person.gallery
        return self.in_view and known

    @property
    def head(self) -> Head:
        yaw, pitch, roll = self._attitude.angles.tolist()
        return Head(self.shown, yaw, pitch, float(self.presence.confidence), roll)

    def follow(self, image: Array, time_s: float) -> None:
        step_s, self.time_s = time_s - self.time_s, time_s
        before = self.box
        if self.state is State.LOCKED and time_s - self.face_s < LOCK_S and (motion := self._attitude.follow(image)):
            self._hold(image, motion)
        else:
            self._search(image, step_s)
        self.box = bounded(self.box, image, self._aspect, gain(step_s, ASPECT_S) if self._person.framing.any() else 1)
        self.shown = steadied(self.shown if apart(before, self.box) < LEAP else self.box, self.box, step_s)
        self.presence.update(self._log_odds(), share_inside(self.box, image), step_s)
        x, y = self.box.centre.tolist()
        if not (0 < x < image.shape[1] and y < image.shape[0]) and time_s - self.face_s > FRESH_S / 2:
            self.presence.leave()  # or the box would slide down whatever of the body is still in view
        eclipsed = self.state is State.ECLIPSED and time_s - self.witness.known_s > ECLIPSE_S
        if eclipsed or self.presence.absent_s > GIVE_UP_S:
            self.state = State.GONE
        self._note_place(step_s)

    def jump(self, image: Array, box: Box) -> None:
        """Go on from where a search found the head."""
        self.follower.restart(image, box)
        self.presence = Presence()
        self.displace(box)

    def displace(self, box: Box) -> None:
        self.box = self.shown = box
        self.state, self.witness.known_s = State.FOLLOWING, -math.inf

    def _hold(self, image: Array, motion: Motion) -> None:
        self.box = self._person.box_for(motion.head)
        self.witness.unbroken &= motion.share > 0.6
        moving = motion.turn_degrees > MOVING_DEGREES or motion.travel > MOVING_SIZES or motion.share < WHOLE_SHARE
        if self._reading_due(hurried=moving) and self._read(image):
            step_s = self.time_s - self._studied_s
            if step_s > REHEARSE_S / (1 + motion.turn_degrees / 3):
                self._studied_s = self.time_s
                self.follower.rehearse(image, self.box)
                self._learn(step_s)

    def _search(self, image: Array, step_s: float) -> None:
        """While all is calm, the dearer steps run at rates that are set in seconds."""
        follower, unlocked = self.follower, self.state is State.LOCKED
        if unlocked:
            self.state = State.FOLLOWING
            self._attitude.let_go()
        studying = unlocked or not follower.calm or self.time_s - self._studied_s > CALM_STUDY_S
        before, self.box = self.box, follower.locate(image, self.box, step_s, studying)
        if apart(before, self.box) > LEAP or (unlocked and follower.certainty.mean() < JOLT):
            self.state, self._read_s, self._jolted_s, studying = State.JOLTED, -math.inf, self.time_s, True
        elif self.state is State.JOLTED and self.time_s - self._jolted_s > JOLT_S:
            self.state = State.FOLLOWING
        self.witness.unbroken &= bool(follower.certainty.min() > SHAKEN)
        if studying:
            self._study(image, step_s)

    def _study(self, image: Array, frame_s: float) -> None:
        """Correct the box with the anchor, the outline and the face, and then learn from it."""
        step_s, self._studied_s = min(self.time_s - self._studied_s, frame_s + CALM_STUDY_S), self.time_s
        follower, person, since_face_s = self.follower, self._person, self.time_s - self.face_s
        due = self._reader.meshed or self._reading_due(hurried=not follower.calm and since_face_s < HURRY_S)
        self.box = follower.settle(self.box, step_s, person.framing if person.framed else None)
        if self._outline and since_face_s > FRESH_S:
            self.box = self._outline.correct(image, self.box, step_s, face_in_view=False)
            if box := self._outline.rescue(image, self.box, self.presence.confidence > LIKELY, self.presence.recent):
                self.box = box
                follower.restart(image, box)
        elif self._outline and due and not self._reader.meshed:
            self.box = self._outline.correct(image, self.box, min(self.time_s - self._read_s, 1), face_in_view=True)
        if not (due and self._read(image)):
            self._guess_pose(image, step_s)
        if self.presence.recent and self.state not in (State.ECLIPSED, State.REPLACED):
            self._learn(step_s)

    def _learn(self, step_s: float) -> None:
        """Co-training: a frame that either view is sure of teaches both."""
        settings = self._settings
        if settings.cotraining and self.follower.certainty.max() > settings.margin:
            confirmed = self.witness.known_s == self.time_s or not self._person.framed or not settings.detector
            self.follower.learn(self.box, step_s, trusted=confirmed and self.presence.confidence > 0.8)

    def _reading_due(self, hurried: bool) -> bool:
        return self.time_s - self._read_s > self._settings.detect_every_s * (
            0.45 if hurried or self._guide.learning else 0.9
        )

    def _read(self, image: Array) -> bool:
        """Read the face at the box. The answer is whether it was believed."""
        step_s, self._read_s = min(self.time_s - self._read_s, 1), self.time_s
        if not self._settings.detector:
            return False
        usual = self._person.usual_box(self.box)
        reading = self._reader.read(image, usual, self._attitude.angles, self.time_s)
        if self.state is State.ECLIPSED:
            self.state = State.FOLLOWING
        self._attitude.judge(reading, usual, step_s)
        if self._attitude.covered and self.state is State.LOCKED:
            self._reader.expect(reading.mesh if reading else None, usual)
            self.witness.unbroken = False
            return False
        if reading is None or not self._accepts(image, reading, usual):
            return False
        if reading.clear:
            self.box = self._guide.correct(self.box, reading, self.time_s, step_s)
            self.face_s, self._face_score = self.time_s, reading.score
            self.proof += math.inf if reading.plain else max(reading.score - HAND_SCORE, 0) / (SURE_SCORE - HAND_SCORE)
        usual = self._person.usual_box(self.box)
        self._reader.expect(reading.mesh, usual)
        if self._attitude.covered:
            return False
        lock = self._settings.mesh and self.witness.known_s == self.time_s and apart(usual, reading.head) < AGREES
        if lock or self.state is State.LOCKED:
            self.state = State.LOCKED if lock else State.FOLLOWING
        self._attitude.believe(image, reading, usual, keyframe=lock)
        self._move_neighbourhood()
        return True

    def _accepts(self, image: Array, reading: Reading, usual: Box) -> bool:
        in_place = apart(usual, reading.head) < (AGREES if self._person.framed else 0.6)
        if not reading.clear:
            return in_place and self.state is not State.LOCKED
        verdict = self.witness.judge(image, reading, self.time_s, in_place, self.state is State.JOLTED)
        if verdict in (Verdict.STRANGER, Verdict.BYSTANDER):
            self.state = State.REPLACED if verdict is Verdict.STRANGER else State.ECLIPSED
        elif verdict is Verdict.OWN and self.state is State.JOLTED:
            self.state = State.FOLLOWING
        return verdict is Verdict.OWN or (
            verdict is Verdict.UNSURE and in_place and self.follower.certainty.max() > 0.6
        )

    def _guess_pose(self, image: Array, step_s: float) -> None:
        if isinstance(self.follower, SparseFollower):
            self._attitude.guess(self.follower.pose, step_s, 1.0)
            return
        pose = self._pose.read(image, self._person.usual_box(self.box), self._attitude.angles[2], None)
        self._attitude.guess(pose, step_s, self.follower.sureness)
        self._move_neighbourhood()

    def _move_neighbourhood(self) -> None:
        anchor = self.follower.anchor
        anchor.move_to(anchor.manifold.nearest_pose(self._attitude.angles[:2]))

    def _note_place(self, step_s: float) -> None:
        if self.in_view:
            person = self._person
            person.place, person.last_seen_s = person.usual_box(self.box), self.time_s
            person.seen_s, person.replaced = person.seen_s + step_s, False

    def evidence(self, follower: DenseFollower) -> Array:
        """The filters can learn a wall as well as a head, so the anchor, the outline and the face weigh in too."""
        outline = (math.tanh(self._outline.odds / 8), self._outline.record) if self._outline else (0.5, 0.5)
        face = self._face_score * math.exp((self.face_s - self.time_s) / FRESH_S)
        return np.array([1, follower.sureness, follower.likeness, min(follower.bust_response, 1), *outline, face])

    def _log_odds(self) -> float:
        if self.state is State.LOCKED:
            return LOCKED_LOG_ODDS
        if isinstance(self.follower, SparseFollower):
            return 4 * self.follower.certainty.max()
        return float(self.evidence(self.follower) @ CONFIDENCE_WEIGHTS)
