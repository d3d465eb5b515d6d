"""How much a word is favoured before the hand is seen: by the language, and by the user's list of words to expect."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.letters.language import Language
from signcam.segmenters.letters.symbols import BREAK, spelled

# The network has learned something of spelling too, so the language counts for less than its face value.
LANGUAGE_WEIGHT = 0.5
LETTER_BONUS = 0.5  # each letter costs a chance, which would favour short words
LISTED_BONUS = 0.8  # a letter: a long word seldom looks like a listed one by chance
LIST_WEIGHT = 0.7
LONGEST_WORD = 40
SHORTLIST = 100
REMEMBERED = 20_000


class Expected:
    """The user's words as a hand would spell them. A phrase gives its words, and also their letters run together."""

    def __init__(self, texts: Sequence[str]) -> None:
        phrases = [spelled(text).split() for text in texts]
        words = {word for phrase in phrases for word in (*phrase, "".join(phrase))}
        self.words = sorted(f"{word} " for word in words if 1 < len(word) <= LONGEST_WORD)
        symbols = np.frombuffer("".join(self.words).encode(), np.uint8).astype(int) - ord("A")
        places = np.cumsum(symbols < 0) * 26 + symbols
        self._letters = np.bincount(places[symbols >= 0], minlength=26 * len(self.words)).reshape(-1, 26).astype("f4")

    def share(self, text: str) -> float:
        """Of the words, those that start so. With a space at the end, that are exactly this."""
        return (bisect_left(self.words, text + "~") - bisect_left(self.words, text)) / max(len(self.words), 1)

    def like(self, chances: Array) -> list[str]:
        """The words whose letters, in any order, are most like those seen. A signer may leave some out."""
        seen = np.maximum(np.diff(chances[:, 1:BREAK], axis=0, prepend=0), 0).sum(0).astype(np.float32)
        shared = np.minimum(self._letters, np.sqrt(seen)).sum(1)
        fit = shared - 0.4 * self._letters.sum(1)
        return [self.words[each][:-1] for each in np.argsort(-fit, kind="stable")[:SHORTLIST]]


class Prior:
    def __init__(self, language: Language, expected: Expected) -> None:
        self.language, self.expected = language, expected
        self._weights = {"": 1.0}

    def weight(self, text: str) -> float:
        """Of a word that starts so. With a space at the end, of exactly this word."""
        if (weight := self._weights.get(text)) is None:
            if len(self._weights) > REMEMBERED:
                self._weights = {"": 1.0}
            weight = math.exp(LANGUAGE_WEIGHT * self.language.log_chance(text))
            weight += self.expected.share(text) ** LIST_WEIGHT * math.exp(LISTED_BONUS * min(len(text.strip()), 12))
            weight = self._weights[text] = weight * math.exp(LETTER_BONUS * min(len(text.strip()), LONGEST_WORD))
        return weight

    def gain(self, text: str, symbol: str) -> float:
        """For adding a symbol to a text of any number of words."""
        word = text[text.rfind(" ") + 1 :]
        return self.weight(word + symbol) / self.weight(word)


@lru_cache(maxsize=2)
def prior_for(language: Language, expected: tuple[str, ...]) -> Prior:
    return Prior(language, Expected(expected))
