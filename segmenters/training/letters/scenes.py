"""A few seconds of one hand at 30 ticks a second, with what the network should say of each tick."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from signcam.core.values import Array
from signcam.segmenters.letters import network
from signcam.segmenters.letters.symbols import BLANK
from signcam.segmenters.training.letters.anatomy import DIGITS, PALM

# In a scene, the palm's row of each posture also says where the hands are, in head widths, and whether they show.
WRIST, SIZE, OTHER, OTHER_SHOWN, SHOWN = slice(4, 6), 6, slice(7, 9), 9, 10
# A tick's marks: 1 for each symbol that it may give, then whether it lies between a word's first shape and its last,
# and whether that is fingerspelling, as a single held letter is not. NaN is not known.
MAY_GIVE, POSED, SPELLING = network.LOGITS, network.POSED, network.SPELLING

# Letters are asked for only in a word and this near to it. Told to be silent in all signing, the network leaves out
# the letters of signers whom it has not seen.
QUIET_TICKS = 3


class Scene(NamedTuple):
    postures: Array
    marks: Array
    text: str = ""

    @classmethod
    def silent(cls, postures: Array) -> "Scene":
        marks = np.zeros((len(postures), SPELLING + 1), np.float32)
        marks[:, BLANK] = 1
        return cls(postures, marks)


def joined(scenes: Sequence[Scene]) -> Scene:
    postures, marks, texts = zip(*scenes, strict=True)
    return Scene(np.concatenate(postures), np.concatenate(marks), "".join(texts))


def glide(postures: Array, word: Array, rng: Generator) -> Scene:
    """The same signing, ending in the word's first posture. The fingers get there before the arm does, so the word's
    own first ticks are changed too.
    """
    late = rng.random() ** 2 * 0.45 * np.exp(-np.arange(len(word)) / rng.uniform(1.5, 4))
    word[:, PALM, :SIZE] += (postures[-1, PALM, :SIZE] - word[0, PALM, :SIZE]) * late[:, None]
    ticks = min(int(rng.integers(5, 13)), len(postures))
    share = np.repeat(np.arange(1, ticks + 1, dtype=np.float32)[:, None] / (ticks + 1), 6, 1)
    share[:, DIGITS] = 1 - (1 - share[:, DIGITS]) * rng.uniform(1, 1.6) + rng.uniform(0, 0.15)
    postures = postures.copy()
    if rng.random() < 0.25:  # or long before
        postures[-ticks - rng.integers(10) :, DIGITS] = word[0, DIGITS]
    postures[-ticks:] += (word[0] - postures[-ticks:]) * eased(share)[..., None]
    scene = Scene.silent(postures)
    scene.marks[:-QUIET_TICKS, MAY_GIVE] = np.nan
    return scene


def between(values: Array, at: Array) -> Array:
    """The values at fractional places."""
    at = np.clip(at, 0, len(values) - 1)
    before = at.astype(int)
    share = (at - before).astype(np.float32).reshape(-1, *[1] * (values.ndim - 1))
    return values[before] * (1 - share) + values[np.minimum(before + 1, len(values) - 1)] * share


def wander(ticks: int, every: float, columns: int, rng: Generator) -> Array:
    """Noise with a spread of about 1 that changes over `every` ticks."""
    knots = rng.standard_normal((int(ticks / every) + 3, columns), np.float32)
    return between(knots, np.arange(ticks) / every + rng.random())


def eased(share: Array) -> Array:
    share = np.clip(share, 0, 1)
    return share * share * (3 - 2 * share)


def placed(postures: Array, stage: Array, rng: Generator) -> Array:
    """An invented hand, whose wrist moves in palms from 0, put where the signer in the posture `stage` would spell."""
    rows, size = postures[:, PALM], stage[PALM, SIZE] * rng.normal(1.03, 0.06)
    rows[:, WRIST] = rows[:, WRIST] * size + rng.normal((-0.9, 1.3), (0.45, 0.5))
    rows[:, SIZE], rows[:, SHOWN] = size, 1
    rows[:, OTHER], rows[:, OTHER_SHOWN] = stage[PALM, OTHER], stage[PALM, OTHER_SHOWN] * (rng.random() < 0.6)
    rows[:, OTHER] += wander(len(rows), 15, 2, rng) * 0.2 * rng.random() ** 2
    return postures
