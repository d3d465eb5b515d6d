"""The public head tracker: it checks its input, keeps time, and decides whom to follow."""

import math
from collections.abc import Sequence

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Box, Head, as_bgr
from signcam.trackers.head.faces import Faces
from signcam.trackers.head.geometry import share_inside
from signcam.trackers.head.model import HeadModel, shipped_model
from signcam.trackers.head.search import FaceSearch, WindowSearch, head_near
from signcam.trackers.head.settings import DEFAULT, HeadSettings
from signcam.trackers.head.track import MIN_PIXELS, Track

USUAL_STEP_S = 1 / 30
PROBATION_S = 0.6


class HeadTracker:
    """Follows one head through a video.

    >>> import numpy as np
    >>> tracker = HeadTracker()
    >>> tracker.update(np.zeros((480, 640, 3), np.uint8), time=0.0) is None
    True
    """

    def __init__(self, settings: HeadSettings = DEFAULT, model: HeadModel | None = None) -> None:
        self.settings = settings
        self._model = model or shipped_model()
        self._faces = Faces()
        self._search = FaceSearch(self._faces) if settings.detector else WindowSearch(self._model, settings.margin)
        self.reset()

    def reset(self) -> None:
        """Forget the person, and look for a head in the next picture."""
        self._track: Track | None = None
        self._time: float | None = None
        self._shape: tuple[int, ...] = ()
        self._chosen = False
        self._since_search_s = math.inf

    def start(self, image: Array, box: Sequence[float]) -> None:
        """Follow the head in this `x, y, width, height` box. Later boxes frame the head as this one does."""
        image = as_bgr(image)
        self._follow(image, _checked(box, image), usual_framing=False, chosen=True)

    def choose(self, image: Array, x: float, y: float) -> bool:
        """Follow the head at or near this pixel. If there is none, nothing changes and the answer is False."""
        image = as_bgr(image)
        height, width = image.shape[:2]
        head = head_near(self._model, self._faces, image, x, y) if 0 <= x <= width and 0 <= y <= height else None
        if head:
            self._follow(image, head, usual_framing=True, chosen=True)
        return head is not None

    def update(self, image: Array, time: float) -> Head | None:
        """The head in this picture, taken at `time` seconds, or None if it is not there."""
        image = as_bgr(image)
        step_s = self._advance(time)
        if self._track:
            if image.shape[:2] != self._shape:
                self._resize(self._track, image)
            self._track.follow(image, step_s)
            if not (self._chosen or self._track.proven) and self._track.since_face_s > PROBATION_S:
                self._track = None  # the detector was wrong: no face has been there since
        self._since_search_s += step_s
        if self._since_search_s > 0.95 * self._search.interval_s(self._track):
            self._since_search_s = 0.0
            if (other := self._search.run(image, self._track)) and self._free():
                self._follow(image, other, usual_framing=True, chosen=False)
        if not (track := self._present()):
            return None
        return Head(track.shown, float(track.pose[0]), float(track.pose[1]), float(track.presence.confidence))

    def pose_map(self) -> dict[str, list]:
        """The manifold's [yaw, pitch] points, and the indices of those in the current neighbourhood."""
        track = self._present()
        near = track.follower.anchor.near.tolist() if track else []
        return {"points": self._model.dense.poses.tolist(), "near": near}

    def _present(self) -> Track | None:
        return self._track if self._track and not self._track.presence.absent_s else None

    def _free(self) -> bool:
        """Whether a stranger may be followed."""
        patience_s = self.settings.chosen_stranger_after_s if self._chosen else self.settings.stranger_after_s
        return self._track is None or self._track.presence.absent_s > patience_s

    def _advance(self, time: float) -> float:
        """The seconds since the last picture. A clock that stands still or goes back counts as one usual frame."""
        if not math.isfinite(time):
            raise SigncamError(f"A picture's time must be a number of seconds, not {time}.")
        last, self._time = self._time, time
        return USUAL_STEP_S if last is None or time <= last else max(float(time - last), 1e-3)

    def _follow(self, image: Array, box: Box, usual_framing: bool, chosen: bool) -> None:
        self._track = Track(self._model, self.settings, self._faces, image, box, usual_framing)
        self._shape, self._chosen = image.shape[:2], chosen
        if chosen:
            self._time = None  # the picture came without a time

    def _resize(self, track: Track, image: Array) -> None:
        """Cameras change size by scaling, and change shape by cutting the sides. A search mends any other case."""
        (old_height, old_width), (height, width) = self._shape, image.shape[:2]
        x, y, across, down = (number * height / old_height for number in track.box)
        track.box = track.shown = Box(x + (width - old_width * height / old_height) / 2, y, across, down)
        self._shape, self._since_search_s, track.since_known_s = (height, width), math.inf, math.inf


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
