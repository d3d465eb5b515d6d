"""What the reader sees of one hand: x and y alone, since many files have no depth and no two trackers agree on it."""

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.views import poses
from signcam.segmenters.views.ticks import Ticks

_TIPS = (4, 8, 12, 16, 20)
_BONES = [(joint, 0 if joint % 4 == 1 else joint - 1) for joint in range(1, 21)]
_GAPS = (
    [(4, point) for point in (5, 6, 7, 8, 10, 11, 12, 14, 16, 17, 20)]  # where the thumb is
    + [(joint, joint + 4) for joint in (6, 8, 10, 12, 14, 16)]  # how the fingers lie to each other
    + [(tip, tip - 3) for tip in _TIPS]
    + [(tip, 0) for tip in _TIPS]
)
_PALM = [(0, 5), (0, 9), (0, 13), (0, 17), (5, 17), (5, 13), (9, 17), (1, 5), (1, 17)]
_PAIRS = np.array(_BONES + _GAPS + _PALM)
_BETWEEN = (np.eye(21)[_PAIRS[:, 0]] - np.eye(21)[_PAIRS[:, 1]]).astype(np.float32).T
_LINES = len(_BONES) + len(_GAPS)
SHAPE_FEATURES = 3 * _LINES + 2 * len(_GAPS)


def describe(x: Array, y: Array) -> tuple[Array, Array]:
    """From rows of 21 coordinates: each hand's features, which do not depend on its place or size, and its size."""
    across, down = x @ _BETWEEN, y @ _BETWEEN
    squares = across * across + down * down
    # The first bones of the fingers keep the size up when the palm is seen end on.
    size = np.sqrt(squares[:, _LINES:].mean(1) + squares[:, 5:20:4].mean(1) + 1e-12)
    scale = 2 / size[:, None]
    across, down, length = across[:, :_LINES] * scale, down[:, :_LINES] * scale, np.sqrt(squares[:, :_LINES]) * scale
    # The gaps are also given along and across the palm, as a leaning hand is the same hand.
    sine, cosine = across[:, 8:9] / (length[:, 8:9] + 0.2), down[:, 8:9] / (length[:, 8:9] + 0.2)
    right, low = across[:, len(_BONES) :], down[:, len(_BONES) :]
    return np.concatenate([across, down, length, right * cosine - low * sine, right * sine + low * cosine], 1), size


# A sighting is one row a tick, in head widths: the dominant hand's landmarks, the other hand's place, and which show.
X, Y, OTHER, OTHER_SHOWN, SHOWN = slice(0, 21), slice(21, 42), slice(42, 44), 44, 45
SIGHTING = 46
MOTION_FEATURES = 13
_KNUCKLE = [9, 30]
_USUAL_KNUCKLE = np.array([-0.8, 0.8], np.float32)
_FOLLOWED = [0, 21, *_KNUCKLE]


def to_sightings(ticks: Ticks) -> Array:
    sightings = np.empty((len(ticks), SIGHTING), np.float32)
    sightings[:, : Y.stop], sightings[:, OTHER] = ticks.poses[:, poses.POINTS], ticks.poses[:, poses.OTHER_PLACE]
    sightings[:, OTHER_SHOWN], sightings[:, SHOWN] = ticks.poses[:, poses.OTHER.start] > 0, ticks.sides != 0
    return sightings


def reaches(sightings: Array) -> Array:
    """How far each of the four fingertips is from the wrist: about 4.5 for a straight finger, and 2 in a fist."""
    return describe(sightings[:, X], sightings[:, Y])[0][:, 3 * _LINES - 4 : 3 * _LINES]


def to_inputs(sightings: Array) -> Array:
    """The network's row for each sighting but the first, which only says how far the second has moved."""
    now, before = sightings[1:], sightings[:-1]
    shape, size = describe(now[:, X], now[:, Y])
    moved, both = now - before, now[:, OTHER_SHOWN:] * before[:, OTHER_SHOWN:]
    other, knuckle = now[:, OTHER_SHOWN, None], now[:, _KNUCKLE]
    apart = now[:, OTHER] - knuckle
    motion = [
        np.tanh(moved[:, _FOLLOWED] * (3 / size[:, None])) * (2 * both[:, 1:]),
        np.tanh((knuckle - _USUAL_KNUCKLE) / 2),
        np.tanh(moved[:, OTHER] * 5) * both[:, :1] * other,
        np.tanh(apart / 2) * other,
        np.exp(-np.hypot(apart[:, :1], apart[:, 1:])) * (2 * other),
        now[:, OTHER_SHOWN:],
    ]
    return np.concatenate([shape, *motion], 1) * now[:, SHOWN, None]
