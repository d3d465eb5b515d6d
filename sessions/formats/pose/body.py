"""The few points of a body that stand for a head, in both directions."""

import math

import numpy as np

from signcam.core.values import Array, Box, Head

BODY, FACE, LEFT_HAND, RIGHT_HAND = "POSE_LANDMARKS", "FACE_LANDMARKS", "LEFT_HAND_LANDMARKS", "RIGHT_HAND_LANDMARKS"
ASPECT = 1.2 / 0.95
# From the middle of the head box, in its widths: to the picture's right, down, and towards the camera.
NOSE_DOWN, NOSE_OUT, EAR_DOWN, EAR_ACROSS = 0.1, 0.6, 0.0, 0.5
ON_HEAD = {
    "NOSE": (0, NOSE_DOWN, NOSE_OUT),
    "LEFT_EYE": (0.22, -0.1, 0.4),
    "RIGHT_EYE": (-0.22, -0.1, 0.4),
    "LEFT_EAR": (EAR_ACROSS, EAR_DOWN, 0),
    "RIGHT_EAR": (-EAR_ACROSS, EAR_DOWN, 0),
    "MOUTH_LEFT": (0.15, 0.33, 0.42),
    "MOUTH_RIGHT": (-0.15, 0.33, 0.42),
}
FACE_POINTS = {"1": "NOSE", "61": "MOUTH_RIGHT", "291": "MOUTH_LEFT"}  # the mesh points that signcam writes
SHOULDERS = {"LEFT_SHOULDER": (1.15, 1.25, 0), "RIGHT_SHOULDER": (-1.15, 1.25, 0)}


def body_points(head: Head) -> Array:
    """Where the points `ON_HEAD`, then the `SHOULDERS`, usually are for this head. Depth is away from the camera."""
    yaw, pitch, roll = (math.radians(angle) for angle in (head.yaw, head.pitch, head.roll))
    across, down, out = np.array(list(ON_HEAD.values())).T
    down, out = down * math.cos(pitch) - out * math.sin(pitch), out * math.cos(pitch) + down * math.sin(pitch)
    across, out = across * math.cos(yaw) - out * math.sin(yaw), out * math.cos(yaw) + across * math.sin(yaw)
    flat = (across + 1j * down) * complex(math.cos(roll), math.sin(roll))
    points = np.vstack([np.column_stack([flat.real, flat.imag, -out]), list(SHOULDERS.values())])
    return points * head.box.width + (*head.box.centre, 0)


def head_from_body(nose: complex, left_ear: complex, right_ear: complex) -> Head | None:
    """The reverse, from three places in the picture."""
    if not (between := left_ear - right_ear):
        return None
    middle, turn = (left_ear + right_ear) / 2, between / abs(between)
    turn = turn if turn.real >= 0 else -turn  # a mirrored picture, or the back of a head
    offset, facing = (nose - middle) / turn, abs(between) / (2 * EAR_ACROSS)
    width = math.hypot(facing, offset.real / NOSE_OUT)
    level = math.asin(max(min(offset.imag / width / math.hypot(NOSE_DOWN, NOSE_OUT), 1), -1))
    angles = math.atan2(-offset.real / NOSE_OUT, facing), math.atan2(NOSE_DOWN, NOSE_OUT) - level
    box = Box.around((middle.real, middle.imag), width, ASPECT * width)
    return Head(
        box, math.degrees(angles[0]), math.degrees(angles[1]), 1.0, math.degrees(math.atan2(turn.imag, turn.real))
    )
