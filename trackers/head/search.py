"""Searches the whole picture: for the followed person, for a first head, or for the head that was clicked."""

import math

from signcam.core.values import Array, Box
from signcam.trackers.head.faces import Faces, patch_around
from signcam.trackers.head.geometry import apart, head_around, size_of, unmoved
from signcam.trackers.head.model import HeadModel
from signcam.trackers.head.outline import USUAL_OUTLINE, search_outline
from signcam.trackers.head.person import LEEWAY, Look
from signcam.trackers.head.sparse import SparseFollower, Views, search_windows
from signcam.trackers.head.track import Track
from signcam.trackers.network import Patch

SEARCH_EVERY_S = 0.2
SURVEY_EVERY_S = 1.5
UNKNOWN_S = 0.45
ADOPT_S = 3.0
CLICK_REACH = 1.5  # head sizes


class FaceSearch:
    def __init__(self, faces: Faces) -> None:
        self._faces = faces

    def interval_s(self, track: Track | None) -> float:
        if track is None or track.presence.absent_s:
            return SEARCH_EVERY_S
        return SURVEY_EVERY_S if _settled(track) else SEARCH_EVERY_S * (1 + 2 * track.presence.confidence)

    def run(self, image: Array, track: Track | None) -> Box | None:
        """Move the track to its person if they are somewhere else. Failing that, give the largest other head."""
        if track is None:
            return next((head_around(face.box) for face in self._faces.search(image)), None)
        usual = track.face_guide.usual_box(track.box)
        beside = None if track.presence.absent_s else usual
        faces = self._faces.search(image, beside=beside)
        if not _settled(track) and 10 * size_of(usual) < max(image.shape):  # too small to show in the whole picture
            faces += self._faces.search(image, patch_around(usual, 8), beside)
        heads = [head_around(face.box) for face in faces]
        if _settled(track):
            for head in heads:
                if track.person.looks and apart(usual, head) > 0.8:
                    track.person.saw_beside(Look.of(image, head))
            return None
        scores = [_score(track, image, head) for head in heads]
        if scores and max(scores) > 0.15 * track.presence.confidence:
            track.jump(image, track.face_guide.box_for(heads[scores.index(max(scores))]))
            return None
        if (
            not heads
            and not track.presence.absent_s
            and track.since_face_s < UNKNOWN_S
            and track.since_known_s > ADOPT_S
        ):
            track.person.remember(Look.of(image, usual))  # nobody else is here: the light has changed, or a hat is on
        return next(iter(heads), None)


def _settled(track: Track) -> bool:
    return not track.presence.absent_s and (track.since_known_s < UNKNOWN_S or not track.person.looks)


def _score(track: Track, image: Array, head: Box) -> float:
    """Above 0 if this is the track's person. One whose face was never seen is known only by where they just were."""
    if track.person.looks:
        return track.person.score(Look.of(image, head), LEEWAY if track.presence.absent_s else 0)
    alike = abs(math.log(size_of(head) / size_of(track.box))) < 0.5
    return 1 - apart(track.box, head) / 3 if alike and track.presence.absent_s < 1 else -1


class WindowSearch:
    """The paper's way: when neither view is sure of the old head, both search every window for a new one."""

    def __init__(self, model: HeadModel, margin: float) -> None:
        self._model, self._margin = model, margin

    def interval_s(self, track: Track | None) -> float:
        if track is None or track.presence.absent_s:
            return SEARCH_EVERY_S
        sparse = isinstance(track.follower, SparseFollower)
        return SEARCH_EVERY_S if sparse and track.follower.certainty.max() < self._margin else math.inf

    def run(self, image: Array, track: Track | None) -> Box | None:
        if track and isinstance(track.follower, SparseFollower):
            views, known = track.follower.views, track.follower.anchor.views
        else:
            views, known = Views(self._model), self._model.sparse.points
        box = search_windows(self._model, views, image, track.box if track else None, known, self._margin)
        if track and box:
            track.jump(image, box)
        return None if track else box


def head_near(model: HeadModel, faces: Faces, image: Array, x: float, y: float) -> Box | None:
    """A face at or near the pixel, or else the outline of a head around it."""
    side = max(image.shape[:2])
    patches = None, Patch(x, y, side / 3), Patch(x, y, side / 8)
    heads = [head_around(face.box) for patch in patches for face in faces.search(image, patch)]

    def reach(head: Box) -> float:
        return math.dist(head.centre, (x, y)) / size_of(head)

    if heads and reach(nearest := min(heads, key=reach)) < CLICK_REACH:
        return nearest
    sizes = [min(image.shape[:2]) * 0.5 * 0.75**power for power in range(7)]
    outlines = [search_outline(model.outline, image, Box.around((x, y), size, size)) for size in sizes]
    around = [outline for outline in outlines if outline and reach(outline) < 0.6]
    # A head is found from several starting sizes; a chance match seldom is.
    return unmoved(around[len(around) // 2], USUAL_OUTLINE) if len(around) >= 3 else None
