"""A right hand as joint angles, in which one shape passes into another as real fingers do.

A posture has six rows: the thumb, the four fingers and the palm. In the palm's own axes x runs towards the thumb, y
along the fingers and z out of the palm, and lengths are in palms. Each digit's row starts with its base. A finger goes
on with each bone's bend, splay and length, the thumb with its three bones as vectors. The palm's row holds its turn
from facing the camera upright, as a quaternion. A weighted mean of postures is a posture.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from signcam.core.values import Array
from signcam.segmenters.frames import palm_size

THUMB, INDEX, MIDDLE, RING, LITTLE, PALM = range(6)
FINGERS, DIGITS = slice(INDEX, PALM), slice(THUMB, PALM)
BASE, BEND, SPLAY, LENGTH, BONES, TURN = (slice(*ends) for ends in ((0, 3), (3, 6), (6, 9), (9, 12), (3, 12), (0, 4)))
# The picture's y runs down, and its z away from the camera.
UPRIGHT = np.array([1, -1, -1], np.float32)
# Of a turn's two quaternions the one nearer to this is kept, so that a hand turns the way that a forearm can.
_HALFWAY = Rotation.from_euler("xyz", (25, 65, -30), degrees=True).as_quat()


def to_postures(landmarks: Array) -> Array:
    """From hands × 21 × 3."""
    points = (landmarks - landmarks[:, :1]) / palm_size(landmarks)[:, None, None] * UPRIGHT
    along = _unit(points[:, 5::4].mean(1))
    out = _unit(np.cross(points[:, 5] - points[:, 17], along))
    axes = np.stack([np.cross(along, out), along, out], -1)
    digits = (points[:, 1:] @ axes).reshape(-1, 5, 4, 3)
    bones = np.diff(digits, axis=2)
    x, y, z = np.moveaxis(bones[:, FINGERS], -1, 0)

    postures = np.zeros((len(points), 6, 12), np.float32)
    postures[:, DIGITS, BASE] = digits[:, :, 0]
    postures[:, THUMB, BONES] = bones[:, THUMB].reshape(-1, 9)
    joints = np.diff(np.arctan2(z, y), axis=-1, prepend=0)
    postures[:, FINGERS, BEND] = (joints + 2) % (2 * np.pi) - 2  # a joint bends far more than it bends back
    postures[:, FINGERS, SPLAY] = np.arctan2(x, np.hypot(y, z))
    postures[:, FINGERS, LENGTH] = np.sqrt(x * x + y * y + z * z)
    set_turn(postures, Rotation.from_matrix(axes))
    return postures


def to_landmarks(postures: Array) -> Array:
    """Hands × 21 × 3, with the wrist at the origin."""
    fingers = postures[:, FINGERS]
    bend, splay, length = fingers[..., BEND].cumsum(-1), fingers[..., SPLAY], fingers[..., LENGTH]
    digits = np.empty((len(postures), 5, 4, 3), np.float32)
    digits[:, :, 0] = postures[:, DIGITS, BASE]
    digits[:, THUMB, 1:] = postures[:, THUMB, BONES].reshape(-1, 3, 3)
    reach = length * np.cos(splay)
    digits[:, FINGERS, 1:] = np.stack([length * np.sin(splay), reach * np.cos(bend), reach * np.sin(bend)], -1)
    for joint in range(1, 4):
        digits[:, :, joint] += digits[:, :, joint - 1]
    points = np.zeros((len(postures), 21, 3), np.float32)
    points[:, 1:] = digits.reshape(-1, 20, 3) @ turn_of(postures).inv().as_matrix().astype(np.float32)
    return points * UPRIGHT


def turn_of(postures: Array) -> Rotation:
    return Rotation.from_quat(postures[..., PALM, TURN])


def set_turn(postures: Array, turn: Rotation) -> None:
    quaternions = turn.as_quat()
    postures[..., PALM, TURN] = quaternions * np.where(quaternions @ _HALFWAY < 0, -1, 1)[..., None]


def turn_by(postures: Array, degrees: ArrayLike) -> None:
    set_turn(postures, turning(degrees) * turn_of(postures))


def turning(degrees: ArrayLike) -> Rotation:
    """The wrist bent forward, the forearm twisted towards the signer's other side, then leant that way."""
    return Rotation.from_euler("xyz", np.multiply(degrees, (1, 1, -1)), degrees=True)


def _unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
