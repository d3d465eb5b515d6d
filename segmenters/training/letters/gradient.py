"""How wrong the network is about some scenes, and how each weight should change."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from signcam.core.values import Array
from signcam.segmenters.letters.alignment import expected_symbols
from signcam.segmenters.letters.network import AHEAD_TICKS, LOGITS, POSED, SPELLING, Network, affine, nothing, softmax
from signcam.segmenters.letters.symbols import BLANK, BREAK

# What each kind of mistake costs, a tick.
LETTER_COST, POSED_COST, SINGLE_COST = 10.0, 0.8, 0.6
SPELLING_COSTS = (0.04,) * AHEAD_TICKS + (0.8,)  # by how many later ticks have been seen


class Filmed(NamedTuple):
    """A scene as a tracker sees it."""

    sightings: Array
    marks: Array
    text: str


def gradient(network: Network, batch: Sequence[Filmed], kept: Array) -> tuple[float, dict[str, Array]]:
    """The loss, and its slope for each array of weights. `kept` scales each scene's shape units.

    The scenes are played one after another, like a video with cuts.
    """
    lengths = [len(each.marks) for each in batch]
    sightings = np.concatenate([*(each.sightings for each in batch), nothing(AHEAD_TICKS)])
    kept = np.repeat(kept, [*lengths[:-1], lengths[-1] + AHEAD_TICKS], 0)
    trace = network.trace(sightings, network.blank_memory(), kept)
    marks = np.concatenate([each.marks for each in batch])
    loss, outputs = _output_loss(affine(trace.state, network.exit), marks, batch)
    single_loss, singles = _single_loss(affine(trace.shape, network.single), marks)

    slopes = {"exit": _slope(trace.state, outputs), "single": _slope(trace.shape, singles)}
    state, layers = outputs @ network.exit[:-1].T, []
    for layer, gap, (window, gain) in reversed(list(zip(network.layers, network.gaps, trace.layers, strict=True))):
        inner = state * (gain > 0)
        layers.append(_slope(window, inner))
        oldest, middle, newest = np.hsplit(inner @ layer[:-1].T, 3)
        state += newest
        state[:-gap] += middle[gap:]
        state[: -2 * gap] += oldest[2 * gap :]
    shape = state @ network.entry[: kept.shape[1]].T * kept + singles @ network.single[:-1].T
    slopes |= {"layers": np.stack(layers[::-1]), "entry": _slope(trace.entry, state)}
    return loss + single_loss, slopes | {"shape": _slope(trace.inputs, shape * (trace.shape > 0))}


def _slope(inputs: Array, outputs: Array) -> Array:
    return np.vstack([inputs.T @ outputs, outputs.sum(0)])


def _output_loss(outputs: Array, marks: Array, batch: Sequence[Filmed]) -> tuple[float, Array]:
    slopes, count = np.zeros_like(outputs), len(marks)
    chances, known = softmax(outputs[AHEAD_TICKS:, LOGITS].astype(float)), ~np.isnan(marks[:, BLANK])
    allowed = np.where(known[:, None], (chances + 1e-12) * marks[:, LOGITS], np.arange(BREAK + 1) == BLANK)
    pieces = np.split(allowed, np.cumsum([len(each.marks) for each in batch])[:-1])
    fit, wanted = expected_symbols(pieces, [each.text for each in batch])
    slopes[AHEAD_TICKS:, LOGITS] = LETTER_COST * (chances * wanted.sum(1, keepdims=True) - wanted) * known[:, None]
    loss = -LETTER_COST * fit

    flags = [(AHEAD_TICKS, POSED, POSED, POSED_COST)]
    flags += [(lag, SPELLING + lag, SPELLING, cost) for lag, cost in enumerate(SPELLING_COSTS)]
    for lag, column, mark, cost in flags:
        odds, truth = outputs[lag : lag + count, column], marks[:, mark]
        slopes[lag : lag + count, column] = cost * np.nan_to_num(expit(odds) - truth)
        loss += cost * np.nansum(np.logaddexp(0, odds) - odds * truth, dtype=float)
    return loss / count, slopes / count


def _single_loss(logits: Array, marks: Array) -> tuple[float, Array]:
    """A hand is asked for its letter at the ticks that may give only that one."""
    letters = marks[:, BLANK + 1 : BREAK] == 1
    asked = np.flatnonzero(letters.sum(1) == 1)
    chances, answers = softmax(logits[asked]), (np.arange(len(asked)), letters[asked].argmax(1) + 1)
    loss, slopes = -np.log(chances[answers] + 1e-30).sum(dtype=float), np.zeros_like(logits)
    chances[answers] -= 1
    slopes[asked] = chances * (SINGLE_COST / len(marks))
    return loss * SINGLE_COST / len(marks), slopes
