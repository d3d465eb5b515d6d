"""Invented head movement: nods and shakes, among the turns, glances, sway and camera moves that look like them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from signcam.core.values import Array, Box, Head
from signcam.segmenters.clips import Stretch
from signcam.segmenters.values import NOD, SHAKE, Observation
from signcam.segmenters.views import AHEAD_TICKS
from signcam.segmenters.views.ticks import TICKS_PER_S

YAW, PITCH, ROLL, RIGHT, DOWN = range(5)
AHEAD_S = AHEAD_TICKS / TICKS_PER_S
WIDTH = 100.0


@dataclass
class Movement:
    """`poses` has the three angles in degrees at each of the `times`, then the head's place in its own widths."""

    times: Array
    poses: Array
    stretches: dict[str, list[Stretch]] = field(default_factory=dict)

    def observations(self) -> list[Observation]:
        return [
            Observation(time, Head(Box(WIDTH * right, WIDTH * down, WIDTH, WIDTH), yaw, pitch, 1.0, roll), (), None)
            for time, (yaw, pitch, roll, right, down) in zip(self.times.tolist(), self.poses.tolist(), strict=True)
        ]

    def stroke(self, start: float, seconds: float, change: Array) -> float:
        """Ease by so much, and give the time at which that ends."""
        self.poses += np.outer(1 - np.cos(np.pi * ((self.times - start) / seconds).clip(0, 1)), change / 2)
        return start + seconds


def invent(seconds: float, rng: Generator) -> Movement:
    """One person before one camera, with every moment labelled on both tiers."""
    times = np.arange(0, seconds, 1 / rng.choice([15, 24, 30, 30]))
    unrest = rng.random()
    movement = Movement(times, _restless(times, unrest, rng), {NOD: [], SHAKE: []})
    time = rng.uniform(0, 1)
    while time < seconds:
        kind = rng.choice(6, p=(0.2, 0.2, 0.17, 0.25, 0.08, 0.1))
        if kind < 2:
            time = _gesture(movement, (NOD, SHAKE)[kind], time, unrest, rng)
        else:
            time = (_turn, _glance, _tilts, _camera)[kind - 2](movement, time, rng)
        time += rng.uniform(0.4, 2.5)
    for tier, marked in movement.stretches.items():
        edges = [0.0, *(edge for stretch in marked for edge in (stretch.start, stretch.end)), seconds]
        movement.stretches[tier] += [
            Stretch(*gap, False) for gap in zip(edges[::2], edges[1::2], strict=True) if gap[0] < gap[1]
        ]
    return movement


def _restless(times: Array, unrest: float, rng: Generator) -> Array:
    """Slow sway, the small jolts that signing gives a head, and a tracker's jitter and slips."""
    waves = np.sin(2 * np.pi * times[:, None, None] * rng.uniform(0.03, 0.35, (5, 4)) + rng.uniform(0, 7, (5, 4)))
    sway = waves.sum(axis=2) * unrest * (3.5, 3, 2, 0.06, 0.03)
    jolts = np.sin(2 * np.pi * times[:, None, None] * rng.uniform(0.4, 2.5, (5, 6)) + rng.uniform(0, 7, (5, 6)))
    jolts = jolts.sum(axis=2) * unrest * (0.45, 0.45, 0.4, 0.008, 0.005)
    jitter = rng.normal(0, 1, (len(times), 5)) * rng.uniform(0.1, 1) ** 2 * (0.6, 0.6, 0.4, 0.006, 0.006)
    slips = rng.normal(0, 1, (len(times), 5)) * (rng.random((len(times), 1)) < 0.006) * (4, 4, 2, 0.03, 0.03)
    # Mouthing, and a hand before the face, move the angles of a head that stays where it is.
    moments = np.cumsum(rng.uniform(0.08, 0.7, len(times)))
    levels = rng.normal(0, 1, (len(times), 5)) * unrest * (1.0, 1.8, 0.5, 0, 0)
    mouthing = levels[moments.searchsorted(times)] + levels[moments.searchsorted(times - 0.07)]
    return sway + jolts + jitter + slips + mouthing / 2


def _gesture(movement: Movement, tier: str, start: float, unrest: float, rng: Generator) -> float:
    """Its first stroke could be a turn, so it is labelled only from where the look ahead can tell."""
    stroke_s = _between(0.1, 1.0, rng)
    degrees = _between(4 + 3.5 * unrest, 16, rng) * (1 + 3 * stroke_s**2) * (1.2 if tier == SHAKE else 1)
    count = rng.choice([2, 2, 3, 4, 5, 6] if tier == NOD and stroke_s < 0.55 else [3, 3, 4, 5, 6, 7])
    if tier == NOD and (count == 2 or rng.random() < 0.5):  # down and back, again and again
        places = -(np.arange(count + 1) % 2)
    else:
        places = np.array([0, *(-1) ** np.arange(count - 1), 0]) * rng.choice([-0.6, 0.6])
    places = places * rng.uniform(0.8, 1) ** np.arange(count + 1).clip(0, 4) * rng.uniform(0.8, 1.2, count + 1)
    places[-1] += rng.normal(0, 0.15)
    direction, time, known = _direction(PITCH if tier == NOD else YAW, rng), start, start
    for number, change in enumerate(np.diff(places)):
        time = movement.stroke(time, stroke_s * rng.uniform(0.8, 1.2), degrees * change * direction)
        known = time - 0.2 * stroke_s * (tier == NOD) if number == 1 else known
    known = max(known - AHEAD_S, start)
    movement.stretches[tier] += [
        Stretch(start - 0.05, known, None),
        Stretch(known, time, True),
        Stretch(time, time + 0.1, None),
    ]
    return time


def _turn(movement: Movement, start: float, rng: Generator) -> float:
    """To look somewhere else, in one move or two."""
    change = _direction(rng.choice([YAW, YAW, PITCH]), rng) * _between(4, 50, rng) * rng.choice([-1, 1])
    end = movement.stroke(start, _between(0.15, 1.2, rng), change)
    if rng.random() < 0.3:  # and a little further, or back from too far
        end = movement.stroke(end, _between(0.15, 0.6, rng), change * rng.uniform(-0.15, 0.6))
    return end


def _glance(movement: Movement, start: float, rng: Generator) -> float:
    """Away and back. A glance down stays there for a moment; one aside need not."""
    axis = rng.choice([YAW, YAW, PITCH])
    change, seconds = _direction(axis, rng) * _between(5, 50, rng) * rng.choice([-1, 1]), _between(0.2, 1.0, rng)
    held_s = rng.uniform(0.45 if axis == PITCH else 0, 1.6)
    end = movement.stroke(start, seconds, change) + held_s
    return movement.stroke(end, seconds * rng.uniform(0.8, 1.3), -change * rng.uniform(0.7, 1.1))


def _tilts(movement: Movement, time: float, rng: Generator) -> float:
    change, seconds = _direction(ROLL, rng) * _between(4, 20, rng), _between(0.2, 0.8, rng)
    for number in range(rng.integers(1, 5)):
        time = movement.stroke(time, seconds, change * (-1) ** number)
    return time


def _camera(movement: Movement, time: float, rng: Generator) -> float:
    """The head goes up and down in the picture, or from side to side, and hardly seems to turn."""
    seconds, shift = _between(0.1, 0.8, rng), rng.normal(0, _between(0.05, 0.6, rng), 2)
    change = np.array([*(shift * rng.normal(0, 5, 2)), rng.normal(0, 2), *shift])
    for number in range(rng.integers(1, 8)):
        time = movement.stroke(time, seconds, change * (-1) ** number)
    return time


def _direction(axis: int, rng: Generator) -> Array:
    """A degree about one axis. The other angles follow a little, and the head shifts as the neck bends."""
    change = np.append(rng.normal(0, 0.15, 3), rng.normal(0, 0.002, 2))
    change[axis] = 1
    change[[RIGHT, DOWN]] -= change[[YAW, PITCH]] * rng.uniform(0.002, 0.016)
    return change


def _between(low: float, high: float, rng: Generator) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))
