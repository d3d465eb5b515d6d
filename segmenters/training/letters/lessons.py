"""What the network learns from: real and invented words, and things that look like words, set in real signing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from signcam.core.values import Array
from signcam.segmenters.tiers.spans import runs_of
from signcam.segmenters.training.letters import anatomy as hand
from signcam.segmenters.training.letters.footage import Footage, Word, recombined
from signcam.segmenters.training.letters.scenes import MAY_GIVE, SHOWN, WRIST, Scene, eased, glide, joined, placed
from signcam.segmenters.training.letters.speller import Shapes, Speller, any_pace

Item = TypeVar("Item")

# Most signing around a word gets invented handshapes, or the network would learn that what looks real is no letter.
RESHAPED = 0.75
LEAST_OTHER_S = 0.5
LONGEST_WORD_TICKS = 150  # slow spellers get short words, or their holds would be most of what is learned
OPENS_AND_CLOSES = ("5S", "S5", "5O", "O5", "CS", "S1", "1X", "85", "A5", "5E", "BA", "3N", "S3", "4E")


@dataclass(frozen=True)
class Mix:
    """How often each kind of scene is drawn. A real word is left in its clip, or moved into other signing."""

    word: float = 0.5
    words: float = 0.12
    real: float = 0.08
    moved: float = 0.1
    recombined: float = 0.1
    held: float = 0.04
    number: float = 0.07
    repeated: float = 0.04
    signing: float = 0.06


class Lessons:
    """`shapes` holds sets of handshapes, each with its share of the invented words. The first has every letter."""

    def __init__(
        self,
        shapes: Sequence[tuple[Shapes, float]],
        taught: Shapes,
        vocabulary: Mapping[str, float],
        footage: Sequence[Footage],
        words: Sequence[Word],
        rng: Generator,
        mix: Mix,
    ) -> None:
        self._rng, self._words, self._taught = rng, words, taught
        self._shapes, self._shape_shares = [each for each, _ in shapes], np.cumsum([share for _, share in shapes])
        self._vocabulary, self._word_shares = list(vocabulary), np.cumsum(list(vocabulary.values()))
        self.timed = [word for word in words if word.times]
        lacking = ("real", "moved") * (not words) + ("recombined",) * (not self.timed)
        kinds = {kind: share for kind, share in vars(mix).items() if kind not in lacking}
        self._kinds, self._kind_shares = list(kinds), np.cumsum(list(kinds.values()))
        self._others = [
            (each, each.times[start], each.times[stop - 1])
            for each in footage
            for start, stop in runs_of(each.targets < 0)
            if each.times[stop - 1] - each.times[start] >= LEAST_OTHER_S
            and each.postures[start:stop, hand.PALM, SHOWN].any()
        ]
        seconds = [end - start for _, start, end in self._others]
        self._other_shares = _evened(seconds, [each.signer for each, _, _ in self._others])
        self._real_shares, self._timed_shares = _word_shares(words), _word_shares(self.timed)

    @property
    def is_personal(self) -> bool:
        """Whether there are real words to learn, and real signing to set them in."""
        return bool(self.timed and self._others)

    def draw(self) -> Scene:
        rng, kind = self._rng, self._pick(self._kinds, self._kind_shares)
        if kind == "real":
            return self._pick(self._words, self._real_shares).scene(rng, around_s=rng.uniform(0.2, 1))
        if kind == "signing":
            scene = Scene.silent(self._other(3))
            scene.marks[:, MAY_GIVE] = np.nan
            return scene
        before, after = self._other(rng.uniform(0.2, 1)), self._other(rng.uniform(0.2, 0.6))
        if kind == "moved":
            scene = self._pick(self._words, self._real_shares).scene(rng)
            scene.postures[:, hand.PALM, WRIST] += rng.normal(0, 0.25, 2)
        elif kind == "recombined":
            scene = recombined([self._pick(self.timed, self._timed_shares).piece(rng) for _ in range(3)], rng)
        else:
            scene = self._invented(kind)
            placed(scene.postures, before[-1], rng)
        coming, leaving = self._way_in(before, scene.postures), self._way_in(after[::-1], scene.postures[::-1])
        return joined([coming, scene, Scene(leaving.postures[::-1], leaving.marks[::-1])])

    def _way_in(self, signing: Array, word: Array) -> Scene:
        """At times the hand is found only as it arrives, or the video starts with the word."""
        way = glide(signing, word, self._rng)
        if self._rng.random() < 0.2:
            way.postures[: len(signing) - self._rng.choice([0, 0, 1, 2, 4]), hand.PALM, SHOWN] = 0
        return way

    def _invented(self, kind: str) -> Scene:
        rng = self._rng
        if kind == "repeated":
            pair = rng.choice(OPENS_AND_CLOSES)
            return self._speller(rng.uniform(3, 7)).sign((pair * 3)[: rng.integers(2, 7)])
        speller = self._speller(rng.uniform(10, 50) if kind == "held" else any_pace(rng))
        most = max(round(LONGEST_WORD_TICKS / speller.pace), 3)
        if kind == "number":
            first, count = rng.integers(1, 8), min(int(rng.integers(2, 7)), most)
            digits = np.arange(first, first + count) % 10 if rng.random() < 0.5 else rng.integers(10, size=count)
            if set(digits) <= {0, 2, 6, 9}:  # these alone are letters too
                digits[0] = rng.choice([1, 3, 4, 5, 7, 8])
            return speller.sign("".join(map(str, digits)))
        count = rng.choice([2, 2, 3]) if kind == "words" and speller.pace < 12 else 1
        return speller.spell(" ".join(self._word()[: 1 if kind == "held" else most] for _ in range(count)))

    def _speller(self, pace: float) -> Speller:
        """The slower the spelling, the likelier that its letters have the forms that are taught."""
        rng, shapes = self._rng, self._pick(self._shapes, self._shape_shares)
        made = self._taught if rng.random() < np.interp(pace, (6, 14), (0.05, 0.7)) else self._shapes[0]
        return Speller([made if shapes is self._shapes[0] else shapes, made], pace, rng)

    def _word(self) -> str:
        """Some words have a letter changed and some are any letters at all, so that names are read as they are."""
        rng, word = self._rng, list(self._pick(self._vocabulary, self._word_shares))
        if (chance := rng.random()) < 0.15:
            word = list(rng.choice(list(ascii_uppercase), rng.integers(2, 6)))
        elif chance < 0.35:
            word[rng.integers(len(word))] = rng.choice(list(ascii_uppercase))
        return "".join(word)

    def _other(self, seconds: float) -> Array:
        """Signing that is not spelling."""
        rng, (footage, start, end) = self._rng, self._pick(self._others, self._other_shares)
        start += rng.random() * max(end - start - seconds, 0)
        postures = footage.play(start, min(start + seconds, end), rng)[1]
        if rng.random() < RESHAPED:
            speller = self._speller(any_pace(rng))
            one, other = (speller.shape(name) for name in rng.choice(list(ascii_uppercase + "13455"), 2))
            share = eased(np.arange(len(postures)) / 6 - rng.uniform(0, 10))[:, None, None]
            postures[:, hand.DIGITS] = (one + (other - one) * share)[:, hand.DIGITS]
        return postures

    def _pick(self, items: Sequence[Item], shares: Array) -> Item:
        return items[shares.searchsorted(self._rng.random() * shares[-1])]


def _word_shares(words: Sequence[Word]) -> Array:
    """A long word teaches more, and one that comes again and again teaches less."""
    counts = Counter(word.text for word in words)
    weights = [(len(word.text) / counts[word.text]) ** 0.5 if word.text else 0.7 for word in words]
    return _evened(weights, [word.footage.signer for word in words])


def _evened(weights: Sequence[float], signers: Sequence[str]) -> Array:
    """Running totals, in which a signer counts for the root of what they have."""
    signer = np.unique(signers, return_inverse=True)[1]
    return np.cumsum(weights / np.sqrt(np.bincount(signer, weights))[signer])
