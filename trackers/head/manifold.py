"""The pose manifold: what a head looks like in each pose, and which poses lie next to each other."""

from dataclasses import dataclass

import numpy as np

from signcam.core.values import Array


@dataclass(frozen=True, eq=False)
class Manifold:
    """Row for row: a pose's yaw and pitch in degrees, its neighbours, and its mean filter responses."""

    poses: Array
    adjacency: Array
    points: Array

    def neighbourhood(self, index: int | None, radius: int) -> Array:
        """The points at most `radius` steps from this one. With no point yet, every point."""
        if index is None:
            return np.arange(len(self.poses))
        reached = np.arange(len(self.poses)) == index
        for _ in range(min(radius, len(self.poses))):
            reached = reached | self.adjacency[reached].any(axis=0)
        return np.flatnonzero(reached)

    def nearest_pose(self, pose: Array) -> int:
        return int(((self.poses - pose) ** 2).sum(axis=1).argmin())

    def blend(self, indices: Array, log_weights: Array) -> Array:
        """A yaw and pitch between the points."""
        weights = np.exp(log_weights - log_weights.max())
        return weights @ self.poses[indices] / weights.sum()


def grid_adjacency(poses: Array) -> Array:
    """Poses one step apart in yaw or in pitch. Straight up and straight down touch their whole next row."""
    columns, rows = (np.unique(angles, return_inverse=True)[1] for angles in poses.T)
    across, down = np.abs(columns - columns[:, None]), np.abs(rows - rows[:, None])
    pole = np.bincount(rows)[rows] == 1
    return (across + down == 1) | ((down == 1) & (pole | pole[:, None]))


def squared_distances(windows: Array, points: Array) -> Array:
    """From every row of `windows` to every row of `points`: the linear search, as one matrix product."""
    return np.vecdot(windows, windows)[:, None] - 2 * (windows @ points.T) + np.vecdot(points, points)
