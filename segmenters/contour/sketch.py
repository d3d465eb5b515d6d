"""A hand's outline from its landmarks alone."""

import cv2
import numpy as np

from signcam.core.values import Hand
from signcam.segmenters.contour.framing import wrist_first
from signcam.segmenters.contour.silhouette import draw_bones
from signcam.segmenters.curvature import curvature, mirrored, resample
from signcam.segmenters.values import CONTOUR_POINTS, Contour
from signcam.trackers.hands.landmarks import palm_length

PALM_PIXELS = 29.0
FINGER_RADIUS_PIXELS = 4  # at this share of the palm, the curvature is most like that of a picture's contour
MOST_PIXELS = 128
MARGIN_PIXELS = 16
FINGER = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * FINGER_RADIUS_PIXELS + 1,) * 2)


def contour_of(hand: Hand) -> Contour:
    """For when there is no picture: a palm, and fingers of a usual thickness. A left hand is drawn mirrored."""
    points = hand.landmarks[:, :2] * (1.0 if hand.right else -1.0, 1.0)
    low = points.min(axis=0)
    width, height = (points.max(axis=0) - low).tolist()
    scale = min(PALM_PIXELS / palm_length(hand.landmarks), MOST_PIXELS / max(width, height, 1))
    joints = (points - low) * scale + MARGIN_PIXELS
    canvas = np.zeros((int(height * scale) + 2 * MARGIN_PIXELS, int(width * scale) + 2 * MARGIN_PIXELS), np.uint8)
    draw_bones(canvas, joints, 255)
    inside = cv2.blur(cv2.dilate(canvas, FINGER), (3, 3)) > 127
    borders, _ = cv2.findContours(inside.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outline = wrist_first(resample(max(borders, key=len)[::-1, 0], CONTOUR_POINTS), joints)
    outline = (outline - MARGIN_PIXELS) / scale + low
    if not hand.right:
        outline = mirrored(outline.T).T * (-1.0, 1.0)
    return Contour(outline, curvature(outline))
