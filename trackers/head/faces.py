"""Uses the face detector and the face mesh: to look at a head, and to search the picture."""

from collections.abc import Sequence
from functools import cached_property

from signcam.core.values import Array, Box
from signcam.trackers.detector import FAR_FACES, NEAR_FACES, Detection, Detector
from signcam.trackers.head.geometry import apart, head_around, size_of
from signcam.trackers.head.mesh import MeshFitter
from signcam.trackers.network import Patch

SPAN = 2.6
CLEAR_SCORE, HAND_SCORE, SURE_SCORE = 0.65, 0.72, 0.8  # hands reach the second
ROUGH_SCORE, BOTH_SCORES = 0.4, 1.15
MAX_FACES = 12  # that one search looks at closely


def patch_around(box: Box, sizes: float, roll_rad: float = 0.0) -> Patch:
    x, y = box.centre.tolist()
    return Patch(x, y, sizes * size_of(box), roll_rad)


class Faces:
    """Each network is loaded when it is first needed."""

    @cached_property
    def _near(self) -> Detector:
        return Detector(NEAR_FACES)

    @cached_property
    def _far(self) -> Detector:
        return Detector(FAR_FACES)

    @cached_property
    def mesh(self) -> MeshFitter:
        return MeshFitter()

    def around(self, image: Array, head: Box, roll_rad: float = 0.0) -> list[Detection]:
        """The faces close to this head and of about its size, nearest first."""
        faces = self._near.find(image, patch_around(head, SPAN, roll_rad))
        heads = {face: head_around(face.box) for face in faces}
        alike = [face for face in faces if 0.55 < size_of(heads[face]) / size_of(head) < 1.7]
        return sorted(alike, key=lambda face: apart(head, heads[face]))

    def search(self, image: Array, patches: Sequence[Patch], beside: Sequence[Box] = ()) -> list[Detection]:
        """The faces in the patches that are not on the heads `beside`, largest first.

        Each has passed a second, closer look.
        """
        rough = [face for patch in patches for face in self._rough(image, patch, alone=not beside)]
        taken, found, looks = list(beside), [], 0
        for face in sorted(rough, key=lambda face: -face.box.width * face.score):
            if looks == MAX_FACES or _among(face, taken):
                continue
            looks += 1
            for close in self.around(image, head_around(face.box))[:1]:
                if face.score + close.score > BOTH_SCORES and apart(face.box, close.box) < 0.5:
                    found += [] if _among(close, taken) else [close]
                    taken.append(head_around(close.box))
        return sorted(found, key=lambda face: -face.box.width)

    def _rough(self, image: Array, patch: Patch, alone: bool) -> list[Detection]:
        """The far detector misses a face that fills the picture."""
        faces = self._far.find(image, patch, ROUGH_SCORE)
        return self._near.find(image, patch) if alone and not faces and patch.side >= max(image.shape) else faces


def _among(face: Detection, heads: list[Box]) -> bool:
    return any(apart(head, head_around(face.box)) < 0.55 for head in heads)
