"""A jointed hand in three dimensions, its ASL handshapes, and its picture.

Joints are in MediaPipe's order and in centimetres: x towards the thumb, y along the fingers, z out of the palm.
"""

import cv2
import numpy as np

from signcam.core.values import Array
from signcam.stream.sources.demo_brush import SKIN, SUBPIXEL_BITS, fixed, stroke

KNUCKLES = np.array([[2.7, 9.2, 0], [0.6, 9.6, -0.2], [-1.4, 9.1, 0], [-3.2, 8.2, 0.3]])
BONES = np.array([[4.1, 2.4, 1.8], [4.5, 2.8, 1.9], [4.2, 2.6, 1.8], [3.3, 1.9, 1.7]])
RADII = (1.15, 1.0, 1.02, 0.97, 0.88)
FOLDED_CM = (11.2, 16, 17, 16, 13.5)  # a finger whose tip is nearer the wrist than this is folded
WRIST, THUMB_BASE = (0, 0, 0), (2.2, 2.3, 0.6)

# A finger's bend at the knuckle and at the middle joint, in degrees.
FINGERS = {"|": (3, 3), "o": (78, 100), "e": (15, 112), "c": (22, 48), "r": (42, 62), "~": (14, 18)}
# The thumb's last three joints.
THUMBS = {
    "out": ((5.0, 4.2, 0.9), (7.6, 5.6, 0.9), (9.9, 6.2, 0.7)),
    "loose": ((4.5, 4.6, 1.2), (6.0, 7.2, 1.7), (7.0, 9.3, 1.8)),
    "beside": ((4.1, 4.9, 1.4), (4.7, 8.0, 2.1), (4.8, 10.5, 2.2)),
    "on palm": ((3.3, 4.9, 2.2), (1.3, 6.6, 2.8), (-1.0, 7.0, 2.5)),
    "on fingers": ((3.6, 4.9, 2.6), (2.2, 7.0, 4.6), (-0.2, 7.6, 5.0)),
    "facing": ((3.2, 3.9, 3.4), (3.0, 5.2, 6.2), (2.5, 6.6, 8.1)),
    "touching": ((3.4, 4.6, 3.0), (3.1, 6.8, 5.3), (2.5, 8.8, 6.2)),
}
# Index to little finger, the thumb, and the fan between neighbouring fingers in degrees.
SHAPES = {
    "A": ("oooo", "beside", 0),
    "B": ("||||", "on palm", 0),
    "C": ("cccc", "facing", 0),
    "E": ("eeee", "on palm", 0),
    "F": ("r|||", "touching", 13),
    "I": ("ooo|", "on fingers", 4),
    "L": ("|ooo", "out", 2),
    "O": ("rrrr", "touching", 0),
    "R": ("||oo", "on fingers", -24),
    "V": ("||oo", "on fingers", 20),
    "W": ("|||o", "on fingers", 16),
    "Y": ("ooo|", "out", 20),
    "5": ("||||", "out", 13),
    "flat": ("||||", "loose", 3),
    "relaxed": ("~~~~", "loose", 7),
}
# From a finger's dark edge to its lit middle: its radius in centimetres, and the brightness.
TONES = ((1.0, 0.68), (0.86, 0.87), (0.66, 0.96), (0.42, 1.02))


def handshape(name: str) -> Array:
    """A shape as 21 numbers, which blend into another shape's: bends, spreads, then the thumb's joints."""
    fingers, thumb, fan = SHAPES[name]
    spreads = np.array([0.9, -0.1, -1.1, -2.1]) * fan
    spreads[[finger == "o" for finger in fingers]] = 0
    return np.concatenate([np.ravel([FINGERS[finger] for finger in fingers]), spreads, np.ravel(THUMBS[thumb])])


def joints(shape: Array, roll_deg: float, turn_deg: float, tilt_deg: float) -> Array:
    """A right hand's 21 joints as the camera sees them: x to the right, y down, z towards the camera.

    At zero angles the fingers point up and the palm faces the camera. Turn brings the palm round towards the thumb's
    side, tilt tips the fingers forward, and roll leans the hand clockwise.
    """
    knuckle, middle = np.radians(shape[:8].reshape(4, 2).T)
    bends = np.column_stack([knuckle, knuckle + middle, knuckle + 1.6 * middle])
    spreads = np.radians(shape[8:12, None])
    steps = np.dstack([np.sin(spreads) * np.cos(bends), np.cos(spreads) * np.cos(bends), np.sin(bends)])
    steps = np.concatenate([KNUCKLES[:, None], steps * BONES[..., None]], axis=1)
    points = np.vstack([WRIST, THUMB_BASE, shape[12:].reshape(3, 3), steps.cumsum(axis=1).reshape(-1, 3)])
    for axis in np.radians([[0, turn_deg, 0], [tilt_deg, 0, 0], [0, 0, -roll_deg]]):
        points = points @ cv2.Rodrigues(axis)[0].T
    return points * (1, -1, 1)


def draw_hand(image: Array, points: Array, cuff: Array, pixels_per_cm: float) -> None:
    """Paint the hand as one piece, then the folded fingers that lie over it. `points` are joints in pixels."""
    palm = np.vstack([points[[0, 1, 5, 9, 13, 17]], points[0] * 0.7 + points[17] * 0.3 + (points[17] - points[9]) / 4])
    outline = cv2.convexHull(fixed(palm))
    fingers = points[1:].reshape(5, 4, 3)
    limbs = [(np.vstack([cuff, points[0, :2]]), 2.4), (fingers[0, :2], 1.5), *zip(fingers, RADII, strict=True)]
    for reach, light in TONES:
        for chain, radius in limbs:
            stroke(image, chain, SKIN * light, 2 * (radius - 1 + reach) * pixels_per_cm)
        stroke(
            image,
            np.vstack([outline[:, 0], outline[0]]) / (1 << SUBPIXEL_BITS),
            SKIN * light,
            2.4 * reach * pixels_per_cm,
        )
    cv2.fillConvexPoly(image, outline, (SKIN * light).tolist(), cv2.LINE_8, SUBPIXEL_BITS)

    for index in np.argsort(fingers[:, 2:, 2].mean(axis=1)):
        in_front = fingers[index, 2:, 2].mean() > palm[:, 2].mean() + pixels_per_cm
        if in_front and np.linalg.norm(fingers[index, 3] - points[0]) < FOLDED_CM[index] * pixels_per_cm:
            for reach, light in TONES:
                stroke(image, fingers[index, 1:], SKIN * light, 2 * (RADII[index] - 1 + reach) * pixels_per_cm)
