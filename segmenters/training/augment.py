"""More footage from the same labels: other bodies, cameras and speeds, and spelling moved into other sentences."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from signcam.core.values import Array
from signcam.segmenters.curvature import mirrored
from signcam.segmenters.frames import palm_size

BLEND_S = 0.15
CONTEXT_S = (-1.5, 1.0)
HEAD_SWAY = (8, 5, 3, 0.08, 0.05)  # slow, and meaning nothing


class Take(NamedTuple):
    """`FRAME` records, and for each 1 (the tier occurs), -1 (it does not) or 0 (not to be learned from)."""

    frames: Array
    targets: Array

    def part(self, which: slice | Array) -> "Take":
        """A copy of those frames."""
        chosen = np.arange(*which.indices(len(self.frames))) if isinstance(which, slice) else which
        return Take(self.frames.take(chosen), self.targets.take(chosen))


def vary(take: Take, rng: Generator) -> Take:
    """The same signing by another body, before another camera, at another pace."""
    rate = rng.choice([15, 20, 60], p=[0.2, 0.1, 0.7])
    frames, targets = take.part(np.unique(np.floor(take.frames["time"] * rate + 0.01), return_index=True)[1])
    frames["time"] *= np.exp(rng.normal(0.05, 0.22))
    hands = frames["hands"].reshape(-1, 21, 3)
    wrists = hands[:, :1] * np.exp(rng.normal(0, 0.15)) + rng.normal(0, (0.3, 0.3, 0))
    nearer, stretch = rng.normal(0.05, 0.18), rng.normal(0, (0.06, 0.06, 0.15))
    camera = turned(rng.normal(0, (0.2, 0.3, 0.2))) * np.exp(nearer + stretch)
    joints = hands.reshape(-1, 63) @ np.kron(_body(rng), camera).astype(np.float32)
    tremor = palm_size(hands)[:, None] * np.float32(0.1 * rng.random() ** 2)
    joints += (rng.random(joints.shape, np.float32) - 0.5) * tremor
    frames["hands"] = (joints.reshape(-1, 21, 3) + wrists.astype(np.float32)).reshape(-1, 2, 21, 3)
    sway = np.sin(np.outer(frames["time"], rng.uniform(0, 3, 5)) + rng.uniform(0, 7, 5))
    frames["head_pose"] *= np.exp(rng.normal(0, 0.25, 5))
    frames["head_pose"] += sway * rng.normal(0, HEAD_SWAY)
    if rng.random() < 0.3:  # the other hand holds the phone, or is out of the picture
        frames["other"] = False
    if rng.random() < 0.05:  # a left hand was taken for a right one
        frames["hands"][..., 0] *= -1
        frames["curvature"] = mirrored(frames["curvature"])
    return Take(frames, targets)


def splice(host: Take, word: Take, rng: Generator) -> Take:
    """The word, put somewhere into the host's signing, with the hands gliding there and back."""
    places = np.flatnonzero((host.targets < 0) & (host.frames["side"] != 0))
    if not len(places):
        return word
    cut = rng.choice(places)
    start, stop = host.frames["time"].searchsorted(host.frames["time"][cut] + np.array(CONTEXT_S))
    word = word.part(slice(None))
    word.frames["side"] = host.frames["side"][cut]
    if rng.random() < 0.5:  # the other hand stays where the last sign left it
        word.frames["hands"][:, 1], word.frames["other"] = host.frames["hands"][cut, 1], host.frames["other"][cut]
    return join([host.part(slice(start, cut + 1)), word, host.part(slice(cut + 1, stop))], rng)


def join(takes: list[Take], rng: Generator) -> Take:
    """One after another. The pauses between them are filled when frames become ticks."""
    parts, time = [take.part(slice(None)) for take in takes if len(take.frames)], 0.0
    for frames, _ in parts:
        frames["time"] += time - frames["time"][0]
        time = frames["time"][-1] + BLEND_S * rng.uniform(0.7, 1.7)
    return Take(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _body(rng: Generator) -> Array:
    """A matrix that takes landmarks to the same hand with its wrist at the origin, and fingers of other lengths."""
    joints = np.arange(1, 21)
    knuckles, lengths = joints - (joints - 1) % 4, np.repeat(rng.normal(1, 0.05, 5), 4)
    matrix = np.zeros((21, 21))
    matrix[joints, joints] = lengths
    matrix[knuckles, joints] += 1 - lengths
    matrix[0, joints] = -1
    return matrix


def turned(radians: Array) -> Array:
    """The rotation matrix for a turn about this axis, by its length."""
    return cv2.Rodrigues(np.asarray(radians, float))[0].astype(np.float32)
