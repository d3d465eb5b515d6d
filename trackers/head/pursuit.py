"""Follows a head without its face: the filters propose a place; the anchor, outline and clothes correct it."""

import math

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.clothes import Clothes
from signcam.trackers.head.dense import DenseFollower
from signcam.trackers.head.geometry import change_between, gain, grown, moved, share_inside, size_of
from signcam.trackers.head.model import HeadModel
from signcam.trackers.head.outline import OutlineGuide
from signcam.trackers.head.person import Person
from signcam.trackers.head.presence import CONFIDENCE_WEIGHTS, LIKELY, SURE, Presence
from signcam.trackers.head.settings import HeadSettings
from signcam.trackers.head.sparse import SparseFollower

REHEARSAL_S = 0.1  # how long a rehearsal lets the anchor pull
WITH_FACE, WITHOUT_FACE = 0.2, 0.5  # the outline's say
SURENESSES, SIZE_MEMORY_S, SPRING_S = (0.5, 0.9), 0.25, 0.15


class Pursuit:
    def __init__(self, model: HeadModel, settings: HeadSettings, person: Person, image: Array, box: Box) -> None:
        self._settings, self._person = settings, person
        kind = DenseFollower if settings.filters == "dense" else SparseFollower
        self.follower: DenseFollower | SparseFollower = kind(model, settings, image, box, person.views)
        self._outline = OutlineGuide(model.outline, image, box) if settings.outline else None
        self._clothes, self._sure_box, self._size = Clothes(), box, size_of(box)
        if self._outline and not person.framed:
            person.framing = self._outline.usual_framing

    def settle(self, box: Box, step_s: float) -> Box:
        """While the filters are in doubt, the size springs back to what it was while they were sure."""
        strangers = self._person.framed and self._settings.manifold_weight
        box = self.follower.settle(box, step_s, self._person.framing if strangers else None)
        if isinstance(self.follower, SparseFollower):
            return box
        sure = float(np.interp(self.follower.sureness, SURENESSES, (0, 1)))
        self._size *= (size_of(box) / self._size) ** gain(step_s * sure, SIZE_MEMORY_S)
        return grown(box, (self._size / size_of(box)) ** gain(step_s * (1 - sure), SPRING_S))

    def rehearse(self, image: Array, box: Box) -> Box:
        """Look at a head whose place is known, so as to learn from it. The anchor still has its say."""
        self.follower.rehearse(image, box)
        return self.settle(box, REHEARSAL_S)

    def beside_face(self, image: Array, box: Box, step_s: float) -> Box:
        """A face is the better guide, so the outline counts for little while one shows."""
        return self._outline.correct(image, box, step_s, WITH_FACE, reframe=True) if self._outline else box

    def without_face(self, image: Array, box: Box, step_s: float, presence: Presence) -> Box:
        outline, follower, likely = self._outline, self.follower, presence.confidence > LIKELY
        if outline is None:
            return box
        right, down, *resizing = change_between(box, outline.correct(image, box, step_s, WITHOUT_FACE, reframe=False))
        whole = float(np.interp(share_inside(grown(box, 1.5), image), (0.8, 1), (0, 1)))  # a cut outline has no size
        box = moved(box, (right, down, whole * resizing[0], whole * resizing[1]))
        if presence.confidence > SURE:
            self._clothes.learn(image, box, step_s)
            self._sure_box = box
        hint = None
        if not (likely or outline.sees_head):
            hint = self._clothes.head_above(image, Box.around(box.centre, *self._sure_box[2:]))
        if found := outline.rescue(image, box, likely, presence.recent, hint):
            found = grown(found, (self._size / size_of(found)) ** 0.5)
            follower.restart(image, found)
        return found or box

    def learn(self, box: Box, step_s: float, trusted: bool) -> None:
        """Co-training: a frame that either view is sure of teaches both."""
        if self._settings.cotraining and self.follower.certainty.max() > self._settings.margin:
            self.follower.learn(box, step_s, trusted)
            self._size = size_of(box) if trusted else self._size

    def evidence(self, follower: DenseFollower, face: float) -> Array:
        """The filters can learn a wall as well as a head, so the anchor, the outline and the face weigh in too."""
        outline = (math.tanh(self._outline.odds / 8), self._outline.record) if self._outline else (0.5, 0.5)
        return np.array([1, follower.sureness, follower.likeness, min(follower.bust_response, 1), *outline, face])

    def log_odds(self, face: float) -> float:
        """That the box is on the head. `face` is the score of the last one seen there, faded by its age."""
        if isinstance(self.follower, SparseFollower):
            return 4 * self.follower.certainty.max()
        return float(self.evidence(self.follower, face) @ CONFIDENCE_WEIGHTS)
