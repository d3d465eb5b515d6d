"""A steady clock of 30 ticks a second, so that what follows never depends on the camera's rate."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.frames import Need
from signcam.segmenters.views.poses import HAS_HAND, HAS_HEAD, OTHER, to_poses

TICKS_PER_S = 30
# Frames further apart than this have a gap between them, as if the hand had left.
LONGEST_STEP_S = 0.3
# A frame this little before a tick fills it: timestamps are rounded.
EARLY_TICKS = 0.03


def advance(seconds: Array | float) -> Array:
    """How many ticks pass between two frames. A long pause is cut short, and even equal times move the clock."""
    return np.minimum(np.maximum(seconds, 0.001), 2 * LONGEST_STEP_S) * TICKS_PER_S


def ticks_until(clock: float) -> int:
    """How many ticks can be filled once a frame has come at `clock`."""
    return math.floor(clock + EARLY_TICKS) + 1


def nearest_tick(clock: Array | float) -> Array:
    return np.floor(clock + 0.49).astype(int)


def nearest_frame(clock: Array, ticks: Array) -> Array:
    return ((clock[1:] + clock[:-1]) / 2).searchsorted(ticks)


@dataclass(frozen=True, eq=False)
class Ticks:
    """A pose for each tick, and its side: 1 or -1 for the dominant hand, 0 in a gap."""

    poses: Array
    sides: Array

    def __len__(self) -> int:
        return len(self.sides)

    def needing(self, need: Need) -> "Ticks":
        """The same ticks, with a gap wherever what is needed is out of view."""
        if need == "hand":
            return self
        shown = self.poses[:, [HAS_HEAD] if need == "head" else [HAS_HEAD, HAS_HAND]].max(axis=1)
        return Ticks(self.poses, (shown > 0.5).astype(np.int8))

    @cached_property
    def runs(self) -> tuple[Array, Array]:
        """For each tick, the first and last tick of its run: the stretch with the same hand in view throughout."""
        run = np.concatenate([[0], np.cumsum(self.sides[1:] != self.sides[:-1])])[: len(self)]
        return run.searchsorted(run), run.searchsorted(run, "right") - 1

    def around(self, at: Array, offsets: Array) -> Array:
        """The ticks at these offsets from each of `at`, stopping at the ends of its run."""
        first, last = self.runs
        return np.minimum(np.maximum(at[:, None] + offsets, first[at, None]), last[at, None])


def resample(clock: Array, poses: Array, sides: Array, at: Array) -> Ticks:
    """Interpolate between frames. Where the hand comes or goes, the nearer frame stands alone."""
    after = np.minimum(clock.searchsorted(at - EARLY_TICKS), len(clock) - 1)
    before = np.maximum(after - 1, 0)
    step = clock[after] - clock[before]
    share = np.minimum((at - clock[before]) / np.maximum(step, 1e-9), 1)
    nearest = np.where(share > 0.5, after, before)
    close = step <= LONGEST_STEP_S * TICKS_PER_S
    joined = close & (sides[before] == sides[after])
    share = np.where(joined, share, share > 0.5).astype(np.float32)[:, None]
    blended = poses[before] * (1 - share) + poses[after] * share
    # The other hand's place means nothing in a frame that lacks it, so it counts only where both frames have it.
    blended[:, OTHER.start] = np.minimum(poses[before, OTHER.start], poses[after, OTHER.start])
    filled = close | (np.abs(clock[nearest] - at) <= 1)
    blended[:, HAS_HEAD:] *= filled[:, None]
    return Ticks(blended, sides[nearest] * filled)


def to_ticks(frames: Array) -> tuple[Ticks, Array]:
    """The ticks of a whole clip, and each frame's place on their clock."""
    clock = np.concatenate([[0.0], np.cumsum(advance(np.diff(frames["time"])))])[: len(frames)]
    at = np.arange(ticks_until(clock[-1]) if len(clock) else 0)
    return resample(clock, to_poses(frames), frames["side"], at), clock
