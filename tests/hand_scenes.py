"""Hands for the hand trackers' tests: drawn in a picture, or as landmarks that follow a script."""

from collections import Counter

import numpy as np

from signcam.stream.sources.demo_hand import draw_hand, handshape, joints
from signcam.trackers import Box, Hand, Head
from signcam.trackers.network import Network

HEAD = Head(Box(-50, -60, 100, 120), 0, 0, 1)
# A hand's height below that head's centre and its swing, in pixels.
SIGNING, HELPING, HELD, RESTING, UNSEEN = (120, 40), (180, 15), (120, 0), (400, 0), None
OPEN = joints(handshape("5"), 0, 0, 0) * 7


def scripted(script, rate=30):
    """Times and hands from a script of (seconds, right hand, left hand)."""
    poses = [pair for seconds, *pair in script for _ in range(round(seconds * rate))]
    times = [index / rate for index in range(len(poses))]

    def hand(time, right, height, swing):
        landmarks = OPEN - OPEN[9] + (-100 + swing * np.cos(9 * time), height + swing * np.sin(9 * time), 0)
        return Hand(landmarks * (1 if right else -1, 1, 1), right, False, 1)

    return times, [
        tuple(hand(time, right, *pose) for right, pose in zip((True, False), pair, strict=True) if pose)
        for time, pair in zip(times, poses, strict=True)
    ]


def scene(*hands, shape="5", pixels_per_cm=7, roll=0):
    """A plain picture with hands, each (x, y, right), and their true landmarks."""
    image, truths = np.full((540, 960, 3), (90, 70, 50), np.uint8), []
    for x, y, right in hands:
        points = joints(handshape(shape), roll, 0, 0) * (1 if right else -1, 1, 1) * pixels_per_cm + (x, y, 0)
        draw_hand(image, points, np.array([x, y + 4 * pixels_per_cm]), pixels_per_cm)
        truths.append(points[:, :2])
    return image, truths


def gap(hand, points):
    return np.linalg.norm(hand.landmarks[:, :2] - points, axis=1).mean()


def count_calls(monkeypatch):
    """How often each model has run, by its input's size."""
    counts, run = Counter(), Network.__call__
    monkeypatch.setattr(Network, "__call__", lambda self, crop: counts.update([self.size]) or run(self, crop))
    return counts
