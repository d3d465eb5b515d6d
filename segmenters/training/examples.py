"""From labelled frames to the rows that classifiers are fitted on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from signcam.core.values import Array
from signcam.segmenters.recipes import Recipe
from signcam.segmenters.segmenter import PIECE_FRAMES
from signcam.segmenters.tiers.spans import runs_of
from signcam.segmenters.training.augment import Take, splice, vary
from signcam.segmenters.training.synthesis import gesture, repeated_sign, slow_word
from signcam.segmenters.views import VIEWS, Features
from signcam.segmenters.views.ticks import Ticks, nearest_frame, to_ticks

EXCERPT_S = 4.0
MOMENT_S = 0.3
# By a tier's augmentation: how often a draw is a plain excerpt, a spliced word, and an invented slow word, repeated
# sign or gesture.
MIXES = {"spelling": (0.36, 0.2, 0.15, 0.13, 0.16), "varied": (1.0,)}
CONTEXT_S = 2.5  # further than any view looks
# Neighbouring ticks are nearly alike, so a draw gives only this share of its positive ticks, and of its others.
KEPT = (0.4, 0.2)
MOST_PLAIN_FRAMES = 20_000


@dataclass(frozen=True, eq=False)
class Examples:
    """Each view's rows, and for each row 1 (the tier occurs) or -1."""

    rows: Mapping[str, Array]
    targets: Array

    def __len__(self) -> int:
        return len(self.targets)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        if not (parts := [part for part in parts if len(part)]):
            return cls({}, np.zeros(0, np.int8))
        rows = {view: np.concatenate([part.rows[view] for part in parts]) for view in parts[0].rows}
        return cls(rows, np.concatenate([part.targets for part in parts]))

    def sample(self, positive_share: float, most: int, rng: Generator) -> "Examples":
        """As many rows as can be had, up to `most`, with that share of them positive."""
        positive, other = np.flatnonzero(self.targets > 0), np.flatnonzero(self.targets < 0)
        count = min(len(positive) / positive_share, len(other) / (1 - positive_share), most)
        shares = (positive, positive_share), (other, 1 - positive_share)
        chosen = np.concatenate([rng.permutation(kind)[: round(count * share)] for kind, share in shares])
        return Examples({view: rows[chosen] for view, rows in self.rows.items()}, self.targets[chosen])


def plain_examples(takes: Sequence[Take], recipe: Recipe) -> Examples:
    """The labelled ticks that show enough: all of them, or a random share of a class that has very many."""
    counts = [sum(int((take.targets == kind).sum()) for take in takes) for kind in (1, -1)]
    most = max(MOST_PLAIN_FRAMES, 0 if recipe.draws else recipe.max_examples)
    kept, rng = [most / max(count, 1) for count in counts], np.random.default_rng(0)
    return Examples.joined([part for take in takes for part in _examples(take, recipe, kept, rng)])


def drawn_examples(takes: Sequence[Take], recipe: Recipe, draws: int, rng: Generator) -> Examples:
    """Examples from `draws` few-second pieces, each of them varied, and some spliced or invented."""
    source = _Source(takes, MIXES[recipe.tier.augmentation], rng)
    varied = (vary(source.draw(), rng) for _ in range(draws))
    return Examples.joined([part for take in varied for part in _examples(take, recipe, KEPT, rng)])


class _Source:
    """Random pieces of these takes, in the proportions of `mix`."""

    def __init__(self, takes: Sequence[Take], mix: Sequence[float], rng: Generator) -> None:
        self._mix, self._rng = mix, rng
        self._takes = takes
        self._times = [np.ascontiguousarray(take.frames["time"]) for take in takes]
        seen = [take.targets * take.frames["seen"] for take in takes]
        self._positive, self._other = (_places([each == kind for each in seen]) for kind in (1, -1))
        self._labelled = np.concatenate([self._positive, self._other])
        self._words = [(number, *run) for number, take in enumerate(takes) for run in runs_of(take.targets > 0)]

    def draw(self) -> Take:
        rng = self._rng
        kind = rng.choice(len(self._mix), p=self._mix)
        if kind == 0 or not len(self._positive) or not len(self._other):
            return self._excerpt(self._labelled)
        if kind == 1:
            number, start, stop = self._words[rng.integers(len(self._words))]
            stop = min(stop, self._times[number].searchsorted(self._times[number][start] + EXCERPT_S))
            piece = self._takes[number].part(slice(start, stop))
        elif kind == 2:
            piece = slow_word(self._frames(self._positive, int(rng.integers(3, 8))), rng)
        elif kind == 3:
            frames, targets = self._excerpt(self._other, MOMENT_S)
            piece = repeated_sign(frames[(targets < 0) & frames["seen"]], rng)
        else:
            piece = gesture(self._frames(self._positive if rng.random() < 0.5 else self._other, 1), rng)
        return splice(self._excerpt(self._other), piece, rng)

    def _excerpt(self, places: Array, seconds: float = EXCERPT_S) -> Take:
        number, frame = self._rng.choice(places)
        start = self._times[number][frame] - self._rng.uniform(0, seconds)
        return self._takes[number].part(slice(*self._times[number].searchsorted((start, start + seconds))))

    def _frames(self, places: Array, count: int) -> Array:
        return np.array([self._takes[number].frames[frame] for number, frame in self._rng.choice(places, count)])


def _places(flags: list[Array]) -> Array:
    """The take and the frame of each flag that is set."""
    return np.concatenate([np.insert(np.argwhere(each), 0, number, 1) for number, each in enumerate(flags)])


def _examples(take: Take, recipe: Recipe, kept: Sequence[float], rng: Generator) -> Iterator[Examples]:
    for piece in pieces(take):
        ticks, targets = labelled_ticks(piece)
        ticks = ticks.needing(recipe.tier.needs)
        used = (targets != 0) & (ticks.sides != 0) & (rng.random(len(ticks)) < np.where(targets > 0, kept[0], kept[1]))
        if used.any():
            features = Features(ticks, np.flatnonzero(used))
            yield Examples({view: VIEWS[view](features) for view in recipe.estimators}, targets[used])


def labelled_ticks(take: Take) -> tuple[Ticks, Array]:
    ticks, clock = to_ticks(take.frames)
    return ticks, take.targets[nearest_frame(clock, np.arange(len(ticks)))]


def pieces(take: Take) -> Iterator[Take]:
    """The labelled parts, each with unlabelled context, so that hours of footage take little memory."""
    times = np.ascontiguousarray(take.frames["time"])
    for start in range(0, len(times), PIECE_FRAMES):
        if (own := take.targets[start : start + PIECE_FRAMES]).any():
            first, stop = times.searchsorted((times[start] - CONTEXT_S, times[start + len(own) - 1] + CONTEXT_S))
            yield Take(take.frames[first:stop], np.pad(own, (start - first, stop - start - len(own))))
