"""How likely a word is before any hand is seen: a known word or name, something like one, or any letters at all."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from signcam.core.values import Array

KNOWN, WORDLIKE, ANYTHING = 0.8, 0.17, 0.03
ORDER = 4  # a letter of an unknown word depends on the three before it
_KINDS = 27  # a word's end, then the letters
_ANY_LETTER, _ANY_END = 0.7 / 26, 0.3  # initials and abbreviations are short


@dataclass(frozen=True, eq=False)
class Language:
    """`text` is the known words' bytes, sorted, with a space after each. `rarity` is minus the log of each one's share,
    in eighths.
    """

    text: Array
    rarity: Array

    @classmethod
    def of(cls, shares: Mapping[str, float]) -> "Language":
        words = sorted(shares)
        rarity = np.round(-8 * np.log([shares[word] for word in words])).astype(np.uint8)
        return cls(np.frombuffer("".join(f"{word} " for word in words).encode(), np.uint8), rarity)

    @property
    def shares(self) -> dict[str, float]:
        return dict(zip(self.text.tobytes().decode().split(), np.exp(self.rarity / -8).tolist(), strict=True))

    def log_chance(self, text: str) -> float:
        """That a word starts so. With a space at the end, that it is exactly this."""
        words, totals = self._known
        known = totals[bisect_left(words, text + "~")] - totals[bisect_left(words, text)]
        chances, context, wordlike = self._wordlike, 0, WORDLIKE
        for letter in text.encode():
            place = context * _KINDS + max(letter - 64, 0)
            wordlike, context = wordlike * chances.item(place), place % _KINDS ** (ORDER - 1)
        anything = ANYTHING * _ANY_LETTER ** len(text) * (_ANY_END / _ANY_LETTER if text.endswith(" ") else 1)
        return math.log(KNOWN * known + wordlike + anything + 1e-300)

    @cached_property
    def _known(self) -> tuple[list[str], list[float]]:
        shares = np.exp(self.rarity / -8)
        return self.text.tobytes().decode().replace(" ", " \n").splitlines(), [
            0,
            *np.cumsum(shares / shares.sum()).tolist(),
        ]

    @cached_property
    def _wordlike(self) -> Array:
        """Each letter's chance after each context. An unseen word is rare, so every known one counts the same."""
        padded = self.text.tobytes().replace(b" ", b" " * (ORDER - 1))
        codes = np.maximum(np.frombuffer(b" " * (ORDER - 1) + padded, np.uint8).astype(np.int32) - 64, 0)
        places = sum(codes[at : len(codes) - ORDER + 1 + at] * _KINDS ** (ORDER - 1 - at) for at in range(ORDER))
        grams = np.bincount(places, minlength=_KINDS**ORDER).reshape((_KINDS,) * ORDER).astype(np.float32)
        grams[..., 0, 0] = 0  # the padding
        chances = np.full(_KINDS, 1 / _KINDS, np.float32)
        for order in range(1, ORDER + 1):
            counts = grams.sum(tuple(range(ORDER - order)))
            doubt = 2 * np.sign(counts).sum(-1, keepdims=True) + 1  # Witten and Bell's rule
            chances = (counts + doubt * chances) / (counts.sum(-1, keepdims=True) + doubt)
        return chances.ravel()
