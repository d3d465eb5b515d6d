"""One head, followed from frame to frame: search, corrections, co-training, pose and confidence."""

import math

import numpy as np

from signcam.trackers.detector import Detection
from signcam.trackers.head.dense import DenseFollower
from signcam.trackers.head.descriptors import pose_features
from signcam.trackers.head.faces import AGREES, CLEAR_SCORE, FaceGuide, Faces
from signcam.trackers.head.geometry import apart, gain, grown, head_around, share_inside, size_of, steadied
from signcam.trackers.head.model import HeadModel
from signcam.trackers.head.outline import OutlineGuide
from signcam.trackers.head.person import Look, Person
from signcam.trackers.head.settings import HeadSettings
from signcam.trackers.head.sparse import SparseFollower
from signcam.trackers.values import Array, Box

FACE_FRESH_S = 0.45
CALM_STUDY_S, BUSY_STUDY_S = 0.08, 0.0
HURRY_S = 1.0
SLIPPED_ODDS, SLIPPED_CONFIDENCE, SLIPPED_S = 2.0, 0.5, 1.0
POSE_S = 0.06
CONFIDENCE_S = 0.08
ASPECT_S = 1.6
MIN_PIXELS = 6
LEARN_ABSENT_S = 0.3
HOPELESS, LIKELY = 0.05, 0.5
DOUBT_S = 1.0
GIVE_UP_S = 1.5
OUTSIDE_NEIGHBOURHOOD = -3.0  # log weight: a pose beyond the neighbourhood needs twenty times the evidence
# A logistic regression on `Track.evidence` for whether the box is on the head; benchmarks/head_confidence.py fits it.
CONFIDENCE_WEIGHTS = np.array([-4.2, 0.5, 4.1, 1.5, 1.7, 1.7, 3.5])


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
        self.box, self.shown, self.confidence = box, box, 0.95
        self.absent_s = self._doubt_s = 0.0
        self.since_face_s, self.since_known_s = 0.0 if self._usual_framing else math.inf, math.inf
        self._hidden = False
        self._since_clear_s = self._since_ring_s = self._since_look_s = self._since_study_s = self._face_score = 0.0
        self.follower.anchor.move_to(None)
        self._look(image, first=True)
        self.pose = self._seen_pose

    def follow(self, image: Array, step_s: float) -> None:
        """Every frame is searched. The dearer steps run at rates set in seconds, and less often while all is calm."""
        if self.absent_s > GIVE_UP_S:
            self.absent_s += step_s
            return
        self.since_face_s += step_s
        self.since_known_s += step_s
        self._since_look_s += step_s
        self._since_study_s += step_s
        calm = self.follower.calm
        studying = self._since_study_s > (CALM_STUDY_S if calm else BUSY_STUDY_S)
        self.box = self.follower.locate(image, self.box, step_s, studying)
        if studying:
            self._study(image)
        self._keep_in_bounds(image, step_s)
        self.shown = steadied(self.shown, self.box, step_s)
        seen_pose = self.follower.pose if isinstance(self.follower, SparseFollower) else self._seen_pose
        self.pose = self.pose + gain(step_s, POSE_S) * (seen_pose - self.pose)
        self.confidence += gain(step_s, CONFIDENCE_S) * (self._belief(image) - self.confidence)
        x, y = self.box.centre
        if not (0 < x < image.shape[1] and y < image.shape[0]) and self.since_face_s > FACE_FRESH_S / 2:
            # It has walked out. Without this, the box would slide down whatever of the body is still in view.
            self.confidence, self.absent_s = 0.0, max(self.absent_s, LEARN_ABSENT_S)
        self._doubt_s = 0.0 if self.confidence > LIKELY else self._doubt_s + step_s
        absent = self.confidence < (LIKELY if self.absent_s or self._doubt_s > DOUBT_S else HOPELESS)
        self.absent_s = self.absent_s + step_s if absent else 0.0

    def _study(self, image: Array) -> None:
        """Correct the box with the anchor, the outline and the detector, and then learn from it."""
        step_s, self._since_study_s = self._since_study_s, 0.0
        settings, follower = self._settings, self.follower
        self.box = follower.settle(self.box, step_s, self.face_guide.framing)
        face_in_view = self.since_face_s < FACE_FRESH_S
        looking = self._since_look_s > 0.9 * settings.detect_every_s * (0.5 if self._hurried() else 1)
        if self._outline and (looking or not face_in_view):
            self.box = self._outline.correct(
                image, self.box, self._since_look_s if face_in_view else step_s, face_in_view
            )
        if self._outline and not face_in_view and self.absent_s < LEARN_ABSENT_S:
            self._search_outline(self._outline, image, step_s)
        if looking:
            self._look(image)
        # Co-training: a frame that either view is sure of teaches both.
        if (
            settings.cotraining
            and follower.certainty.max() > settings.margin
            and self.absent_s < LEARN_ABSENT_S
            and not self._hidden
        ):
            faceless = self.face_guide.framing is None or not settings.detector
            follower.learn(self.box, step_s, self.confidence > 0.8 and (faceless or self.since_known_s == 0))

    def _search_outline(self, guide: OutlineGuide, image: Array, step_s: float) -> None:
        """Only for a head that was here a moment ago: after longer, a round thing nearby is as likely a lamp."""
        self._since_clear_s = (
            0.0 if self.confidence > 0.5 and guide.odds > SLIPPED_ODDS else self._since_clear_s + step_s
        )
        self._since_ring_s += step_s
        slipped = guide.odds < SLIPPED_ODDS and self.confidence < SLIPPED_CONFIDENCE and self._since_clear_s < SLIPPED_S
        if slipped and self._since_ring_s > 0.09:
            self._since_ring_s = 0.0
            if box := guide.search(image, self.box):
                self.box = box
                self.follower.restart(image, box)

    def _hurried(self) -> bool:
        return self.face_guide.learning or (not self.follower.calm and self.since_face_s < HURRY_S)

    def _look(self, image: Array, first: bool = False) -> None:
        """The slower checks: the face detector, whose face it is, and the pose."""
        step_s, self._since_look_s = self._since_look_s, 0.0
        face = None
        if self._settings.detector:
            face = self._own_face(image, first)
            self.box = self.face_guide.correct(self.box, face, step_s)
        if isinstance(self.follower, SparseFollower):
            self._seen_pose = self.follower.pose
            return
        anchor = self.follower.anchor
        head = head_around(face.box) if face else self.face_guide.usual_box(self.box)
        weights = self._model.pose(pose_features(image, head, face)) + OUTSIDE_NEIGHBOURHOOD
        weights[anchor.near] -= OUTSIDE_NEIGHBOURHOOD
        self._seen_pose = anchor.manifold.blend(np.arange(len(weights)), weights)
        anchor.move_to(anchor.manifold.nearest_pose(self._seen_pose))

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
        if (agrees and (first or not self.person.looks)) or self.person.score(look) > 0:
            self.since_known_s = 0.0
            self.person.remember(look)
            for other in faces[1:]:
                if other.score > CLEAR_SCORE and apart(face.box, other.box) > 0.6:
                    self.person.saw_beside(Look.of(image, head_around(other.box)))
        else:
            self._hidden = self.person.is_bystander(look)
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

    def _belief(self, image: Array) -> float:
        if isinstance(self.follower, SparseFollower):
            odds = 4 * self.follower.certainty.max()
        else:
            odds = self.evidence(self.follower) @ CONFIDENCE_WEIGHTS
        return (0.5 + 0.5 * math.tanh(odds / 2)) * min(share_inside(self.box, image) / 0.4, 1) ** 2
