"""Reads yaw and pitch as a weighted mean of the manifold's poses, and moves the neighbourhood along with them."""

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.detector import Detection
from signcam.trackers.head.anchor import Anchor
from signcam.trackers.head.descriptors import pose_features
from signcam.trackers.head.geometry import head_around
from signcam.trackers.head.model import Perceptron

NEIGHBOUR_LOG_WEIGHT = 3.0  # a pose beyond the neighbourhood needs twenty times the evidence


class PoseReader:
    """The detector's eyes, nose and ears give the better reading, but come too seldom to catch a shake of the head.

    So the edges are read between detections, and corrected by what they got wrong at the last one.
    """

    def __init__(self, network: Perceptron, anchor: Anchor) -> None:
        self._network, self._anchor = network, anchor
        self._correction = np.zeros(2)

    def read(self, image: Array, head: Box, face: Detection | None, looked: bool) -> Array:
        """`looked` says that the detector ran on this picture, whether or not it gave a `face`."""
        pose = self._read(image, head, None)
        if looked:
            self._correction = self._read(image, head_around(face.box), face) - pose if face else self._correction / 2
        pose = (pose + self._correction).clip(-90, 90)
        self._anchor.move_to(self._anchor.manifold.nearest_pose(pose))
        return pose

    def _read(self, image: Array, head: Box, face: Detection | None) -> Array:
        weights = self._network(pose_features(image, head, face))
        weights[self._anchor.near] += NEIGHBOUR_LOG_WEIGHT
        return self._anchor.manifold.blend(np.arange(len(weights)), weights)
