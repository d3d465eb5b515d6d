"""Views: the sets of features that each get a classifier and a vote.

Saved models name their views, so a view's definition never changes: a better one gets a new name.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.views import poses as measure
from signcam.segmenters.views.head import swings
from signcam.segmenters.views.poses import lengths
from signcam.segmenters.views.ticks import Ticks

AHEAD_TICKS = 8
FIVE_FRAMES = np.arange(-2, 3)
OUTLINE_PARTS = 20
SUREST_ODDS = 5.0  # of the reader, so that views which a user has trained can outvote it
# First and last tick of each window that signals are averaged over: now, next, just past, earlier, and around.
WINDOWS = np.array([(-2, 2), (3, AHEAD_TICKS), (-8, -3), (-54, -9), (-AHEAD_TICKS, AHEAD_TICKS)])
NOW, AROUND = 0, 4
# Changes are taken over two ticks or more: at 15 frames a second, nothing finer is seen.
LAGS = np.array([-2, -6])
BEHIND_TICKS = -int(WINDOWS.min() + LAGS.min())

_TURN, _PLACE = measure.TURN.start, measure.PLACE.start
# The columns of a pose that make up each part whose speed matters.
PARTS: dict[str, slice | list[int]] = {
    "shape": measure.SHAPE,
    "wrist across": [_PLACE],
    "wrist down": [_PLACE + 1],
    "knuckle": [_PLACE + 2, _PLACE + 3],
    **{f"finger {finger}": [finger, finger + 5] for finger in range(5)},
    "thumb place": slice(14, 22),
    "layout": measure.LAYOUT,
    "pointing": slice(_TURN, _TURN + 3),
    "facing": slice(_TURN + 3, _TURN + 6),
    "size": measure.SIZE,
    "other place": measure.OTHER_PLACE,
    "other shape": measure.OTHER_SHAPE,
}
_COLUMNS = np.arange(measure.CURVATURE.start)
_IN_PART = np.stack([np.isin(_COLUMNS, _COLUMNS[part]) for part in PARTS.values()], 1).astype(np.float32)


class Features:
    """The features of the ticks `at`, each as tick × window × signal. Work that several views need is done once."""

    def __init__(self, ticks: Ticks, at: Array) -> None:
        self.ticks, self.at = ticks, at

    def five(self, columns: slice) -> Array:
        """Those measures in the five-frame buffer: tick × frame × column."""
        return self.ticks.poses[:, columns][self.ticks.around(self.at, FIVE_FRAMES)]

    @cached_property
    def poses(self) -> Array:
        return self._means(self.ticks.poses[:, : measure.OTHER.stop])

    @cached_property
    def spreads(self) -> Array:
        """How far each measure of the dominant hand strays from its mean, in the window around."""
        squares = self._means(np.square(self.ticks.poses[:, : measure.PLACE.stop], dtype=float))[:, AROUND]
        return np.sqrt(np.maximum(squares - self.poses[:, AROUND, : measure.PLACE.stop] ** 2, 0) + 1e-6)

    @cached_property
    def speeds(self) -> Array:
        """How fast each part moves. The root tames the tracker's jumps."""
        return self._means(np.sqrt(self._moves + 0.01).reshape(len(self.ticks), -1))

    @cached_property
    def letters(self) -> Array:
        """How much of the time a new letter is forming: the shape changes by more than a tremor as the wrist stays."""
        shape, across, down = self._moves[..., 0], self._moves[..., 1], self._moves[..., 2]
        forming = np.minimum(np.maximum(2 * shape - 0.6, 0), 1) * np.exp(-4 * np.hypot(across, down))
        return np.sqrt(self._means(forming) + 0.003)

    @cached_property
    def head(self) -> Array:
        """The head's pose, whether it and the hand are in view, and how fast the pose changes."""
        signals = self.ticks.poses[:, measure.HEAD_POSE.start :]
        earlier = signals[self.ticks.around(np.arange(len(signals)), LAGS[:1])[:, 0]]
        return self._means(np.concatenate([signals, np.sqrt(np.abs(signals - earlier) + 0.01)], 1))

    @cached_property
    def _moves(self) -> Array:
        """How far each part has moved, for every tick: tick × lag × part."""
        poses = self.ticks.poses[:, : measure.CURVATURE.start]
        now, earlier = poses[:, None], poses[self.ticks.around(np.arange(len(poses)), LAGS)]
        moves = np.sqrt(np.square(now - earlier) @ _IN_PART)
        moves[..., -2:] *= np.minimum(now[..., measure.OTHER.start, None], earlier[..., measure.OTHER.start, None])
        return moves

    @cached_property
    def _averaging(self) -> tuple[Array, Array, Array]:
        bounds = self.ticks.around(self.at, WINDOWS.ravel()).reshape(-1, len(WINDOWS), 2)
        first, stop = bounds[..., 0], bounds[..., 1] + 1
        return first, stop, 1 / (stop - first)[..., None]

    def _means(self, signals: Array) -> Array:
        sums = np.zeros((len(signals) + 1, signals.shape[1]))
        np.cumsum(signals, 0, dtype=float, out=sums[1:])
        first, stop, share = self._averaging
        return (sums[stop] - sums[first]) * share


def curvature(features: Features) -> Array:
    """The contour's curvature in the middle frame."""
    return features.ticks.poses[features.at, measure.CURVATURE]


def curvature_change(features: Features) -> Array:
    """The four distances between the curvatures of five frames."""
    five = features.five(measure.CURVATURE)
    return lengths(five[:, 1:] - five[:, :-1])


def outline_change(features: Features) -> Array:
    """Where along the outline the curvature changes over five frames, and whether the wrist stays meanwhile.

    A moving hand's outline changes as much as a spelling hand's, so the totals alone say little.
    """
    five, places = features.five(measure.CURVATURE), features.five(measure.PLACE)
    change = np.sqrt(five.std(1).reshape(len(five), OUTLINE_PARTS, -1).mean(2))
    path = lengths(places[:, 1:, :2] - places[:, :-1, :2]).sum(1, keepdims=True)
    moved = np.concatenate([np.abs(places[:, -1] - places[:, 0]), path], 1)
    still, usual = np.exp(-2 * moved / features.ticks.poses[features.at, measure.SIZE]), change.mean(1, keepdims=True)
    return _flat(change / (usual + 0.05), usual, change * still[:, -1:], still)


# Every landmark view is told whether letters are forming. Otherwise two of them would vote for a raised, still fist.


def handshape(features: Features) -> Array:
    """Whether the shapes are letters: the hand's shape and turn, now and on average."""
    return _flat(features.letters, _shapes(features))


def movement(features: Features) -> Array:
    """A steady wrist under quick fingers."""
    return _flat(features.letters, features.speeds, features.spreads)


def placement(features: Features) -> Array:
    """A raised hand beside the head, and an idle other hand."""
    return _flat(features.letters, _places(features))


def signing(features: Features) -> Array:
    """All the landmark features together, for what only their combination shows."""
    return _flat(features.letters, _shapes(features), features.speeds, features.spreads, _places(features))


def letters(features: Features) -> Array:
    """What the reader makes of the hand: whether it is passing from letter to letter, and not counting or signing."""
    return features.ticks.poses[features.at, measure.LETTERS, None].clip(-SUREST_ODDS, SUREST_ODDS)


def posture(features: Features) -> Array:
    """The head's pose and movement, and whether the hands are up: for tiers that are not about the fingers."""
    return _flat(features.head, features.poses[:, :, measure.PLACE.start :])


def head_swing(features: Features) -> Array:
    """The head going to and fro."""
    return swings(features.ticks, features.at)


def _shapes(features: Features) -> Array:
    return features.poses[:, NOW::AROUND, : measure.TURN.stop]


def _places(features: Features) -> Array:
    return features.poses[:, :, measure.TURN.start :]


def _flat(*blocks: Array) -> Array:
    return np.concatenate([block.reshape(len(block), -1) for block in blocks], 1, dtype=np.float32)


VIEWS: dict[str, Callable[[Features], Array]] = {
    view.__name__: view
    for view in (
        curvature,
        curvature_change,
        outline_change,
        handshape,
        movement,
        placement,
        signing,
        letters,
        posture,
        head_swing,
    )
}
