"""How a hand gets from each posture that it aims at to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from signcam.core.values import Array
from signcam.segmenters.letters.symbols import SYMBOLS
from signcam.segmenters.training.letters import anatomy as hand
from signcam.segmenters.training.letters.scenes import POSED, WRIST, Scene, eased, wander

KNUCKLE = slice(hand.BEND.start, hand.BEND.start + 1)
EARLY_TICKS, LATE_TICKS = 2, 3  # a letter may be given so long before and after its shape is there


@dataclass
class Key:
    """A posture that is aimed at for so many ticks. `symbol` is given once the hand gets there."""

    posture: Array
    ticks: float
    symbol: str = ""


def perform(keys: Sequence[Key], pace: float, haste: float, rng: Generator) -> Scene:
    """Each digit sets out at its own moment. At speed, it turns to the next letter before it has reached this one."""
    postures, edges = np.stack([key.posture for key in keys]), np.cumsum([0, *(key.ticks for key in keys)])
    move = min(pace, 5 + pace / 8) * rng.uniform(0.5, 1.15)
    moves = move * np.exp(rng.normal(0, 0.2, (len(keys) - 1, 6))) * (1, 1, 1, 1, 1, 1.4)
    ticks, steps = np.arange(max(round(edges[-1] - move / 3), 2)), np.diff(postures, axis=0)
    closing = np.tanh(steps[..., hand.BEND].sum(-1)) * (0, 1, 1, 1, 1, 0)
    middles = edges[1:-1, None] + move * (rng.normal(0, 0.11, moves.shape) + closing * rng.normal(0, 0.12))

    def path(middles: Array, columns: slice) -> Array:
        shares = eased((ticks[:, None, None] - middles) / moves + 0.5).astype(np.float32)
        return postures[0, :, columns] + (shares.transpose(2, 0, 1) @ steps[..., columns].swapaxes(0, 1)).swapaxes(0, 1)

    # A finger closes from its tip and opens from its knuckle, so either way it passes through a claw, much like E.
    claw = closing * move * rng.uniform(-0.1, 0.3)
    scene = Scene.silent(path(middles - claw / 2, slice(None)))
    scene.postures[..., KNUCKLE] = path(middles + claw, KNUCKLE)
    _unsteady(scene.postures, pace, haste, rng)
    scene.marks[:, POSED] = 1
    for key, edge in zip(keys, edges, strict=False):
        if key.symbol:
            there = min(round(edge + min(move, key.ticks) / 2 * (edge > 0)), len(ticks) - 1)
            scene.marks[max(there - EARLY_TICKS, 0) : there + LATE_TICKS + 1, SYMBOLS.index(key.symbol)] = 1
    return scene


def _unsteady(postures: Array, pace: float, haste: float, rng: Generator) -> None:
    count = len(postures)
    sway = wander(count, np.clip(pace * 0.7, 2, 8), 5, rng) * (0.055 * haste * rng.uniform(0.3, 1.5))
    postures[:, hand.FINGERS, hand.BEND] *= 1 + sway[:, :4, None] + sway[:, 4:, None]
    postures[:, hand.PALM, hand.TURN] += wander(count, 6, 4, rng) * 0.03 * haste
    postures[:, hand.PALM, WRIST] += wander(count, 10, 2, rng) * 0.2 * rng.random()
