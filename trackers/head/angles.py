"""Yaw, pitch and roll as rotations, and the head that a face mesh stands for.

The picture's axes are right, down and away from the camera. A head is pitched about its own ears, then yawed, then
rolled about the camera's axis. So a nod is a change of pitch even in profile, and a tilted camera changes only roll.
"""

import math

import numpy as np

from signcam.core.values import Array, Box, Head
from signcam.trackers.head.geometry import HEAD_ASPECT

_RIGHT_SIDE, _LEFT_SIDE = [33, 234], [263, 454]  # eye corner and cheek
_FOREHEAD, _CHIN = 10, 152
WIDTH_IN_SPREADS = 2.73


def rotation_of(angles: Array) -> Array:
    """The matrix whose columns are the head's own axes, from yaw, pitch and roll in degrees."""
    (cy, cp, cr), (sy, sp, sr) = np.cos(np.radians(angles)).tolist(), np.sin(np.radians(angles)).tolist()
    turned = np.array([[cy, -sy * sp, sy * cp], [0, cp, sp], [-sy, -cy * sp, cy * cp]])
    return np.array([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]]) @ turned


def angles_of(rotation: Array) -> Array:
    (right, _, _), (down, _, _), (away, down_away, back_away) = rotation.tolist()
    yaw = math.atan2(-away, math.hypot(right, down))
    return np.degrees([yaw, math.atan2(-down_away, back_away), math.atan2(down, right)])


def mesh_angles(points: Array) -> Array:
    across = (points[_LEFT_SIDE] - points[_RIGHT_SIDE]).sum(axis=0)
    x, y, z = (across / (math.sqrt(across @ across) + 1e-9)).tolist()
    roll, yaw = math.atan2(y, x), math.atan2(-z, math.hypot(x, y))
    x, y, z = (points[_CHIN] - points[_FOREHEAD]).tolist()
    x, y = x * math.cos(roll) + y * math.sin(roll), y * math.cos(roll) - x * math.sin(roll)
    return np.degrees([yaw, math.atan2(-x * math.sin(yaw) - z * math.cos(yaw), y), roll])


def head_from_mesh(points: Array) -> Head:
    """The angles and the usual box, from MediaPipe's 468 or 478 face points as rows of x, y and depth in pixels."""
    points = np.asarray(points, float)[:468]
    angles = mesh_angles(points)
    yaw, pitch, roll = angles.tolist()
    return Head(mesh_box(points, angles), yaw, pitch, 1.0, roll)


def mesh_box(points: Array, angles: Array) -> Box:
    """The usual head box. The mesh covers only the face, which lies to one side of a turned head."""
    middle = points.mean(axis=0)
    spread = math.sqrt(((points - middle) ** 2).sum() / len(points))
    sideways, roll = 1.1 * math.sin(math.radians(angles[0])), math.radians(angles[2])
    shift = sideways * math.cos(roll) + 0.2 * math.sin(roll), sideways * math.sin(roll) - 0.2 * math.cos(roll)
    width = WIDTH_IN_SPREADS * spread
    return Box.around((middle[0] + spread * shift[0], middle[1] + spread * shift[1]), width, width / HEAD_ASPECT)
