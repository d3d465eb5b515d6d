"""The public head tracker: it checks its input, keeps time, and decides whom to follow."""

import math
from collections.abc import Sequence

from signcam.trackers.errors import SigncamError
from signcam.trackers.head.faces import Faces
from signcam.trackers.head.geometry import apart, head_around, share_inside, size_of
from signcam.trackers.head.model import HeadModel, shipped_model
from signcam.trackers.head.person import Look
from signcam.trackers.head.settings import DEFAULT, HeadSettings
from signcam.trackers.head.sparse import SparseFollower, Views, search_windows
from signcam.trackers.head.track import MIN_PIXELS, Track
from signcam.trackers.network import Patch
from signcam.trackers.values import Array, Box, Head, as_bgr

USUAL_STEP_S = 1 / 30
LONGEST_STEP_S = 1.0
REPORT_ABOVE = 0.15
GIVE_UP_S = 1.5
SEARCH_EVERY_S = 0.2
SURVEY_EVERY_S = 1.5
UNKNOWN_S = 0.45
ADOPT_S = 2.0


class HeadTracker:
    """Follows one head through a video.

    >>> tracker = HeadTracker()
    >>> tracker.update(np.zeros((480, 640, 3), np.uint8), time=0.0) is None
    True
    """

    def __init__(self, settings: HeadSettings = DEFAULT, model: HeadModel | None = None) -> None:
        self.settings = settings
        self._model = model or shipped_model()
        self._faces = Faces()
        self.reset()

    def reset(self) -> None:
        """Forget the person, and look for a head in the next picture."""
        self._track: Track | None = None
        self._time: float | None = None
        self._shape: tuple[int, ...] = ()
        self._chosen = False
        self._absent_s = 0.0
        self._since_search_s = math.inf

    def start(self, image: Array, box: Sequence[float]) -> None:
        """Follow the head in this `x, y, width, height` box. Later boxes frame the head as this one does."""
        image = as_bgr(image)
        self._follow(image, _checked(box, image), usual_framing=False, chosen=True)

    def choose(self, image: Array, x: float, y: float) -> bool:
        """Follow the head at or near this pixel. If there is none, nothing changes and the answer is False."""
        image = as_bgr(image)
        height, width = image.shape[:2]
        if not (0 <= x <= width and 0 <= y <= height):
            return False
        patches = None, Patch(x, y, max(height, width) / 3), Patch(x, y, max(height, width) / 8)
        heads = [head_around(face.box) for patch in patches for face in self._faces.search(image, patch)]
        head = min(heads, key=lambda head: math.dist(head.centre, (x, y)) / size_of(head), default=None)
        if head is None or math.dist(head.centre, (x, y)) > 1.5 * size_of(head):
            return False
        self._follow(image, head, usual_framing=True, chosen=True)
        return True

    def update(self, image: Array, time: float) -> Head | None:
        """The head in this picture, taken at `time` seconds, or None if it is not there."""
        image = as_bgr(image)
        step_s = self._advance(time)
        if self._track and image.shape[:2] != self._shape:
            self._resize(self._track, image)
        if self._track and self._absent_s < GIVE_UP_S:
            self._track.follow(image, min(step_s, LONGEST_STEP_S))
        self._absent_s = 0.0 if self._present() else self._absent_s + step_s
        self._since_search_s += step_s
        if self.settings.detector:
            self._search_faces(image)
        else:
            self._search_windows(image)
        if not (track := self._present()):
            return None
        return Head(track.shown, float(track.pose[0]), float(track.pose[1]), float(track.confidence))

    def pose_map(self) -> dict[str, list]:
        """The manifold's [yaw, pitch] points, and the indices of those in the current neighbourhood."""
        track = self._present()
        return {
            "points": self._model.dense.poses.tolist(),
            "near": track.follower.anchor.near.tolist() if track else [],
        }

    def _present(self) -> Track | None:
        return self._track if self._track and self._track.confidence > REPORT_ABOVE else None

    def _advance(self, time: float) -> float:
        """The seconds since the last picture. A clock that stands still or goes back counts as one usual frame."""
        if not math.isfinite(time):
            raise SigncamError(f"A picture's time must be a number of seconds, not {time}.")
        last, self._time = self._time, time
        return USUAL_STEP_S if last is None or time <= last else max(float(time - last), 1e-3)

    def _follow(self, image: Array, box: Box, usual_framing: bool, chosen: bool) -> None:
        self._track = Track(self._model, self.settings, self._faces, image, box, usual_framing)
        self._shape, self._chosen, self._absent_s, self._time = (
            image.shape[:2],
            chosen,
            0.0,
            None if chosen else self._time,
        )

    def _resize(self, track: Track, image: Array) -> None:
        """Cameras change size by scaling, and change shape by cutting the sides. A search mends any other case."""
        (old_height, old_width), (height, width) = self._shape, image.shape[:2]
        x, y, across, down = (number * height / old_height for number in track.box)
        track.box = track.shown = Box(x + (width - old_width * height / old_height) / 2, y, across, down)
        self._shape, self._since_search_s, track.since_known_s = (height, width), math.inf, math.inf

    def _search_faces(self, image: Array) -> None:
        """Look for the person when their face is not at the box, and now and then for who else is about."""
        track = self._track
        settled = track is not None and (track.since_known_s < UNKNOWN_S or not (track.person.looks or self._absent_s))
        if self._since_search_s < 0.95 * (
            SURVEY_EVERY_S if settled else SEARCH_EVERY_S * (1 + 2 * (track.confidence if track else 0))
        ):
            return
        self._since_search_s = 0.0
        faces = self._faces.search(image, beside=track.face_guide.usual_box(track.box) if self._present() else None)
        if track and not settled and 10 * size_of(track.box) < max(image.shape):  # too small to show in the whole
            faces += self._faces.search(image, Patch(*track.box.centre, 8 * size_of(track.box)))
        if track:
            heads = {face: head_around(face.box) for face in faces}
            usual = track.face_guide.usual_box(track.box)
            looks = {
                face: Look.of(image, head) for face, head in heads.items() if self._absent_s or apart(usual, head) > 0.5
            }
            if settled:
                for face, look in looks.items():
                    if track.person.looks and apart(usual, heads[face]) > 0.8:
                        track.person.saw_beside(look)
                return
            scores = {face: track.person.score(look) for face, look in looks.items()}
            best = max(scores, key=scores.__getitem__, default=None)
            if best and scores[best] > (0 if self._absent_s else 0.15 * track.confidence):
                track.jump(image, track.face_guide.box_for(best))
                self._absent_s = 0.0
                return
            if track.since_face_s < UNKNOWN_S and track.since_known_s > ADOPT_S:  # new light, or a hat
                track.person.remember(Look.of(image, usual))
        patience_s = self.settings.chosen_stranger_after_s if self._chosen else self.settings.stranger_after_s
        if faces and (track is None or self._absent_s > patience_s):
            self._follow(image, head_around(faces[0].box), usual_framing=True, chosen=False)

    def _search_windows(self, image: Array) -> None:
        """Without the detector, the paper's two views search for a new head when neither is sure of the old one."""
        track, margin = self._track, self.settings.margin
        sparse = track.follower if track and isinstance(track.follower, SparseFollower) else None
        unsure = sparse.certainty.max() < 0 if sparse else not self._present()
        if not unsure or self._since_search_s < SEARCH_EVERY_S * 0.95:
            return
        self._since_search_s = 0.0
        views = sparse.views if sparse else Views(self._model)
        if box := search_windows(self._model, views, image, track.box if track else None, margin):
            if track:
                track.jump(image, box)
                self._absent_s = 0.0
            else:
                self._follow(image, box, usual_framing=True, chosen=False)


def _checked(numbers: Sequence[float], image: Array) -> Box:
    try:
        box = Box(*map(float, numbers))
    except (TypeError, ValueError):
        raise SigncamError("A head box must be four numbers: x, y, width and height.") from None
    height, width = image.shape[:2]
    name = ",".join(f"{number:g}" for number in box)
    if not all(map(math.isfinite, box)) or min(box.width, box.height) < MIN_PIXELS:
        raise SigncamError(
            f"The head box {name} must have a place, and a width and height of at least {MIN_PIXELS} pixels."
        )
    if share_inside(box, image) < 0.25:
        raise SigncamError(f"The head box {name} lies mostly or wholly outside the {width}×{height} picture.")
    return box
