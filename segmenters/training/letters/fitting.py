"""Fits the network to scenes, with numpy alone, so that the same code builds the reader and adapts it to a user."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from signcam.core.values import Array
from signcam.segmenters.letters.network import OUTPUTS, Network
from signcam.segmenters.letters.sightings import MOTION_FEATURES, SHAPE_FEATURES
from signcam.segmenters.letters.symbols import SYMBOLS
from signcam.segmenters.training.letters.camera import film
from signcam.segmenters.training.letters.gradient import Filmed, gradient
from signcam.segmenters.training.letters.scenes import Scene

SHAPE_UNITS = 160
GAPS = (1, 2, 4, 1, 2, 8, 16)
MOMENTUM = 0.92
REMEMBERED_SCENES = 4000


@dataclass(frozen=True)
class Schedule:
    """Each step learns from `fresh` new scenes and from `again` earlier ones, as a scene costs more to make than to
    learn. The `rate` falls to nothing over the last two thirds.
    """

    steps: int
    rate: float = 0.01
    decay: float = 0.03
    fresh: int = 8
    again: int = 16
    dropout: float = 0.25


def untrained(rng: Generator, width: int = 128) -> Network:
    def weights(*shape: int) -> Array:
        return rng.uniform(-1, 1, shape).astype(np.float32) / np.float32(np.sqrt(shape[-2]))

    return Network(
        weights(SHAPE_FEATURES + 1, SHAPE_UNITS),
        weights(SHAPE_UNITS + MOTION_FEATURES + 1, width),
        weights(len(GAPS), 3 * width + 1, width),
        np.array(GAPS),
        weights(width + 1, OUTPUTS),
        weights(SHAPE_UNITS + 1, len(SYMBOLS)),
    )


def fit(start: Network, draw: Callable[[], Scene], schedule: Schedule, rng: Generator) -> Network:
    """A copy of the network, trained further. The optimiser is Muon (Jordan et al., 2024)."""
    weights = {name: getattr(start, name).copy() for name in ("shape", "entry", "layers", "exit", "single")}
    network, momenta = replace(start, **weights), {name: np.zeros_like(each) for name, each in weights.items()}
    filmed: deque[Filmed] = deque(maxlen=REMEMBERED_SCENES)
    for step in range(schedule.steps):
        fresh = [_filmed(draw(), rng) for _ in range(schedule.fresh)]
        filmed.extend(fresh)
        batch = fresh + [filmed[each] for each in rng.integers(len(filmed), size=schedule.again)]
        # Units are dropped for a whole scene, since the next tick would give away what this one hides.
        kept = (rng.random((len(batch), network.shape.shape[1])) >= schedule.dropout) / (1 - schedule.dropout)
        slopes = gradient(network, batch, kept.astype(np.float32))[1]
        size = max(sum(float(np.vdot(each, each)) for each in slopes.values()) ** 0.5, 1)
        rate = schedule.rate * min((step + 1) / min(50, schedule.steps / 8), 1, 1.5 * (1 - step / schedule.steps))
        for name, slope in slopes.items():
            momenta[name] = MOMENTUM * momenta[name] + slope / size
            weights[name] *= 1 - rate * schedule.decay
            weights[name] -= rate * _orthogonal(slope / size + MOMENTUM * momenta[name])
    # Rounded as a file holds them, so that a saved reader reads as this one does.
    return replace(start, **{name: each.astype(np.float16).astype(np.float32) for name, each in weights.items()})


def _filmed(scene: Scene, rng: Generator) -> Filmed:
    return Filmed(film(scene.postures, rng), scene.marks, scene.text)


def _orthogonal(step: Array) -> Array:
    """The same directions, all of about one length."""
    step = step / (np.linalg.norm(step, axis=(-2, -1), keepdims=True) + 1e-12)
    for _ in range(4):
        square = step.mT @ step
        step = 3.4445 * step + step @ (2.0315 * square @ square - 4.775 * square)
    return step
