"""The words in one burst of spelling, with their edges: decided with hindsight, once the burst is over."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.letters.decoding import TEMPERATURE, Decoded, read_word, read_words, to_chances
from signcam.segmenters.letters.network import POSED
from signcam.segmenters.letters.prior import Prior
from signcam.segmenters.letters.symbols import BLANK, BREAK
from signcam.segmenters.tiers.spans import runs_of

LEAD_TICKS = 2  # a letter is given about this long after its shape is there
# A last letter counts for as long as it is held, up to so many ticks and so many of the word's other letters.
HOLD_TICKS, HOLD_LETTERS = 9, 1.5
HELD_AT = np.arange(3, 9)
SLOW_TICKS = 12
ONE_LETTER_TICKS = 24  # a longer run with one letter is a held shape, and not a word whose others were missed
LEAST_VALUE = 0.1  # of the tier, at a word's letters
SURE_VALUE = 0.6
BREAK_ODDS = 8.0  # the network has seen only invented breaks, and is too shy of real ones
LEAST_LAPSE = 0.2
OTHER_SHAPE = 1.5  # in the reach of any finger


class Found(NamedTuple):
    """Ticks, the tier's mean verdict on them, and what they say."""

    start: int
    stop: int
    value: float
    decoded: Decoded


def find_words(outputs: Array, values: Array, labels: Array, prior: Prior) -> list[Found]:
    """`values` and `labels` are the fingerspelling tier's verdicts. A value is NaN where no hand was seen.

    What the tier is sure of is kept even if no word can be read in it, since the alphabet may be another.
    """
    words = list(_words(outputs, values, prior))
    runs = (run for run in read_runs(outputs, values, labels, prior) if run.value > SURE_VALUE)
    return words or [run for run in runs if len(run.decoded.word) != 1 or run.stop - run.start < ONE_LETTER_TICKS]


def is_counting(word: Decoded, reaches: Array) -> bool:
    """Whether the hand mostly comes back to one shape from another that it held, and that was no letter.

    Slow counting from a fist does. It goes on for longer than the network remembers, so only the whole word shows it.
    """
    returns = 0
    for one, other in pairwise(min(tick + LEAD_TICKS, len(reaches) - 1) for tick in word.ticks):
        away = np.abs(reaches[one : other + 1] - reaches[one]).max(1) > OTHER_SHAPE
        returns += away.sum() > SLOW_TICKS and not away[-1]
    return returns >= max(len(word.ticks) - 1, 1) / 2


def read_runs(outputs: Array, values: Array, labels: Array, prior: Prior) -> Iterator[Found]:
    """The tier's own spans, each read as one word."""
    for start, stop in runs_of(labels).tolist():
        word = read_word(to_chances(outputs[start:stop]), prior)
        yield Found(start, stop, float(values[start:stop].mean()), word.later(start))


def _words(outputs: Array, values: Array, prior: Prior) -> Iterator[Found]:
    # The network gives letters as if it knew that this is spelling, so it also gives them in the signs on either side.
    chances, posed = to_chances(outputs), _chance(outputs[:, POSED])
    chances[:, BLANK + 1 : BREAK] *= np.fmax(np.maximum(posed, _held(outputs, chances)), values)[:, None]
    chances[:, BREAK] = np.minimum(_breaks(chances[:, BREAK], posed), 1 - chances[:, BLANK + 1 : BREAK].sum(1))
    chances[:, BLANK] = np.maximum(1 - chances[:, BLANK + 1 :].sum(1), 0)
    words, stop = read_words(chances, prior), 0
    starts = [word.ticks[0] - LEAD_TICKS for word in words] + [len(outputs)]
    for word, start, limit in zip(words, starts, starts[1:], strict=False):
        if len(word.word) < 2:
            continue
        first, second, last = word.ticks[0], word.ticks[1], word.ticks[-1]
        longest = round(HOLD_TICKS + HOLD_LETTERS * (last - first) / (len(word.ticks) - 1))
        held = int(np.append(posed[last + 1 : last + 1 + longest] > 0.5, False).argmin())
        # Nothing shows that a slow word's first letter is spelling until the second comes.
        value = float(np.nan_to_num(values[word.ticks[second - first > SLOW_TICKS :]]).mean())
        if value > LEAST_VALUE:
            start, stop = max(start, stop), max(min(last + 1 + held, limit), last + 1)
            yield Found(start, stop, value, word)


def _breaks(given: Array, posed: Array) -> Array:
    """Each tick's chance of parting two words: by the network, or as the hand lapsed from spelling for a moment."""
    around = np.minimum(np.maximum.accumulate(posed), np.maximum.accumulate(posed[::-1])[::-1])
    return np.maximum(BREAK_ODDS * given / (1 + (BREAK_ODDS - 1) * given), (around - posed - LEAST_LAPSE) / 2)


def _held(outputs: Array, chances: Array) -> Array:
    """A first letter may be any sign until it has been held for a while. Then the later ticks speak for it."""
    later = np.minimum(np.arange(len(outputs))[:, None] + HELD_AT, len(outputs) - 1)
    return _chance(outputs[later, POSED].mean(1)) * chances[later, BLANK].prod(1)


def _chance(odds: Array) -> Array:
    return (1 + np.tanh(odds / (2 * TEMPERATURE))) / 2
