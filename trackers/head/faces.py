"""Uses the face detector: to correct a box, and to search the whole picture."""

import math
from functools import cached_property

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.detector import FAR_FACES, NEAR_FACES, Detection, Detector
from signcam.trackers.head.geometry import apart, change_between, gain, head_around, moved, size_of, unmoved
from signcam.trackers.network import Patch

SPAN = 2.6
CLEAR_SCORE = 0.65
FRAMING_LOOKS = 3
PLACE_S, SIZE_S = 0.2, 0.6
ROLL = 0.7  # the share of the eyes' tilt by which the next crop is turned upright
AGREES = 0.35  # a face further than this from the box, in head sizes, means that the box has slipped


def patch_around(box: Box, sizes: float, roll_rad: float = 0.0) -> Patch:
    x, y = box.centre
    return Patch(x, y, sizes * size_of(box), roll_rad)


class Faces:
    @cached_property
    def _near(self) -> Detector:
        return Detector(NEAR_FACES)

    @cached_property
    def _far(self) -> Detector:
        return Detector(FAR_FACES)

    def around(self, image: Array, head: Box, roll_rad: float = 0.0) -> list[Detection]:
        """The faces close to this head and of about its size, nearest first."""
        faces = self._near.find(image, patch_around(head, SPAN, roll_rad))
        heads = {face: head_around(face.box) for face in faces}
        alike = [face for face in faces if 0.55 < size_of(heads[face]) / size_of(head) < 1.7]
        return sorted(alike, key=lambda face: apart(head, heads[face]))

    def search(self, image: Array, patch: Patch | None = None, beside: Box | None = None) -> list[Detection]:
        """Faces in the patch or the whole picture, largest first. Each has passed a second, closer look."""
        rough = self._far.find(image, patch, 0.4) or ([] if beside else self._near.find(image, patch))
        rough = [face for face in rough if not beside or apart(beside, head_around(face.box)) > 0.5]
        largest = sorted(rough, key=lambda face: -face.box.width * face.score)[:6]
        closer = [(face, close) for face in largest for close in self.around(image, head_around(face.box))[:1]]
        return [close for face, close in closer if face.score + close.score > 1.15 and apart(face.box, close.box) < 0.5]


class FaceGuide:
    """Pulls the box toward the detected face. `framing` is the change from the box to the usual one for that face."""

    def __init__(self, usual_framing: bool) -> None:
        self.framing = np.zeros(4) if usual_framing else None
        self._looks = FRAMING_LOOKS if usual_framing else 0
        self.roll_rad = 0.0

    @property
    def learning(self) -> bool:
        return 0 < self._looks < FRAMING_LOOKS

    def usual_box(self, box: Box) -> Box:
        return box if self.framing is None else moved(box, self.framing)

    def box_for(self, usual: Box) -> Box:
        return usual if self.framing is None else unmoved(usual, self.framing)

    def correct(self, box: Box, face: Detection | None, step_s: float) -> Box:
        if face is None or face.score < CLEAR_SCORE:
            self.roll_rad *= 1 - gain(step_s, 1.0)
            return box
        across, down = face.points[1] - face.points[0]
        self.roll_rad = ROLL * math.atan2(down, max(across, 0.3 * face.box.width))
        if self._looks < FRAMING_LOOKS:
            self._looks += 1
            seen = np.array(change_between(box, head_around(face.box)))
            seen[0] = 0  # a face to one side of its box is mostly a turned head, which will turn back
            self.framing = seen if self.framing is None else self.framing + (seen - self.framing) / self._looks
            return box
        target = self.box_for(head_around(face.box))
        right, down, wider, taller = change_between(box, target)
        trust = min((face.score - CLEAR_SCORE) / 0.2, 1)
        place = trust * (0.7 if apart(box, target) > AGREES else gain(step_s, PLACE_S))
        size = trust * gain(step_s, SIZE_S)
        return moved(box, (place * right, place * down, size * wider, size * taller))
