"""What can be measured on a single frame. Each measure is a named run of columns in one array of poses."""

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.frames import palm_size
from signcam.segmenters.values import CONTOUR_POINTS

TIPS = (4, 8, 12, 16, 20)
# Distances between these landmarks describe a handshape however the hand is turned.
SPANS = np.array(
    [(0, tip) for tip in TIPS]  # how far each finger reaches
    + [(tip - 3, tip) for tip in TIPS]  # how curled it is
    + [(0, tip - 2) for tip in TIPS[1:]]  # how bent at the knuckle
    + [(4, point) for point in (8, 12, 16, 20, 6, 10, 14, 17)]  # where the thumb is
    + [(8, 12), (12, 16), (16, 20)]  # how spread the fingers are
).T
OUTLINE = (*TIPS, 5, 17)
# Below this height, in head widths under the head's centre, a hand is at rest, whether or not the camera sees it.
REST_HEADS = 3.2

SHAPE = slice(0, 25)
LAYOUT = slice(25, 46)  # fingertips and outer knuckles from the wrist, in palms
TURN = slice(46, 52)  # which way the hand points, and which way the palm faces
PLACE = slice(52, 56)  # wrist and middle knuckle, in head widths
SIZE = slice(56, 57)
OTHER = slice(57, 62)  # the other hand: in view, how raised, how near, how level, how alike in shape
OTHER_PLACE = slice(62, 64)
OTHER_SHAPE = slice(64, 69)
CURVATURE = slice(69, 69 + CONTOUR_POINTS)
POINTS = slice(169, 211)  # the landmarks' x, then their y
LETTERS = 211  # the reader's log-odds of fingerspelling, which it fills in once it has seen the tick
HEAD_POSE = slice(212, 217)
HAS_HEAD, HAS_HAND = 217, 218
COLUMNS = 219


def to_poses(frames: Array) -> Array:
    hands = frames["hands"]
    size = palm_size(hands)
    joints = (hands - hands[:, :, :1]) / size[..., None, None]
    shapes = lengths(joints[:, :, SPANS[0]] - joints[:, :, SPANS[1]])
    hand = joints[:, 0]
    index, little = hand[:, 5], hand[:, 17]
    normal = index[:, (1, 2, 0)] * little[:, (2, 0, 1)] - index[:, (2, 0, 1)] * little[:, (1, 2, 0)]
    knuckles = hands[:, :, 9, :2]
    apart = knuckles[:, 1] - knuckles[:, 0]
    raised = np.maximum(REST_HEADS - knuckles[:, 1, 1], 0)

    poses = np.empty((len(frames), COLUMNS), np.float32)
    poses[:, SHAPE] = shapes[:, 0]
    poses[:, LAYOUT] = hand[:, OUTLINE].reshape(-1, 21)
    poses[:, TURN] = np.concatenate([hand[:, 9], normal / (lengths(normal)[:, None] + 1e-6)], 1)
    poses[:, PLACE] = hands[:, 0, ::9, :2][:, :2].reshape(-1, 4)
    poses[:, SIZE] = size[:, :1]
    other = poses[:, OTHER]
    other[:, 0] = np.minimum(raised * 2, 1)
    other[:, 1] = raised
    other[:, 2] = np.exp(-lengths(apart))
    other[:, 3] = np.exp(-2 * np.abs(apart[:, 1]))
    other[:, 4] = np.exp(-lengths(shapes[:, 1] - shapes[:, 0])) * other[:, 0]
    other *= frames["other"][:, None]
    poses[:, OTHER_PLACE] = knuckles[:, 1]
    poses[:, OTHER_SHAPE] = shapes[:, 1, :5]
    poses[:, CURVATURE] = frames["curvature"]
    poses[:, POINTS], poses[:, LETTERS] = hands[:, 0, :, :2].swapaxes(1, 2).reshape(-1, 42), 0
    poses[:, HEAD_POSE] = frames["head_pose"]
    poses[:, HAS_HEAD], poses[:, HAS_HAND] = frames["head"], frames["side"] != 0
    poses[frames["side"] == 0, PLACE] = (0, REST_HEADS, 0, REST_HEADS)
    return poses


def lengths(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))
