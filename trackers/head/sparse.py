"""Follows a head as the paper does: twenty Haar-like responses, a search over windows, and two linear regressions."""

from collections import deque

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.anchor import Anchor
from signcam.trackers.head.filters import IntegralImage
from signcam.trackers.head.geometry import grown, moved, size_of
from signcam.trackers.head.manifold import squared_distances
from signcam.trackers.head.model import HeadModel
from signcam.trackers.head.settings import HeadSettings

MAX_FRAMES = 30
FIRST_COPIES = 15
RIDGE = 1.0
SEARCH_PIXELS, SEARCH_EVERY_S = 320, 0.19
_SHIFTS = 0.6 * np.linspace(-1, 1, 17) * (0.3 + 0.7 * np.abs(np.linspace(-1, 1, 17)))  # finer near the last place
_UNIT = Box(0, 0, 1, 1)
_NEARBY = np.array([moved(_UNIT, (x, y, zoom, zoom)) for zoom in (0, -0.04, 0.04) for x in _SHIFTS for y in _SHIFTS])
_MISSES = np.array([_UNIT, *(moved(_UNIT, (x, y, 0, 0)) for x, y in ((-0.6, 0), (0.6, 0), (0, -0.6), (0, 0.6)))])


class Views:
    """A linear regression on each view's ten responses: 1 for a head, -1 for anything else.

    The training set is the model's pictures and the newest frames that co-training let in.
    """

    def __init__(self, model: HeadModel) -> None:
        self._model = model
        self._frames: deque[Array] = deque(maxlen=MAX_FRAMES)
        self._fit()

    def __call__(self, responses: Array) -> Array:
        return _split(responses) @ self._weights

    def add(self, head_then_misses: Array) -> None:
        self._frames.append(head_then_misses)
        self._fit()

    def _fit(self) -> None:
        heads = np.vstack([self._model.faces, *(frame[[0] * (len(frame) - 1)] for frame in self._frames)])
        others = np.vstack([self._model.others, *(frame[1:] for frame in self._frames)])
        inputs = _split(np.vstack([heads, others]))
        labels = np.repeat([1.0, -1.0], [len(heads), len(others)])[:, None]
        self._weights = np.linalg.solve(inputs.mT @ inputs + RIDGE * np.eye(inputs.shape[2]), inputs.mT @ labels)


def _split(responses: Array) -> Array:
    """view × window × (ten responses and a 1)."""
    return np.pad(np.stack(np.split(responses, 2, axis=1)), ((0, 0), (0, 0), (0, 1)), constant_values=1)


class SparseFollower:
    calm, likeness = False, 0.0

    def __init__(
        self, model: HeadModel, settings: HeadSettings, image: Array, box: Box, views: list[tuple[int, Array]]
    ) -> None:
        self._model = model
        self.views = Views(model)
        head = IntegralImage(image).responses(model.filters, np.array([box]))[0]
        self.anchor = Anchor(model.sparse, settings, head, views)
        self._personal = bool(settings.personal_weight)
        self.restart(image, box)
        for _ in range(FIRST_COPIES):  # the one frame that is known to be right
            self.learn(box, 0, trusted=False)

    def restart(self, image: Array, box: Box) -> None:
        self._integral = IntegralImage(image)
        self.anchor.last = self._responses(_MISSES[:1], box)[0]
        self.anchor.move_to(None)
        self.certainty = np.ones(2)
        self._read_pose()

    def place_first_view(self) -> None:
        if self._personal:
            self.anchor.add_view(self.anchor.first)

    rehearse = restart

    def locate(self, image: Array, box: Box, step_s: float, learning: bool) -> Box:
        self._integral = IntegralImage(image)
        responses = self._responses(_NEARBY, box)
        best = int(self.anchor.costs(responses, responses).argmin())
        self.anchor.last = responses[best]
        self.certainty = self.views(responses[best, None]).ravel()
        self._read_pose()
        return Box(*_placed(_NEARBY[best], box).tolist())

    def settle(self, box: Box, step_s: float, framing: Array | None) -> Box:
        """The window search has minimised the cost already."""
        return box

    def learn(self, box: Box, step_s: float, trusted: bool) -> None:
        self.views.add(self._responses(_MISSES, box))

    def _read_pose(self) -> None:
        near = self.anchor.near
        distances = squared_distances(self.anchor.last[None], self.anchor.manifold.points[near])[0]
        self.pose = self.anchor.manifold.blend(near, -distances)
        self.anchor.move_to(int(near[distances.argmin()]))

    def _responses(self, windows: Array, box: Box) -> Array:
        return self._integral.responses(self._model.filters, _placed(windows, box))


def _placed(windows: Array, box: Box) -> Array:
    return windows * [box.width, box.height, box.width, box.height] + [box.x, box.y, 0, 0]


class WindowSearch:
    """The paper's way: when neither view is sure of the old head, both search every window for a new one."""

    def __init__(self, model: HeadModel, margin: float) -> None:
        self._model, self._margin, self._searched_s = model, margin, -np.inf

    def run(self, image: Array, now_s: float, follower: object, in_view: bool, like: Box | None) -> Box | None:
        sparse = follower if isinstance(follower, SparseFollower) else None
        unsure = not in_view or (sparse and sparse.certainty.max() < self._margin)
        if not unsure or now_s - self._searched_s < SEARCH_EVERY_S:
            return None
        self._searched_s = now_s
        views, known = (
            (sparse.views, sparse.anchor.first[None]) if sparse else (Views(self._model), self._model.sparse.points)
        )
        return search_windows(self._model, views, image, like, known, self._margin)


def search_windows(
    model: HeadModel, views: Views, image: Array, like: Box | None, known: Array, margin: float
) -> Box | None:
    """The paper's search for a new head: of the windows that both views are sure of, the nearest to a `known` head."""
    zoom = min(SEARCH_PIXELS / max(image.shape[:2]), 1)
    height, width = (max(round(side * zoom), 1) for side in image.shape[:2])
    integral = IntegralImage(cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA))
    shape = like or Box(0, 0, 0.95, 1.2)
    sizes = size_of(like) * zoom * np.array([0.85, 1, 1.18]) if like else min(height, width) * 0.7 * 0.8 ** np.arange(8)
    grids = []
    for size in sizes.clip(12):
        _, _, across, down = grown(shape, size / size_of(shape))
        x, y = np.meshgrid(np.arange(0, width - across, size / 8), np.arange(0, height - down, size / 8))
        grids.append(np.c_[x.ravel(), y.ravel(), np.tile((across, down), (x.size, 1))])
    windows = np.vstack(grids)
    responses = integral.responses(model.filters, windows)
    sure = np.flatnonzero(views(responses).min(axis=0)[:, 0] > margin)
    if not len(sure):
        return None
    best = sure[squared_distances(responses[sure], known).min(axis=1).argmin()]
    return Box(*(windows[best] / zoom).tolist())
