"""One head, followed from frame to frame: search, corrections, co-training, pose and confidence."""

import math
from enum import Enum, auto

import numpy as np

from signcam.core.values import Array, Box, Head
from signcam.trackers.detector import Detection
from signcam.trackers.head.angles import mesh_angles
from signcam.trackers.head.dense import DenseFollower
from signcam.trackers.head.faces import CLEAR_SCORE, Faces
from signcam.trackers.head.geometry import (
    MIN_PIXELS,
    apart,
    change_between,
    gain,
    grown,
    head_around,
    moved,
    share_inside,
    size_of,
    steadied,
)
from signcam.trackers.head.looks import look_of
from signcam.trackers.head.mesh import Mesh, eye_slope, patch_of
from signcam.trackers.head.model import HeadModel
from signcam.trackers.head.outline import OutlineGuide
from signcam.trackers.head.person import LEEWAY, Person
from signcam.trackers.head.pose import PoseReader
from signcam.trackers.head.presence import CONFIDENCE_WEIGHTS, LIKELY, Presence
from signcam.trackers.head.settings import HeadSettings
from signcam.trackers.head.sparse import SparseFollower

CALM_STUDY_S = 0.08
FACE_FRESH_S = 0.45
HURRY_S = 1.0  # a head that is hard to follow gets twice the detections, while they keep finding its face
SLIPPED_S = 1.0
SHAKEN = 0.5
HIDDEN_S = 1.5
LEAP = 2.0  # head sizes in one frame: after that, the face has to be recognised
ASPECT_S = 1.6
GIVE_UP_S = 1.5
FRAMING_LOOKS = 3
PLACE_S, SIZE_S = 0.2, 0.6
ROLL = 0.7  # the share of the eyes' tilt by which the next crop is turned upright
AGREES = 0.35  # a face further than this from the box, in head sizes, means that the box has slipped
MESH_ODDS, PLAIN_ODDS = 3.0, 10.0


class State(Enum):
    FOLLOWING = auto()
    COVERED = auto()
    LEAPT = auto()
    GONE = auto()


class Track:
    """`given` says that the user drew the box, so its relation to the face has yet to be learned."""

    def __init__(
        self,
        model: HeadModel,
        settings: HeadSettings,
        faces: Faces,
        person: Person,
        image: Array,
        time_s: float,
        box: Box,
        given: bool,
    ) -> None:
        self._model, self._settings, self._faces, self._person = model, settings, faces, person
        self.time_s = time_s
        kind = DenseFollower if settings.filters == "dense" else SparseFollower
        self.follower: DenseFollower | SparseFollower = kind(model, settings, image, box)
        self._outline = OutlineGuide(model.outline, image, box) if settings.outline else None
        self._framed = 0 if given else FRAMING_LOOKS
        if given:
            person.framing = np.zeros(4)
        self._clear_looks, self._roll_rad = 0, 0.0
        self.look: Array | None = None
        self._mesh: Mesh | None = None
        self._seen_angles: Array = np.zeros(3)
        self._aspect = box.width / box.height
        self._begin(image, box)

    @property
    def proven(self) -> bool:
        return self._clear_looks >= 3 or not self._settings.detector

    @property
    def in_view(self) -> bool:
        return self.state is not State.GONE and not self.presence.absent_s

    @property
    def settled(self) -> bool:
        return self.in_view and (self.since_known_s < FACE_FRESH_S or not self._person.gallery)

    @property
    def confidence(self) -> float:
        return float(self.presence.confidence)

    @property
    def head(self) -> Head:
        yaw, pitch, roll = self._angles.tolist()
        return Head(self.shown, yaw, pitch, self.confidence, roll)

    def lose(self) -> None:
        self.state = State.GONE

    def displace(self, box: Box) -> None:
        self.box = self.shown = box
        self.since_known_s, self._mesh = math.inf, None

    def jump(self, image: Array, box: Box) -> None:
        """Go on from where a search found the head."""
        self.follower.restart(image, box)
        self._begin(image, box)

    def _begin(self, image: Array, box: Box) -> None:
        self.box = self.shown = box
        self.presence = Presence()
        self.since_face_s, self.since_known_s = 0.0 if self._framed else math.inf, math.inf
        self._since_clear_s = self._since_look_s = self._since_study_s = self._face_score = 0.0
        self.state, self._alone = State.FOLLOWING, False
        self._mesh = None
        self.follower.anchor.move_to(None)
        self._pose_reader = PoseReader(self._model.pose, self.follower.anchor)
        self._read_pose(image, self._look(image, first=True), looked=True)
        self._read_mesh(image, 1.0)
        self._angles = self._seen_angles
        self._person.place, self._person.last_seen_s = self._person.usual_box(self.box), self.time_s

    def follow(self, image: Array, time_s: float, cut: bool) -> None:
        """Every frame is searched. While all is calm, the dearer steps run at rates that are set in seconds."""
        step_s, self.time_s = time_s - self.time_s, time_s
        if cut or self.presence.absent_s > GIVE_UP_S:
            self.lose()
            return
        self.since_face_s += step_s
        self.since_known_s += step_s
        self._since_look_s += step_s
        self._since_study_s += step_s
        studying = not self.follower.calm or self._since_study_s > CALM_STUDY_S
        before, self.box = self.box, self.follower.locate(image, self.box, step_s, studying)
        if apart(before, self.box) > LEAP:
            self.state, self._since_look_s, studying = State.LEAPT, self._settings.detect_every_s, True
        self._alone = self._alone and self.follower.certainty.min() > SHAKEN
        if studying:
            self._study(image)
        self._read_mesh(image, step_s)
        self._keep_in_bounds(image, step_s)
        self.shown = steadied(self.shown, self.box, step_s)
        self._angles = self._angles + gain(step_s, 0.02 if self._mesh else 0.05) * (self._seen_angles - self._angles)
        self.presence.update(self._log_odds(), share_inside(self.box, image), step_s)
        x, y = self.box.centre
        if not (0 < x < image.shape[1] and y < image.shape[0]) and self.since_face_s > FACE_FRESH_S / 2:
            self.presence.leave()  # or the box would slide down whatever of the body is still in view
        if self.state is State.COVERED and self.since_known_s > HIDDEN_S:
            self.lose()  # the box is on someone else
        if self.in_view:
            self._person.place, self._person.last_seen_s = self._person.usual_box(self.box), time_s
            self._person.seen_s += step_s

    def _read_mesh(self, image: Array, step_s: float) -> None:
        mesh = self._mesh and self._faces.mesh(image, self._mesh.patch)
        self._mesh = mesh if mesh and mesh.odds > MESH_ODDS else None
        if self._mesh:
            self._seen_angles = mesh_angles(self._mesh.points)
            self._clear_looks += 3 * (self._mesh.odds > PLAIN_ODDS)

    def _study(self, image: Array) -> None:
        """Correct the box with the anchor, the outline and the detector, and then learn from it."""
        step_s, self._since_study_s = self._since_study_s, 0.0
        settings, follower = self._settings, self.follower
        hurried = 0 < self._framed < FRAMING_LOOKS or (not follower.calm and self.since_face_s < HURRY_S)
        looking = self._since_look_s > 0.9 * settings.detect_every_s * (0.5 if hurried else 1)
        self.box = follower.settle(self.box, step_s, self._person.framing if self._framed else None)
        if self._outline and self.since_face_s > FACE_FRESH_S:
            self._follow_outline(self._outline, image, step_s)
        elif self._outline and looking:
            self.box = self._outline.correct(image, self.box, self._since_look_s, face_in_view=True)
        self._read_pose(image, self._look(image) if looking else None, looking)
        sure = follower.certainty.max() > settings.margin  # co-training: what either view is sure of teaches both
        if settings.cotraining and sure and self.presence.recent and self.state is not State.COVERED:
            confirmed = self.since_known_s == 0 or not self._framed or not settings.detector
            follower.learn(self.box, step_s, trusted=confirmed and self.presence.confidence > 0.8)

    def _follow_outline(self, guide: OutlineGuide, image: Array, step_s: float) -> None:
        self.box = guide.correct(image, self.box, step_s, face_in_view=False)
        likely = self.presence.confidence > LIKELY
        self._since_clear_s = 0.0 if likely and guide.sees_head else self._since_clear_s + step_s
        # Only for a head that was clear a moment ago: after longer, a round thing nearby is as likely a lamp.
        slipped = not (likely or guide.sees_head) and self._since_clear_s < SLIPPED_S and self.presence.recent
        if slipped and (box := guide.search(image, self.box)):
            self.box = box
            self.follower.restart(image, box)

    def _look(self, image: Array, first: bool = False) -> Detection | None:
        step_s, self._since_look_s = self._since_look_s, 0.0
        face = self._own_face(image, first) if self._settings.detector else None
        self.box = self._toward(face, step_s)
        if face and not self._mesh:
            self._mesh = self._faces.mesh(image, patch_of(face))
        return face

    def _toward(self, face: Detection | None, step_s: float) -> Box:
        box, person = self.box, self._person
        if face is None or face.score < CLEAR_SCORE:
            self._roll_rad *= 1 - gain(step_s, 1.0)
            return box
        self._roll_rad = ROLL * eye_slope(face)
        if self._framed < FRAMING_LOOKS:
            self._framed += 1
            seen = np.array(change_between(box, head_around(face.box)))
            seen[0] = 0  # a face to one side of its box is mostly a turned head, which will turn back
            person.framing = person.framing + (seen - person.framing) / self._framed
            return box
        target = person.box_for(head_around(face.box))
        right, down, wider, taller = change_between(box, target)
        trust = min((face.score - CLEAR_SCORE) / 0.2, 1)
        place = trust * (0.7 if apart(box, target) > AGREES else gain(step_s, PLACE_S))
        size = trust * gain(step_s, SIZE_S)
        return moved(box, (place * right, place * down, size * wider, size * taller))

    def _read_pose(self, image: Array, face: Detection | None, looked: bool) -> None:
        if isinstance(self.follower, SparseFollower):
            pose = self.follower.pose
        else:
            pose = self._pose_reader.read(image, self._person.usual_box(self.box), face, looked)
        self._seen_angles = np.r_[pose * (0.85, 0.55), math.degrees(self._roll_rad)]

    def _own_face(self, image: Array, first: bool) -> Detection | None:
        """The face at the box, unless it looks like a passer-by's."""
        person, leapt = self._person, self.state is State.LEAPT
        usual = person.usual_box(self.box)
        faces = self._faces.around(image, usual, self._roll_rad)
        if self.state is State.COVERED:
            self.state = State.FOLLOWING
        if not faces:
            return None
        face, head = faces[0], head_around(faces[0].box)
        agrees = apart(usual, head) < (AGREES if self._framed else 0.6)
        if face.score < CLEAR_SCORE:
            return face if agrees else None
        look = look_of(image, head)
        alone = self._alone and len(faces) == 1 and self.since_known_s < FACE_FRESH_S  # nobody can have stepped in
        unbroken = agrees and not leapt and (first or alone or not person.gallery or person.could_be(look))
        if unbroken or person.score(look) > 0:
            self.since_known_s, self.state, self._alone, self.look = 0.0, State.FOLLOWING, len(faces) == 1, look
            person.gallery.add(look)
            for other in faces[1:]:
                if other.score > CLEAR_SCORE and apart(face.box, other.box) > 0.6:
                    person.bystanders.add(look_of(image, head_around(other.box)))
        else:
            if person.is_bystander(look) or (leapt and person.score(look, LEEWAY) < 0):
                self.state = State.GONE if leapt else State.COVERED
                return None
            if not agrees or self.follower.certainty.max() < 0.6:
                return None
        self.since_face_s, self._face_score = 0.0, face.score
        self._clear_looks += 1
        return face

    def _keep_in_bounds(self, image: Array, step_s: float) -> None:
        height, width = image.shape[:2]
        box = grown(self.box, min(max(size_of(self.box), MIN_PIXELS), 2 * max(height, width)) / size_of(self.box))
        back = gain(step_s, ASPECT_S) if self._person.framing.any() or not self._framed else 1
        stretch = (self._aspect * box.height / box.width) ** (back / 2)
        x, y = box.centre.tolist()
        centre = (
            min(max(x, -box.width / 4), width + box.width / 4),
            min(max(y, -box.height / 4), height + box.height / 4),
        )
        self.box = Box.around(centre, box.width * stretch, box.height / stretch)

    def evidence(self, follower: DenseFollower) -> Array:
        """The filters can learn a wall as well as a head, so the anchor, the outline and the detector weigh in too."""
        outline = (math.tanh(self._outline.odds / 8), self._outline.record) if self._outline else (0.5, 0.5)
        face = self._face_score * math.exp(-self.since_face_s / FACE_FRESH_S)
        return np.array([1, follower.sureness, follower.likeness, min(follower.bust_response, 1), *outline, face])

    def _log_odds(self) -> float:
        if isinstance(self.follower, SparseFollower):
            return 4 * self.follower.certainty.max()
        return float(self.evidence(self.follower) @ CONFIDENCE_WEIGHTS)
