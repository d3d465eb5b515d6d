"""From the network's chances to words, each with its rivals and the chance that it is right."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.letters.alignment import letter_ticks, log_fits, telling
from signcam.segmenters.letters.network import LOGITS, softmax
from signcam.segmenters.letters.prior import Prior
from signcam.segmenters.letters.search import search
from signcam.segmenters.letters.symbols import BLANK, BREAK, SYMBOLS

TEMPERATURE = 1.3  # the network is surer than it should be of signers whom it has never seen
SLIP = 1e-3  # at any tick a signer may leave a letter out, or a tracker may show a wrong one
# How much worse a word may fit, in log units, and still win by its prior. Quick spelling leaves letters out and needs
# much help. Careful spelling is read as it was made, even if that is one letter from a common or expected word.
REACH, AT_TICKS_A_LETTER = (16.0, 3.0), (6.0, 10.0)
ONE_SHAPE = 2.0  # what it costs to have fewer than two different letters: a short word's other letter is often faint
ALTERNATIVES, FAINTEST = 4, 8.0
QUIET = 0.998  # a run of ticks that are this sure to be blank says no more than one of them
# From a word's log-odds among its rivals and from its length, to the log-odds that it is exactly right.
CALIBRATION = (0.6, -0.2, 0.5)


class Decoded(NamedTuple):
    word: str
    confidence: float
    ticks: list[int]  # of each letter
    alternatives: tuple[str, ...]

    def later(self, ticks: int) -> "Decoded":
        return self._replace(ticks=[tick + ticks for tick in self.ticks])


def to_chances(outputs: Array) -> Array:
    return softmax(outputs[:, LOGITS].astype(float) / TEMPERATURE)


def read_words(chances: Array, prior: Prior) -> list[Decoded]:
    """The words that were spelled one after another in these ticks."""
    cuts = [0, len(chances)]
    if chances[:, BREAK].max(initial=0) > 0.02:
        kept = telling(chances[:, BLANK] > QUIET)
        found = search(chances[kept], prior.gain)
        text = " ".join(max(found, key=found.__getitem__).split())
        ticks = kept[letter_ticks(chances[kept] + SLIP, text)].tolist()
        cuts[1:1] = [tick for tick, symbol in zip(ticks, text, strict=True) if symbol == " "]
    words = (read_word(chances[start:stop], prior).later(start) for start, stop in pairwise(cuts) if stop > start)
    return [word for word in words if word.word]


def read_word(chances: Array, prior: Prior) -> Decoded:
    """The one word that these ticks are known to hold. It is empty if they show no letter."""
    chances = unbroken(chances)
    chances = chances[kept := telling(chances[:, BLANK] > QUIET)]
    words = list(dict.fromkeys([*search(chances, prior.gain), *prior.expected.like(chances)]))
    fits = log_fits(chances + SLIP, words)
    plainest = kept[letter_ticks(chances + SLIP, words[fits.argmax()])]
    pace = np.median(np.diff(plainest)) if len(plainest) > 1 else np.inf
    priors = np.log([prior.weight(f"{word} ") for word in words])
    scores = fits + np.minimum(priors, priors[fits.argmax()] + np.interp(pace, AT_TICKS_A_LETTER, REACH))
    scores -= ONE_SHAPE * np.array([len(set(word)) < 2 for word in words])

    best, *rivals = np.argsort(-scores, kind="stable").tolist()
    if not (word := words[best]):
        return Decoded("", 0.0, [], ())
    odds = scores[best] - np.logaddexp.reduce([*scores[rivals], scores[best] - FAINTEST])
    confidence = 1 / (1 + np.exp(-np.dot(CALIBRATION, (odds, len(word), 1))))
    others = tuple(words[each] for each in rivals if words[each] and scores[each] > scores[best] - FAINTEST)
    return Decoded(word, float(confidence), kept[letter_ticks(chances + SLIP, word)].tolist(), others[:ALTERNATIVES])


def read_at_once(chances: Array) -> Decoded:
    """The likeliest symbol of each tick, without blanks and repeats: quick, and blind to the language."""
    best = [BLANK, *chances.argmax(1).tolist()]
    given = [(SYMBOLS[now], tick) for tick, (last, now) in enumerate(pairwise(best)) if now not in (last, BLANK)]
    ticks = [tick for symbol, tick in given if symbol != " "]
    sure = np.prod([chances[tick : tick + 3, BLANK + 1 :].max() for tick in ticks]) if ticks else 0
    return Decoded(" ".join("".join(symbol for symbol, _ in given).split()), float(sure), ticks, ())


def unbroken(chances: Array) -> Array:
    chances = chances.astype(float)
    chances[:, BLANK] += chances[:, BREAK]
    chances[:, BREAK] = 0
    return chances
