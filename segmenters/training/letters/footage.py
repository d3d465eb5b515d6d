"""Real signing as postures, so that it can be cut, sped up, turned and joined to invented words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from signcam.core.values import Array
from signcam.segmenters.clips import Clip
from signcam.segmenters.frames import palm_size
from signcam.segmenters.letters.symbols import to_symbols
from signcam.segmenters.training.letters import scenes
from signcam.segmenters.training.letters.anatomy import PALM, to_postures
from signcam.segmenters.training.letters.scenes import Scene, between, eased, joined, wander
from signcam.segmenters.views.poses import REST_HEADS
from signcam.segmenters.views.ticks import LONGEST_STEP_S, TICKS_PER_S

# A label takes in the way to a word's first shape and from its last, so this much of each end says nothing of edges.
APPROACH_S = 0.13


@dataclass(frozen=True, eq=False)
class Footage:
    """One clip's frames. A target is 1 in fingerspelling, -1 outside it and 0 where that is not known."""

    times: Array
    postures: Array
    targets: Array
    signer: str

    @classmethod
    def of(cls, clip: Clip) -> "Footage":
        """The clip must show a hand at least once. Where it shows none, the hand has its next posture."""
        frames = clip.frames
        shown = np.flatnonzero(frames["side"] != 0)
        hands = frames["hands"][shown[np.minimum(shown.searchsorted(np.arange(len(frames))), len(shown) - 1)], 0]
        postures, other = to_postures(hands), frames["hands"][:, 1, 9, :2]
        rows = postures[:, PALM]
        rows[:, scenes.WRIST], rows[:, scenes.SIZE] = hands[:, 0, :2], palm_size(hands)
        rows[:, scenes.OTHER] = np.where(frames["other"][:, None], other, (0.8, REST_HEADS))
        rows[:, scenes.OTHER_SHOWN], rows[:, scenes.SHOWN] = frames["other"], frames["side"] != 0
        unbroken = np.diff(frames["time"], prepend=-np.inf) <= LONGEST_STEP_S
        return cls(np.ascontiguousarray(frames["time"]), postures, clip.targets * unbroken, clip.signer)

    @cached_property
    def _places(self) -> Array:
        return np.arange(len(self.times), dtype=float)

    def play(self, start: float, end: float, rng: Generator) -> tuple[Array, Array]:
        """Those seconds at another, uneven pace: each tick's place among the frames, and its posture."""
        step = np.exp(rng.normal(0, 0.22)) / TICKS_PER_S
        count = max(round((end - start) / step), 2)
        steps = np.cumsum(np.exp(0.25 * wander(count, 4, 1, rng)[:, 0]))
        at = np.interp(start + steps / steps[-1] * (end - start), self.times, self._places)
        return at, between(self.postures, at)


@dataclass(frozen=True)
class Word:
    """Real fingerspelling. Where nobody knows what it says, `text` is empty. `times` are its letters', if known."""

    footage: Footage
    start: float
    end: float
    text: str
    times: tuple[float, ...] = ()

    def is_shown(self) -> bool:
        first, stop = self.footage.times.searchsorted((self.start, self.end))
        return stop - first > 2 and self.footage.postures[first:stop, PALM, scenes.SHOWN].mean() > 0.5

    def piece(self, rng: Generator) -> Scene:
        """Up to four of its letters, from the first one's shape to the last one's."""
        count = min(int(rng.integers(2, 5)), len(self.times))
        first = rng.integers(len(self.times) - count + 1)
        moments, text = self.times[first : first + count], self.text.replace(" ", "")[first : first + count]
        at, postures = self.footage.play(moments[0] - 0.05, moments[-1] + 0.05, rng)
        scene, times = Scene.silent(postures), between(self.footage.times, at)
        for symbol, moment in zip(to_symbols(text), moments, strict=True):
            scene.marks[np.abs(times - moment) < 0.1, symbol] = 1
        scene.marks[:, scenes.POSED :] = 1
        return scene._replace(text=text)

    def scene(self, rng: Generator, around_s: float = 0.0) -> Scene:
        """With `around_s` of its own clip on either side."""
        footage = self.footage
        start, end = max(self.start - around_s, footage.times[0]), min(self.end + around_s, footage.times[-1])
        at, postures = footage.play(start, end, rng)
        times, scene = between(footage.times, at), Scene.silent(postures)
        inside = (times >= self.start) & (times <= self.end)
        scene.marks[inside | (footage.targets[at.round().astype(int)] >= 0)] = np.nan
        scene.marks[(times < self.start - 0.1) | (times > self.end + 0.1), scenes.MAY_GIVE] = np.nan
        if self.text:
            scene.marks[inside, scenes.MAY_GIVE] = np.isin(np.arange(scenes.POSED), [0, *to_symbols(self.text)])
        scene.marks[(times >= self.start + APPROACH_S) & (times <= self.end - APPROACH_S), scenes.POSED :] = 1
        return scene._replace(text=self.text)


def recombined(pieces: Sequence[Scene], rng: Generator) -> Scene:
    """A new word from pieces of real ones, so that real movements are learned and not the few words that have them."""
    parts = [pieces[0]]
    for piece in pieces[1:]:
        last = parts[-1].postures[-1]
        if piece.text[0] == parts[-1].text[-1]:  # that would look like one letter
            continue
        piece.postures[:, PALM, scenes.WRIST] += last[PALM, scenes.WRIST] - piece.postures[0, PALM, scenes.WRIST]
        piece.postures[:, PALM, scenes.SIZE : scenes.SHOWN] = last[PALM, scenes.SIZE : scenes.SHOWN]
        share = eased(np.linspace(0, 1, rng.integers(3, 7), dtype=np.float32)[1:-1, None, None])
        parts += [Scene.silent(last + (piece.postures[0] - last) * share), piece]
        parts[-2].marks[:, scenes.POSED :] = 1
    scene = joined(parts)
    ticks = np.clip(np.arange(-rng.integers(3), len(scene.marks) + rng.integers(7)), 0, len(scene.marks) - 1)
    return Scene(scene.postures[ticks], scene.marks[ticks], scene.text)
