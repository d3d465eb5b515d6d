"""Views: the sets of features that each get a classifier and a vote.

Saved models name their views, so a view's definition never changes: a better one gets a new name.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from signcam.segmenters import poses as measure
from signcam.segmenters.poses import lengths
from signcam.segmenters.ticks import Ticks
from signcam.trackers.values import Array

AHEAD_TICKS = 8
FIVE_FRAMES = np.arange(-2, 3)
# First and last tick of each window that signals are averaged over: now, next, just past, the second before, and all.
WINDOWS = np.array([(-2, 2), (3, AHEAD_TICKS), (-8, -3), (-36, -9), (-AHEAD_TICKS, AHEAD_TICKS)])
NOW, NEXT, PAST, EARLIER, AROUND = range(len(WINDOWS))
# Changes are taken over two ticks or more: at 15 frames a second, nothing finer is seen.
LAGS = np.array([-2, -6])
BEHIND_TICKS = -int(WINDOWS.min() + LAGS.min())


class Features:
    """The features of the ticks `at`. Work that several views need is done once."""

    def __init__(self, ticks: Ticks, at: Array) -> None:
        self.ticks, self.at = ticks, at

    @cached_property
    def poses(self) -> Array:
        """The mean pose in each window: tick × window × measure."""
        return self._means(self.ticks.poses[:, : measure.OTHER.stop])

    @cached_property
    def spreads(self) -> Array:
        """How far each measure of the dominant hand strays from its mean, over the half second around."""
        squares = self._means(np.square(self.ticks.poses[:, : measure.PLACE.stop], dtype=float))[:, AROUND]
        return np.sqrt(np.maximum(squares - self.poses[:, AROUND, : measure.PLACE.stop] ** 2, 0) + 1e-6)

    @cached_property
    def speeds(self) -> Array:
        """How fast each part moves, in each window: tick × window × speed. Roots tame the tracker's jumps."""
        poses = self.ticks.poses[:, : measure.CURVATURE.start]
        earlier = poses[self.ticks.around(np.arange(len(poses)), LAGS)]
        change = poses[:, None] - earlier
        speeds = np.sqrt(np.square(change) @ _PARTS)
        speeds[..., -2:] *= np.minimum(poses[:, None, measure.OTHER.start], earlier[..., measure.OTHER.start])[
            ..., None
        ]
        return self._means(np.sqrt(speeds + 1e-3).reshape(len(poses), -1))

    @cached_property
    def _bounds(self) -> Array:
        return self.ticks.around(self.at, WINDOWS.ravel()).reshape(-1, len(WINDOWS), 2)

    def _means(self, signals: Array) -> Array:
        sums = np.zeros((len(signals) + 1, signals.shape[1]))
        np.cumsum(signals, 0, dtype=float, out=sums[1:])
        first, stop = self._bounds[..., 0], self._bounds[..., 1] + 1
        return (sums[stop] - sums[first]) / (stop - first)[..., None]


def _parts() -> Array:
    """A matrix that sums the columns of a pose into the parts whose speed matters. The other hand's come last."""
    place, turn = measure.PLACE.start, measure.TURN.start
    parts: list[slice | list[int] | int] = [
        measure.SHAPE,
        *([finger, finger + 5] for finger in range(5)),
        slice(14, 22),
        measure.LAYOUT,
        slice(turn, turn + 3),
        slice(turn + 3, turn + 6),
        place,
        place + 1,
        slice(place + 2, place + 4),
        measure.SIZE,
        measure.OTHER_PLACE,
        measure.OTHER_SHAPE,
    ]
    matrix = np.zeros((measure.CURVATURE.start, len(parts)), np.float32)
    for column, part in enumerate(parts):
        matrix[part, column] = 1
    return matrix


_PARTS = _parts()


def curvature(features: Features) -> Array:
    """The contour's curvature in the middle frame."""
    return features.ticks.poses[features.at, measure.CURVATURE]


def curvature_change(features: Features) -> Array:
    """The four distances between the curvatures of five frames."""
    five = features.ticks.poses[:, measure.CURVATURE][features.ticks.around(features.at, FIVE_FRAMES)]
    return lengths(five[:, 1:] - five[:, :-1])


def handshape(features: Features) -> Array:
    """Whether the hand makes letters: its shape and turn, now and on average."""
    return _flat(features.poses[:, (NOW, AROUND), : measure.TURN.stop])


def movement(features: Features) -> Array:
    """A steady wrist under quick fingers."""
    return _flat(features.speeds, features.spreads)


def placement(features: Features) -> Array:
    """A raised hand beside the head, and an idle other hand."""
    return _flat(features.poses[:, :, measure.TURN.start :])


def signing(features: Features) -> Array:
    """All the landmark features together, for what only their combination shows."""
    return _flat(handshape(features), movement(features), placement(features))


def _flat(*blocks: Array) -> Array:
    return np.concatenate([block.reshape(len(block), -1) for block in blocks], 1, dtype=np.float32)


VIEWS: dict[str, Callable[[Features], Array]] = {
    view.__name__: view for view in (curvature, curvature_change, handshape, movement, placement, signing)
}
