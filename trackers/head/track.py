"""One head, followed from frame to frame: search, corrections, co-training, pose and confidence."""

import math

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.detector import Detection
from signcam.trackers.head.dense import DenseFollower
from signcam.trackers.head.faces import AGREES, CLEAR_SCORE, FaceGuide, Faces
from signcam.trackers.head.geometry import apart, gain, grown, head_around, share_inside, size_of, steadied
from signcam.trackers.head.model import HeadModel
from signcam.trackers.head.outline import OutlineGuide
from signcam.trackers.head.person import LEEWAY, Look, Person
from signcam.trackers.head.pose import PoseReader
from signcam.trackers.head.presence import CONFIDENCE_WEIGHTS, LIKELY, Presence
from signcam.trackers.head.settings import HeadSettings
from signcam.trackers.head.sparse import SparseFollower

MIN_PIXELS = 6
CALM_STUDY_S = 0.08
FACE_FRESH_S = 0.45
HURRY_S = 1.0  # a head that is hard to follow gets twice the detections, while they keep finding its face
SLIPPED_S = 1.0
SHAKEN = 0.5
HIDDEN_S = 1.5
LEAP = 2.0  # head sizes in one frame: after that, the face has to be recognised
POSE_S = 0.05
ASPECT_S = 1.6
GIVE_UP_S = 1.5


class Track:
    """`usual_framing` says that the box is the tracker's own, so its relation to the face is known and stays fixed."""

    def __init__(
        self, model: HeadModel, settings: HeadSettings, faces: Faces, image: Array, box: Box, usual_framing: bool
    ) -> None:
        self._model, self._settings, self._faces, self._usual_framing = model, settings, faces, usual_framing
        kind = DenseFollower if settings.filters == "dense" else SparseFollower
        self.follower: DenseFollower | SparseFollower = kind(model, settings, image, box)
        self._outline = OutlineGuide(model.outline, image, box) if settings.outline else None
        self.face_guide = FaceGuide(usual_framing)
        self.person = Person()
        self._clear_looks = 0
        self._aspect = box.width / box.height
        self._begin(image, box)

    @property
    def proven(self) -> bool:
        return self._clear_looks >= 3 or not self._settings.detector

    def jump(self, image: Array, box: Box) -> None:
        """Go on from where a search found the head."""
        self.follower.restart(image, box)
        self._begin(image, box)

    def _begin(self, image: Array, box: Box) -> None:
        self.box = self.shown = box
        self.presence = Presence()
        self.since_face_s, self.since_known_s = 0.0 if self._usual_framing else math.inf, math.inf
        self._since_clear_s = self._since_look_s = self._since_study_s = self._face_score = 0.0
        self._hidden = self._leapt = self._alone = False
        self.follower.anchor.move_to(None)
        self._pose_reader = PoseReader(self._model.pose, self.follower.anchor)
        self._read_pose(image, self._look(image, first=True), looked=True)
        self.pose = self._seen_pose

    def follow(self, image: Array, step_s: float) -> None:
        """Every frame is searched. While all is calm, the dearer steps run at rates that are set in seconds."""
        if self.presence.absent_s > GIVE_UP_S:
            self.presence.absent_s += step_s
            return
        self.since_face_s += step_s
        self.since_known_s += step_s
        self._since_look_s += step_s
        self._since_study_s += step_s
        studying = not self.follower.calm or self._since_study_s > CALM_STUDY_S
        before, self.box = self.box, self.follower.locate(image, self.box, step_s, studying)
        if apart(before, self.box) > LEAP:
            self._leapt, self._since_look_s, studying = True, self._settings.detect_every_s, True
        self._alone = self._alone and self.follower.certainty.min() > SHAKEN
        if studying:
            self._study(image)
        self._keep_in_bounds(image, step_s)
        self.shown = steadied(self.shown, self.box, step_s)
        self.pose = self.pose + gain(step_s, POSE_S) * (self._seen_pose - self.pose)
        self.presence.update(self._log_odds(), share_inside(self.box, image), step_s)
        x, y = self.box.centre
        if not (0 < x < image.shape[1] and y < image.shape[0]) and self.since_face_s > FACE_FRESH_S / 2:
            self.presence.leave()  # or the box would slide down whatever of the body is still in view
        if self._hidden and (self._leapt or self.since_known_s > HIDDEN_S):
            self.presence.leave()  # the box is on someone else

    def _study(self, image: Array) -> None:
        """Correct the box with the anchor, the outline and the detector, and then learn from it."""
        step_s, self._since_study_s = self._since_study_s, 0.0
        settings, follower = self._settings, self.follower
        hurried = self.face_guide.learning or (not follower.calm and self.since_face_s < HURRY_S)
        looking = self._since_look_s > 0.9 * settings.detect_every_s * (0.5 if hurried else 1)
        self.box = follower.settle(self.box, step_s, self.face_guide.framing)
        if self._outline and self.since_face_s > FACE_FRESH_S:
            self._follow_outline(self._outline, image, step_s)
        elif self._outline and looking:
            self.box = self._outline.correct(image, self.box, self._since_look_s, face_in_view=True)
        self._read_pose(image, self._look(image) if looking else None, looking)
        sure = follower.certainty.max() > settings.margin  # co-training: what either view is sure of teaches both
        if settings.cotraining and sure and self.presence.recent and not self._hidden:
            confirmed = self.since_known_s == 0 or self.face_guide.framing is None or not settings.detector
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
        self.box = self.face_guide.correct(self.box, face, step_s)
        return face

    def _read_pose(self, image: Array, face: Detection | None, looked: bool) -> None:
        if isinstance(self.follower, SparseFollower):
            self._seen_pose = self.follower.pose
        else:
            self._seen_pose = self._pose_reader.read(image, self.face_guide.usual_box(self.box), face, looked)

    def _own_face(self, image: Array, first: bool) -> Detection | None:
        """The face at the box, unless it looks like a passer-by's."""
        usual = self.face_guide.usual_box(self.box)
        faces = self._faces.around(image, usual, self.face_guide.roll_rad)
        self._hidden = False
        if not faces:
            return None
        face, head = faces[0], head_around(faces[0].box)
        agrees = apart(usual, head) < (AGREES if self.face_guide.framing is not None else 0.6)
        if face.score < CLEAR_SCORE:
            return face if agrees else None
        look = Look.of(image, head)
        alone = self._alone and len(faces) == 1 and self.since_known_s < FACE_FRESH_S  # nobody can have stepped in
        unbroken = (
            agrees and not self._leapt and (first or alone or not self.person.looks or self.person.could_be(look))
        )
        if unbroken or self.person.score(look) > 0:
            self.since_known_s, self._leapt, self._alone = 0.0, False, len(faces) == 1
            self.person.remember(look)
            for other in faces[1:]:
                if other.score > CLEAR_SCORE and apart(face.box, other.box) > 0.6:
                    self.person.saw_beside(Look.of(image, head_around(other.box)))
        else:
            self._hidden = self.person.is_bystander(look) or (self._leapt and self.person.score(look, LEEWAY) < 0)
            if self._hidden or not agrees or self.follower.certainty.max() < 0.6:
                return None
        self.since_face_s, self._face_score = 0.0, face.score
        self._clear_looks += 1
        return face

    def _keep_in_bounds(self, image: Array, step_s: float) -> None:
        height, width = image.shape[:2]
        box = grown(self.box, min(max(size_of(self.box), MIN_PIXELS), 2 * max(height, width)) / size_of(self.box))
        back = 1 if self._usual_framing else gain(step_s, ASPECT_S)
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
