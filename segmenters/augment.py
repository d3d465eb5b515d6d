"""More footage from the same labels: other bodies, cameras and speeds, and spelling moved into other sentences."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from signcam.segmenters.curvature import mirrored
from signcam.segmenters.frames import palm_size
from signcam.trackers.values import Array

BLEND_S = 0.15


class Take(NamedTuple):
    """`FRAME` records, and for each 1 (fingerspelling), -1 (not) or 0 (not to be learned from)."""

    frames: Array
    targets: Array

    def part(self, which: slice | Array) -> "Take":
        return Take(self.frames[which].copy(), self.targets[which].copy())


def vary(take: Take, rng: Generator) -> Take:
    """The same signing by another body, before another camera, at another pace."""
    rate = rng.choice([15, 20, 60], p=[0.2, 0.1, 0.7])
    frames, targets = take.part(np.unique(np.floor(take.frames["time"] * rate + 0.01), return_index=True)[1])
    frames["time"] *= np.exp(rng.normal(0.05, 0.22))
    hands = frames["hands"]
    wrists = hands[:, :, :1]
    joints = (hands - wrists) @ turned(rng.normal(0, (0.2, 0.3, 0.2))).T
    fingers = joints[:, :, 1:].reshape(-1, 2, 5, 4, 3)
    fingers = fingers[..., :1, :] + (fingers - fingers[..., :1, :]) * rng.normal(1, 0.05, (5, 1, 1))
    joints[:, :, 1:] = fingers.reshape(-1, 2, 20, 3)
    joints *= np.exp(rng.normal(0, (0.06, 0.06, 0.15)))
    joints += rng.standard_normal(joints.shape, np.float32) * (
        palm_size(hands)[..., None, None] * rng.uniform(0, 0.025)
    )
    nearer = np.exp(rng.normal(0.05, 0.18))
    shift = rng.normal(0, (0.3, 0.3, 0))
    frames["hands"] = joints * nearer + wrists * np.exp(rng.normal(0, 0.15)) + shift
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
    near = np.abs(host.frames["time"] - host.frames["time"][cut]) < 1.0
    earlier = np.arange(len(near)) <= cut
    word = word.part(slice(None))
    word.frames["side"] = host.frames["side"][cut]
    if rng.random() < 0.5:  # the other hand stays where the last sign left it
        word.frames["hands"][:, 1], word.frames["other"] = host.frames["hands"][cut, 1], host.frames["other"][cut]
    return join([host.part(near & earlier), word, host.part(near & ~earlier)], rng)


def join(takes: list[Take], rng: Generator) -> Take:
    """One after another. The pauses between them are filled when frames become ticks."""
    parts, time = [take.part(slice(None)) for take in takes if len(take.frames)], 0.0
    for frames, _ in parts:
        frames["time"] += time - frames["time"][0]
        time = frames["time"][-1] + BLEND_S * rng.uniform(0.7, 1.7)
    return Take(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def turned(radians: Array) -> Array:
    """The rotation matrix for a turn about this axis, by its length."""
    return cv2.Rodrigues(np.asarray(radians, float))[0].astype(np.float32)
