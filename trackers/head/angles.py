"""Yaw, pitch and roll as rotations, and the head that a face mesh stands for.

The picture's axes are right, down and away from the camera. A head is pitched about its own ears, then yawed, then
rolled about the camera's axis. So a nod is a change of pitch even in profile, and a tilted camera changes only roll.
"""

import math

import cv2
import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Box, Head
from signcam.trackers.head.geometry import HEAD_ASPECT
from signcam.trackers.head.mesh import LEFT_EYE, POINTS, RIGHT_EYE
from signcam.trackers.head.model import shipped_model

RIGHT_CHEEK, LEFT_CHEEK, FOREHEAD, CHIN, UPPER_LIP, LOWER_LIP = 234, 454, 10, 152, 13, 14
JAW_DEGREES = 12  # the chin swings back as the mouth opens: this much false pitch for a gap as wide as the eyes
WIDTH_IN_SPREADS, SIDEWAYS = 2.73, 1.1
FLAT = 0.1  # a mesh with less depth than this, in spreads, came without any
# Rows that turn the points into four lines: ear to ear, forehead to chin, across the eyes, and between the lips.
_LINES = np.zeros((4, POINTS))
_LINES[[0, 0, 1, 2, 3], [LEFT_EYE, LEFT_CHEEK, CHIN, LEFT_EYE, LOWER_LIP]] = 1
_LINES[[0, 0, 1, 2, 3], [RIGHT_EYE, RIGHT_CHEEK, FOREHEAD, RIGHT_EYE, UPPER_LIP]] = -1


def head_from_mesh(points: Array) -> Head:
    """The angles and the usual box, from MediaPipe's 468 or 478 face points as rows of x, y and depth in pixels.

    If the depth is all zero, or far too small to be in pixels, it is guessed from x and y.
    """
    points = np.array(points, float)
    if points.ndim != 2 or points.shape[0] < POINTS or points.shape[1] != 3 or not np.isfinite(points).all():
        raise SigncamError("A face mesh must be 468 or 478 rows of three numbers.")
    points = points[:POINTS]
    features, spread = flat_features(points)
    if points[:, 2].std() < FLAT * spread:
        points[:, 2] = shipped_model().depth(features) * spread
    angles = mesh_angles(points)
    yaw, pitch, roll = angles.tolist()
    return Head(mesh_box(points, angles), yaw, pitch, 1.0, roll)


def flat_features(points: Array) -> tuple[Array, float]:
    """Some of the points' x and y, upright and in units of their spread; and that spread."""
    flat = points[:, 0] + 1j * points[:, 1]
    some = flat[::6] - flat[::6].mean()
    spread = float(some.std()) + 1e-9
    return (some * np.exp(-1j * np.angle(_LINES[0] @ flat)) / spread).view(float), spread


def mesh_angles(points: Array) -> Array:
    across, (x, y, z), eyes, lips = (_LINES @ points).tolist()
    roll, yaw = math.atan2(across[1], across[0]), math.atan2(-across[2], math.hypot(*across[:2]))
    x, y = x * math.cos(roll) + y * math.sin(roll), y * math.cos(roll) - x * math.sin(roll)
    pitch = math.degrees(math.atan2(-x * math.sin(yaw) - z * math.cos(yaw), y))
    gape = min(math.hypot(*lips) / (math.hypot(*eyes) + 1e-9), 0.6)
    return np.array([math.degrees(yaw), pitch + JAW_DEGREES * gape, math.degrees(roll)])


def mesh_box(points: Array, angles: Array) -> Box:
    """The usual head box. The mesh covers only the face, which lies to one side of a turned head."""
    middle = points.mean(axis=0)
    spread = math.sqrt(((points - middle) ** 2).sum() / len(points))
    sideways, roll = SIDEWAYS * math.sin(math.radians(angles[0])), math.radians(angles[2])
    shift = sideways * math.cos(roll) + 0.2 * math.sin(roll), sideways * math.sin(roll) - 0.2 * math.cos(roll)
    width = WIDTH_IN_SPREADS * spread
    return Box.around((middle[0] + spread * shift[0], middle[1] + spread * shift[1]), width, width / HEAD_ASPECT)


def turned(angles: Array, spin_rad: Array) -> Array:
    """The angles after a further turn, given as a rotation vector in the picture's axes."""
    yaw, pitch, roll = map(math.radians, angles.tolist())
    cy, sy, cp, sp, cr, sr = (function(angle) for angle in (yaw, pitch, roll) for function in (math.cos, math.sin))
    rolled = np.array([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]])
    rotation = (
        cv2.Rodrigues(spin_rad)[0] @ rolled @ np.array([[cy, -sy * sp, sy * cp], [0, cp, sp], [-sy, -cy * sp, cy * cp]])
    )
    (right, _, _), (down, _, _), (away, chin_away, back_away) = rotation.tolist()
    return np.degrees(
        [math.atan2(-away, math.hypot(right, down)), math.atan2(-chin_away, back_away), math.atan2(down, right)]
    )
