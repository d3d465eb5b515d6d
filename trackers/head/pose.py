"""Reads yaw and pitch as a weighted mean of the manifold's poses, where the face mesh cannot."""

import math

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.detector import Detection
from signcam.trackers.head.anchor import Anchor
from signcam.trackers.head.descriptors import pose_features
from signcam.trackers.head.model import Perceptron

NEIGHBOUR_LOG_WEIGHT = 3.0  # a pose beyond the neighbourhood needs twenty times the evidence


class PoseReader:
    def __init__(self, network: Perceptron, anchor: Anchor) -> None:
        self._network, self._anchor = network, anchor

    def move_neighbourhood(self, angles: Array, guessed: bool) -> None:
        self._anchor.move_to(self._anchor.manifold.nearest_pose(angles[:2]), guessed)

    def read(self, image: Array, head: Box, roll_degrees: float, face: Detection | None) -> Array:
        weights = self._network(pose_features(image, head, face, math.radians(roll_degrees)))
        weights[self._anchor.near] += NEIGHBOUR_LOG_WEIGHT
        return self._anchor.manifold.blend(np.arange(len(weights)), weights)
