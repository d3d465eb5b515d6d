"""Footage that corpora of fluent signing lack, made from their handshapes: slow spelling, and look-alikes.

All kinds share their shapes, places and tremor, so only what defines fingerspelling tells them apart: a hand that
stays where it is while it changes from one letter to the next.
"""

import numpy as np
from numpy.random import Generator

from signcam.core.values import Array
from signcam.segmenters.frames import palm_size
from signcam.segmenters.training.augment import Take, turned

FRAMES_PER_S = 30


def slow_word(letters: Array, rng: Generator) -> Take:
    """The handshapes of these frames, each held for a while, as a teacher or a learner spells."""
    letter_s = np.exp(rng.uniform(np.log(0.2), np.log(1.3)))
    starts = np.concatenate([[0], np.cumsum(letter_s * rng.uniform(0.7, 1.3, len(letters)))])
    times = np.arange(0, starts[-1], 1 / FRAMES_PER_S)
    letter = starts.searchsorted(times, "right") - 1
    share = _eased((times - starts[letter]) / rng.uniform(0.12, min(letter_s, 0.4)))[:, None, None]
    hands = letters["hands"][:, 0]
    shapes = (hands - hands[:, :1]) * (palm_size(hands[0]) / palm_size(hands))[:, None, None]
    frames = _still(letters[0], times, rng)
    last, outlines = np.maximum(letter - 1, 0), letters["curvature"]
    frames["curvature"] = outlines[letter] * share[:, 0] + outlines[last] * (1 - share[:, 0])
    frames["hands"][:, 0] += shapes[letter] * share + shapes[last] * (1 - share) - shapes[0]
    return Take(frames, np.ones(len(frames), np.int8))


def gesture(frame: Array, rng: Generator) -> Take:
    """The handshape of one frame, held, waved, wagged, jabbed or brought to the face."""
    times = np.arange(0, rng.uniform(1.0, 4.0), 1 / FRAMES_PER_S)
    frames = _still(frame, times, rng)
    hands = frames["hands"][:, 0]
    swing = np.sin(2 * np.pi * rng.uniform(0.7, 3.5) * times + rng.uniform(0, 7))
    kind = rng.choice(["hold", "hold", "hold", "wave", "wag", "jab", "face"])
    if kind in ("wave", "wag"):
        axis = np.array([0, 0, 1.0]) if kind == "wave" else np.eye(3)[rng.integers(2)]
        pivots = hands[:, :1] + np.array([0, rng.uniform(0, 1.5) if kind == "wave" else 0, 0])
        turns = np.stack([turned(axis * angle) for angle in swing * rng.uniform(0.12, 0.55)])
        hands[:] = (hands - pivots) @ turns + pivots
    elif kind == "jab":
        hands += swing[:, None, None] * rng.normal(0, (0.2, 0.2, 0))
    elif kind == "face":
        hands += rng.normal(0, (0.3, 0.35, 0)) - hands[0, 8] * (1, 1, 0)
        hands += swing[:, None, None] * rng.normal(0, (0.04, 0.04, 0))
    frames["other"] &= rng.random() < 0.5
    return Take(frames, np.full(len(frames), -1, np.int8))


def repeated_sign(frames: Array, rng: Generator) -> Take:
    """A moment of ordinary signing, made to and fro in one place, as many one-handed signs are: DUCK, MILK, CAT."""
    times = np.arange(0, rng.uniform(0.8, 2.0), 1 / FRAMES_PER_S)
    phase = (1 - np.cos(2 * np.pi * rng.uniform(1.5, 3.5) * times)) / 2
    frames = frames[np.round(phase * (len(frames) - 1)).astype(int)]
    frames["time"] = times
    hands = frames["hands"][:, 0]
    hands -= (hands[:, :1] - hands[0, 0]) * rng.random()
    frames["other"] &= rng.random() < 0.3
    return Take(frames, np.full(len(frames), -1, np.int8))


def _still(frame: Array, times: Array, rng: Generator) -> Array:
    """That frame over and over, with the drift of an arm that is held up."""
    frames = np.repeat(frame, len(times))
    frames["time"], frames["seen"], frames["side"] = times, True, 1
    drift = np.cumsum(rng.normal(0, 0.014 * rng.random() ** 2, (len(times), 2, 1, 2)), 0)
    frames["hands"][..., :2] += drift
    return frames


def _eased(share: Array) -> Array:
    share = np.clip(share, 0, 1)
    return share * share * (3 - 2 * share)
