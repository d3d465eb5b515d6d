"""One head, followed from frame to frame, as a state machine."""

import math
from enum import Enum, auto

from signcam.core.values import Array, Box, Head
from signcam.trackers.head.attitude import WHOLE_SHARE, Attitude
from signcam.trackers.head.faces import HAND_SCORE, SURE_SCORE, Faces
from signcam.trackers.head.flow import Motion
from signcam.trackers.head.framing import AGREES, FaceGuide
from signcam.trackers.head.geometry import apart, bounded, gain, share_inside, steadied
from signcam.trackers.head.model import HeadModel
from signcam.trackers.head.person import Person
from signcam.trackers.head.pose import PoseReader
from signcam.trackers.head.presence import SURE, Presence
from signcam.trackers.head.pursuit import Pursuit
from signcam.trackers.head.reading import FaceReader, Reading
from signcam.trackers.head.settings import HeadSettings
from signcam.trackers.head.shots import Change
from signcam.trackers.head.sparse import SparseFollower
from signcam.trackers.head.witness import FRESH_S, Verdict, Witness

CALM_STUDY_S, REHEARSE_S = 0.08, 0.7
GIVEN_REHEARSE_S = 0.18  # the anchor helps to keep the framing of a box that the user gave
HURRY_S = 1.0  # a head that is hard to follow gets twice the readings, while they keep finding its face
MOVING_DEGREES, MOVING_SIZES = 1.5, 0.03
LOCK_S, JOLT_S, ECLIPSE_S, GIVE_UP_S = 4.0, 0.25, 1.5, 1.5  # the longest that each state lasts unconfirmed
SHAKEN = 0.55  # a share of the flow's points, or a view's certainty, below which someone may have stepped in
JOLT, BROKEN_JOLT = 2.5, 1.5  # less is needed if the flow breaks too
LEAP = 2.0  # head sizes in one frame
ASPECT_S = 0.8
LOCKED_LOG_ODDS = 5.0


class State(Enum):
    LOCKED = auto()  # flow carries the box between readings of the face; the filters only keep in practice
    PURSUING = auto()  # the filters search every frame, and `presence` says whether the head is still there
    ECLIPSED = auto()  # someone else's face is at the box, so nothing is learned
    JOLTED = auto()  # the box has leapt, or what is in it changed at a stroke, so the next face must be recognised
    GONE = auto()
    REPLACED = auto()  # gone with a cut, or with a stranger in their place


class Track:
    """`face_s` is when a face was last seen at the box, and `proof` reaches 1 once that is beyond doubt a face."""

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
        self._settings, self._person, self._aspect = settings, person, box.width / box.height
        self.box = self.shown = box
        self.state, self.presence, self.witness = State.PURSUING, Presence(), Witness(person, model.nuisance)
        self.time_s = self._read_s = self._studied_s = time_s
        self._jolted_s = self._sure_s = -math.inf
        self.face_s = time_s if person.framed else -math.inf
        self._face_score, self.proof = 0.0, 0.0 if settings.detector else math.inf
        self.pursuit = Pursuit(model, settings, person, image, box)
        self.follower = self.pursuit.follower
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
    def face_evidence(self) -> float:
        return self._face_score * math.exp((self.face_s - self.time_s) / FRESH_S)

    @property
    def head(self) -> Head:
        yaw, pitch, roll = self._attitude.angles.tolist()
        return Head(self.shown, yaw, pitch, float(self.presence.confidence), roll)

    def follow(self, image: Array, time_s: float, change: Change) -> None:
        step_s, self.time_s, before = time_s - self.time_s, time_s, self.box
        locked = self.state is State.LOCKED and time_s - self.face_s < LOCK_S
        motion = self._attitude.follow(image) if locked else None
        broken = locked and not (motion and motion.share > SHAKEN)
        if change.fading:
            self.witness.suspect_dissolve(time_s)
        if change.jolt > (BROKEN_JOLT if broken else JOLT) and (locked or time_s - self.face_s < FRESH_S):
            self._jolt(State.LOCKED if motion else State.JOLTED)
        if motion:
            self._hold(image, motion)
        else:
            self._pursue(image, step_s)
        self.box = bounded(self.box, image, self._aspect, gain(step_s, ASPECT_S) if self._person.framing.any() else 1)
        self.shown = steadied(self.shown if apart(before, self.box) < LEAP else self.box, self.box, step_s)
        log_odds = LOCKED_LOG_ODDS if self.state is State.LOCKED else self.pursuit.log_odds(self.face_evidence)
        self.presence.update(log_odds, share_inside(self.box, image), step_s)
        x, y = self.box.centre.tolist()
        if not (0 < x < image.shape[1] and y < image.shape[0]) and time_s - self.face_s > FRESH_S / 2:
            self.presence.leave()  # or the box would slide down whatever of the body is still in view
        eclipsed = self.state is State.ECLIPSED and time_s - self.witness.known_s > ECLIPSE_S
        if eclipsed or self.presence.absent_s > GIVE_UP_S:
            self.state = State.GONE
        self._note_place(step_s)

    def displace(self, box: Box) -> None:
        self.box = self.shown = box
        self.state, self.presence, self.witness.known_s = State.PURSUING, Presence(), -math.inf

    def _jolt(self, state: State = State.JOLTED) -> None:
        self.state, self._read_s, self._jolted_s = state, -math.inf, self.time_s

    def _hold(self, image: Array, motion: Motion) -> None:
        self.box = self._person.box_for(motion.head)
        self.witness.unbroken &= motion.share > SHAKEN
        moving = motion.turn_degrees > MOVING_DEGREES or motion.travel > MOVING_SIZES or motion.share < WHOLE_SHARE
        if not self._reading_due(hurried=moving):
            return
        step_s = self.time_s - self._studied_s
        due = step_s > (GIVEN_REHEARSE_S if self._person.framing.any() else REHEARSE_S / (1 + motion.turn_degrees / 6))
        if rehearsing := due and not self._attitude.covered:
            self.box, self._studied_s = self.pursuit.rehearse(image, self.box), self.time_s
        if self._read(image) and rehearsing:
            self._learn(step_s)

    def _pursue(self, image: Array, frame_s: float) -> None:
        """While all is calm, the dearer steps run at rates that are set in seconds."""
        studying = (
            self.state is not State.PURSUING or not self.follower.calm or self.time_s - self._studied_s > CALM_STUDY_S
        )
        if self.state is State.LOCKED or (self.state is State.JOLTED and self.time_s - self._jolted_s > JOLT_S):
            self.state = State.PURSUING
        self._attitude.let_go()
        before, self.box = self.box, self.follower.locate(image, self.box, frame_s, studying)
        self.witness.unbroken &= bool(self.follower.certainty.min() > SHAKEN)
        if leapt := apart(before, self.box) > LEAP:
            self._jolt()
        if studying or leapt:
            self._study(image, min(self.time_s - self._studied_s, frame_s + CALM_STUDY_S))

    def _study(self, image: Array, step_s: float) -> None:
        """Correct the box with the anchor, the outline and the face, and then learn from it."""
        self._studied_s, since_face_s = self.time_s, self.time_s - self.face_s
        due = self._reader.meshed or self._reading_due(hurried=not self.follower.calm and since_face_s < HURRY_S)
        self.box = self.pursuit.settle(self.box, step_s)
        if since_face_s > FRESH_S:
            self.box = self.pursuit.without_face(image, self.box, step_s, self.presence)
        elif due:
            self.box = self.pursuit.beside_face(image, self.box, min(self.time_s - self._read_s, 1))
        if not (due and self._read(image)):
            self._guess_pose(image, step_s)
        if self.presence.recent and self.state not in (State.ECLIPSED, State.REPLACED):
            self._learn(step_s)

    def _learn(self, step_s: float) -> None:
        witnessed = self.witness.known_s == self.time_s and self._guide.agrees
        confirmed = witnessed or not self._person.framed or not self._settings.detector
        self.pursuit.learn(self.box, step_s, trusted=confirmed and self.presence.confidence > SURE)

    def _reading_due(self, hurried: bool) -> bool:
        share = 0.45 if hurried or self._guide.learning else 0.9
        return self.time_s - self._read_s > share * self._settings.detect_every_s

    def _read(self, image: Array) -> bool:
        """Read the face at the box. The answer is whether its angles were believed."""
        step_s, self._read_s = min(self.time_s - self._read_s, 1), self.time_s
        if not self._settings.detector:
            return False
        usual = self._person.usual_box(self.box)
        reading = self._reader.read(image, usual, self._attitude.angles, self.time_s)
        if self.state is State.ECLIPSED:
            self.state = State.PURSUING
        self._attitude.judge(reading, usual, step_s)
        if self._attitude.covered and self.state is State.LOCKED:
            self._reader.expect(reading.mesh if reading else None, usual)
            self.witness.unbroken = False
            return False
        if reading is None or not self._accepts(image, reading, usual):
            return False
        if reading.clear:
            self.box = self._guide.correct(self.box, reading, self.time_s, step_s, self.follower.likeness)
            self.face_s, self._face_score = self.time_s, reading.score
            self.proof += math.inf if reading.plain else max(reading.score - HAND_SCORE, 0) / (SURE_SCORE - HAND_SCORE)
        usual = self._person.usual_box(self.box)
        self._reader.expect(reading.mesh, usual)
        if self._attitude.covered:
            return False
        lock = self._settings.mesh and (reading.sure or reading.mesh is not None or self.state is State.LOCKED)
        lock = lock and self.witness.known_s == self.time_s and apart(usual, reading.head) < AGREES
        if lock or self.state is State.LOCKED:
            self.state = State.LOCKED if lock else State.PURSUING
        self._attitude.believe(image, reading, usual, keyframe=lock)
        self._sure_s = self.time_s if lock else self._sure_s
        self._pose.move_neighbourhood(self._attitude.angles, guessed=not lock)
        return True

    def _accepts(self, image: Array, reading: Reading, usual: Box) -> bool:
        in_place = apart(usual, reading.head) < (AGREES if self._person.framed else 0.6)
        if not reading.clear:
            return in_place and self.state is not State.LOCKED
        jolted = self.state is State.JOLTED or self._jolted_s == self.time_s
        verdict = self.witness.judge(image, reading, self.time_s, in_place, jolted)
        if verdict is Verdict.UNSURE:
            alone = reading.sure and not reading.others and apart(usual, reading.head) < 2 * AGREES
            return (in_place or alone) and self.follower.certainty.max() > SHAKEN
        if verdict is not Verdict.OWN:
            self.state = State.REPLACED if verdict is Verdict.STRANGER else State.ECLIPSED
        elif self.state is State.JOLTED:
            self.state = State.PURSUING
        return verdict is Verdict.OWN

    def _guess_pose(self, image: Array, step_s: float) -> None:
        if isinstance(self.follower, SparseFollower):
            self._attitude.guess(self.follower.pose, step_s, 1.0)
        else:
            pose = self._pose.read(image, self._person.usual_box(self.box), self._attitude.angles[2], None)
            self._attitude.guess(pose, step_s, self.follower.sureness)
            self._pose.move_neighbourhood(self._attitude.angles, guessed=self.time_s - self._sure_s > FRESH_S)

    def _note_place(self, step_s: float) -> None:
        if self.in_view:
            self._person.seen_at(self.box, self.time_s, step_s)
