"""What a tracker would make of a scene: another body and viewpoint, errors, a frame rate, and dropouts."""

import numpy as np
from numpy.random import Generator

from signcam.core.values import Array
from signcam.segmenters.letters import sightings as sighted
from signcam.segmenters.training.letters import anatomy as hand
from signcam.segmenters.training.letters import scenes
from signcam.segmenters.training.letters.scenes import between, wander
from signcam.segmenters.views.poses import REST_HEADS

FRAME_RATES = (12, 15, 20, 24, 25, 25, 30, 30, 30, 30)
HELD_TICKS = 3  # a lost hand stays where it was for so long


def film(postures: Array, rng: Generator) -> Array:
    """A sighting for each tick."""
    count, rows = len(postures), postures[:, hand.PALM]
    points = _mistracked(postures, rng)
    points = points @ hand.turning(rng.normal(0, (7, 9, 7))).as_matrix().astype(np.float32)
    nearness = np.float32(0.13 * rng.random() ** 2)  # palms across the distance to the camera
    flat = points[..., :2] / (1 + nearness * np.clip(points[..., 2:] - points[:, 9:10, 2:], -3, 3))
    flat *= rows[:, scenes.SIZE, None, None] * np.exp(rng.normal(0, 0.12) + rng.normal(0, 0.06, 2)).astype(np.float32)
    shift, stretch = rng.normal(0, 0.25, 2), np.exp(rng.normal(0, 0.15))
    flat += (rows[:, None, scenes.WRIST] * stretch + shift).astype(np.float32)

    sightings = np.empty((count, sighted.SIGHTING), np.float32)
    sightings[:, : sighted.Y.stop] = flat.swapaxes(1, 2).reshape(count, 42)
    sightings[:, sighted.OTHER] = rows[:, scenes.OTHER] * stretch + shift + rng.normal(0, 0.01, (count, 2))
    lowest = rng.uniform(1.8, 5)  # the picture's lower edge
    other = (rows[:, scenes.OTHER_SHOWN] > 0.9) & (rows[:, scenes.OTHER][:, 1] < min(lowest, REST_HEADS))
    sightings[:, sighted.OTHER_SHOWN] = other & (rng.random() < 0.85)
    sightings[:, sighted.SHOWN] = (rows[:, scenes.SHOWN] > 0.5) & (flat[:, 9, 1] < lowest + 1)
    return _lost(_sampled(sightings, rng), rng)


def _mistracked(postures: Array, rng: Generator) -> Array:
    """A tracker errs by whole fingers, for some frames on end, and most where they move fast."""
    count, postures = len(postures), postures.copy()
    fingers = postures[:, hand.FINGERS]
    speed = np.abs(np.diff(fingers[..., hand.BEND], axis=0, prepend=fingers[:1, :, hand.BEND])).mean(-1, keepdims=True)
    level = np.float32(np.exp(rng.normal(-0.15, 0.45)))
    noise = (wander(count, 5, 63, rng) + 0.5 * rng.standard_normal((count, 63), np.float32)) * level
    fingers[..., hand.BEND] += noise[:, :12].reshape(-1, 4, 3) * (0.07 + 0.25 * np.minimum(speed, 0.6))
    fingers[..., hand.BEND] *= rng.normal(1, 0.05)
    fingers[..., hand.SPLAY] += noise[:, 12:16, None] * 0.035 + rng.normal(0, 0.03, (4, 1))
    fingers[..., hand.LENGTH] *= rng.normal(0.98, 0.06) * rng.normal(1, 0.03, (4, 3))
    fingers[..., hand.LENGTH] *= 1 + 0.04 * noise[:, 16:28].reshape(-1, 4, 3)
    postures[:, hand.THUMB, hand.BONES] *= rng.normal(1, 0.05)
    postures[:, hand.THUMB, hand.BONES] += 0.025 * noise[:, 28:37]
    postures[:, hand.DIGITS, 0] *= rng.normal(1.02, 0.08)
    postures[:, hand.PALM, hand.TURN] += 0.015 * noise[:, 37:41]
    for tick in rng.integers(count, size=rng.poisson(count * level / 60)):  # a finger is taken for its neighbour
        one = rng.integers(3)
        wrong, right = rng.permutation([one, one + 1])
        ticks = slice(tick, tick + rng.integers(1, 3))
        fingers[ticks, wrong, hand.BEND] = fingers[ticks, right, hand.BEND]
    points = hand.to_landmarks(postures)
    points[:, 0] += 0.04 * noise[:, 41:44] + rng.normal(0, 0.03, 3)
    points[..., :2] += level * np.float32(0.012) * rng.standard_normal((count, 21, 2), np.float32)
    return points


def _sampled(sightings: Array, rng: Generator) -> Array:
    """Taken at a camera's rate, and brought back to ticks. Some videos show a frame twice."""
    step, ticks = 30 / rng.choice(FRAME_RATES), np.arange(len(sightings))
    frames = between(sightings, np.arange(0, len(sightings) + step, step).round(1))
    if rng.random() < 0.15:
        frames = frames[np.maximum(np.arange(len(frames)) - (rng.random(len(frames)) < 0.25), 0)]
    sightings = between(frames, ticks / step)
    sightings[:, sighted.OTHER_SHOWN :] = sightings[:, sighted.OTHER_SHOWN :] > 0.5
    return sightings


def _lost(sightings: Array, rng: Generator) -> Array:
    for tick in rng.integers(len(sightings), size=rng.poisson(len(sightings) * 0.04 * rng.random() ** 3)):
        ticks = min(rng.geometric(0.35), 9)
        sightings[tick + 1 : tick + 1 + ticks] = sightings[tick]
        sightings[tick + 1 + HELD_TICKS : tick + 1 + ticks, sighted.SHOWN] = 0
    return sightings
