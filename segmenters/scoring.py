"""A whole clip scored at once. The result is the live `Segmenter`'s, some twenty times sooner."""

from collections.abc import Iterator

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.model import Model
from signcam.segmenters.tiers.smoothing import Latch
from signcam.segmenters.values import Score
from signcam.segmenters.views import AHEAD_TICKS, BEHIND_TICKS
from signcam.segmenters.views.ticks import Ticks, nearest_tick, to_ticks

PIECE_TICKS = 4096


def pieces(ticks: Ticks) -> Iterator[tuple[Ticks, Array]]:
    """Overlapping pieces, each with the places of its own ticks, so that hours of footage take little memory."""
    for start in range(0, len(ticks), PIECE_TICKS):
        stop, first = min(start + PIECE_TICKS, len(ticks)), max(start - BEHIND_TICKS, 0)
        piece = slice(first, stop + AHEAD_TICKS)
        yield Ticks(ticks.poses[piece], ticks.sides[piece]), np.arange(start, stop) - first


def score_frames(model: Model, frames: Array) -> list[Score]:
    """The settled score of each `FRAME` record."""
    if not len(frames):
        return []
    ticks, clock = to_ticks(frames)
    votes = np.concatenate([model.votes(piece, at) for piece, at in pieces(ticks)])
    values, coming = model.smoothing.apply(votes, ticks, np.arange(len(ticks)))
    labels = np.array(Latch().run(model.smoothing, values, coming, ticks.sides))
    at, counts = np.minimum(nearest_tick(clock), len(ticks) - 1), _counted(frames)
    columns = frames["time"], np.where(counts, votes[at], -1), np.where(counts, values[at], -1), counts & labels[at]
    return [Score(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def _counted(frames: Array) -> Array:
    """The frames with a hand, and those of a dropout that ends with the hand's return."""
    decided = np.flatnonzero(frames["seen"] | (frames["side"] == 0))
    return np.append(frames["seen"][decided], False)[decided.searchsorted(np.arange(len(frames)))]
