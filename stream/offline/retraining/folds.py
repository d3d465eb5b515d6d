"""Deals labelled footage into folds of whole stretches, since neighbouring frames are too alike to test on."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise

from signcam.segmenters.clips import Stretch
from signcam.sessions.labels import gaps

FOLDS = 3
APART_SECONDS = 1.0  # spans closer than this are one stretch
LONGEST_SECONDS = 20.0

Window = tuple[float, float]
Fold = dict[str, list[Window]]  # by clip


def deal(labelled: Mapping[str, Sequence[Stretch]]) -> list[Fold]:
    """Every labelled moment lands in one fold, and every fold gets a span. No span is ever cut."""
    positive: list[tuple[str, Window]] = []
    others: list[tuple[str, Window]] = []
    for name, stretches in labelled.items():
        windows = _windows(stretches)
        starts = [start for start, _ in windows]
        kinds: dict[Window, bool] = {}
        for part in inside(stretches, windows):
            window = windows[bisect_right(starts, part.start) - 1]
            kinds[window] = bool(kinds.get(window) or part.present)
        for window, present in sorted(kinds.items()):
            (positive if present else others).append((name, window))
    folds: list[Fold] = [{} for _ in positive[:FOLDS]]
    for turn, (name, window) in enumerate(positive + others if folds else []):
        folds[turn % len(folds)].setdefault(name, []).append(window)
    return [{name: sorted(windows) for name, windows in fold.items()} for fold in folds]


def inside(stretches: Sequence[Stretch], windows: Sequence[Window]) -> tuple[Stretch, ...]:
    """The parts of the stretches that lie in these windows, which are in order and apart. A cut one loses its word."""
    starts, ends = [start for start, _ in windows], [end for _, end in windows]
    return tuple(
        stretch
        if start <= stretch.start and stretch.end <= end
        else Stretch(max(stretch.start, start), min(stretch.end, end), stretch.present)
        for stretch in stretches
        for start, end in windows[bisect_right(ends, stretch.start) : bisect_left(starts, stretch.end)]
    )


def outside(stretches: Sequence[Stretch], windows: Sequence[Window]) -> tuple[Stretch, ...]:
    return inside(stretches, gaps([Stretch(*window, None) for window in windows], math.inf))


def _windows(stretches: Sequence[Stretch]) -> list[Window]:
    """Cuts the session midway between spans, and more often through long pauses."""
    end = max((stretch.end for stretch in stretches), default=0)
    cuts = [0.0]
    for start, stop in gaps([each for each in stretches if each.present], end):
        between = start > 0 and stop < end and stop - start >= APART_SECONDS
        count = max(int(between), int((stop - start) / LONGEST_SECONDS))
        cuts += [start + (stop - start) * (number + 0.5) / count for number in range(count)]
    return list(pairwise([*cuts, end]))
