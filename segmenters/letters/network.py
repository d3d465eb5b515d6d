"""The reader's network: each hand's shape, then causal dilated convolutions over the ticks."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.letters.sightings import SHAPE_FEATURES, SIGHTING, X, Y, describe, to_inputs
from signcam.segmenters.letters.symbols import SYMBOLS

AHEAD_TICKS = 8
# A row of output is about the tick `AHEAD_TICKS` before the newest: the logits of its symbols, and whether it lies
# between a word's first shape and its last. Then come the log-odds of fingerspelling for the newest tick and for each
# before it, back to that one.
LOGITS, POSED, SPELLING = slice(0, len(SYMBOLS)), len(SYMBOLS), len(SYMBOLS) + 1
OUTPUTS = SPELLING + AHEAD_TICKS + 1

Memory = list[Array]  # the last sighting, then what each convolution must remember


class Trace(NamedTuple):
    """What went into each layer and what came out."""

    inputs: Array
    shape: Array
    entry: Array
    layers: list[tuple[Array, Array]]
    state: Array
    memory: Memory


@dataclass(frozen=True, eq=False)
class Network:
    """Each matrix has its bias as a last row. A layer sees three ticks that are its `gaps` apart.

    `single` names the letter of one hand from its `shape` alone, which teaches that first layer the alphabet.
    """

    shape: Array
    entry: Array
    layers: Array
    gaps: Array
    exit: Array
    single: Array

    def run(self, sightings: Array, memory: Memory | None = None) -> tuple[Array, Memory]:
        """A row of output for each sighting, and the memory to go on with. With none, no hand has been seen before."""
        trace = self.trace(sightings, memory or self._at_rest)
        return affine(trace.state, self.exit), trace.memory

    def trace(self, sightings: Array, memory: Memory, kept: Array | float = 1.0) -> Trace:
        """In training, `kept` drops some of the shape's units."""
        inputs, motion = np.hsplit(to_inputs(np.concatenate([memory[0], sightings])), [SHAPE_FEATURES])
        shape = np.maximum(affine(inputs, self.shape), 0)
        entry = np.concatenate([shape * kept, motion], 1)
        state, layers, remembered = affine(entry, self.entry), [], [sightings[-1:]]
        for layer, gap, past in zip(self.layers, self.gaps.tolist(), memory[1:], strict=True):
            seen = np.concatenate([past, state])
            window = np.concatenate([seen[: -2 * gap], seen[gap:-gap], state], 1)
            gain = np.maximum(affine(window, layer), 0)
            state = state + gain
            layers.append((window, gain))
            remembered.append(seen[-2 * gap :])
        return Trace(inputs, shape, entry, layers, state, remembered)

    def blank_memory(self) -> Memory:
        return [nothing(1), *(np.zeros((2 * gap, self.entry.shape[1]), np.float32) for gap in self.gaps)]

    def read_out(self, sightings: Array) -> Array:
        """The row of output that is about each tick of a whole clip."""
        return self.run(np.concatenate([sightings, nothing(AHEAD_TICKS)]))[0][AHEAD_TICKS:]

    def single_hands(self, sightings: Array) -> Array:
        """Each symbol's logit, for hands that are seen once."""
        return affine(np.maximum(affine(describe(sightings[:, X], sightings[:, Y])[0], self.shape), 0), self.single)

    @cached_property
    def _at_rest(self) -> Memory:
        return self.run(nothing(2 * int(self.gaps.sum())), self.blank_memory())[1]


def nothing(ticks: int) -> Array:
    return np.zeros((ticks, SIGHTING), np.float32)


def affine(rows: Array, matrix: Array) -> Array:
    return rows @ matrix[:-1] + matrix[-1]


def softmax(logits: Array) -> Array:
    chances = np.exp(logits - logits.max(-1, keepdims=True))
    return chances / chances.sum(-1, keepdims=True)
