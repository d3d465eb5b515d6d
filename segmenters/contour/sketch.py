"""A hand's outline from its landmarks alone."""

import cv2
import numpy as np

from signcam.core.values import Hand
from signcam.segmenters.contour.framing import framing, wrist_first
from signcam.segmenters.contour.silhouette import distance_to_bones
from signcam.segmenters.curvature import curvature, resample
from signcam.segmenters.values import CONTOUR_POINTS, Contour
from signcam.trackers.hands.landmarks import palm_length

PIXELS = 48
FINGER_PALMS = 0.13


def contour_of(hand: Hand) -> Contour:
    """For when there is no picture: a palm, and fingers of a usual thickness."""
    points, length = hand.landmarks[:, :2], palm_length(hand.landmarks)
    patch = framing(points, length, mirrored=not hand.right)
    distance = distance_to_bones(patch.to_crop(points, PIXELS) - 0.5, PIXELS)
    inside = distance < max(FINGER_PALMS * length * PIXELS / patch.side, 1.5)
    borders, _ = cv2.findContours(inside.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    outline = resample(max(borders, key=len)[::-1, 0], CONTOUR_POINTS)
    outline = (np.roll(outline, 1, 0) + 2 * outline + np.roll(outline, -1, 0)) / 4
    outline = wrist_first(patch.to_picture(outline + 0.5, PIXELS)[:: -1 if patch.mirrored else 1], points)
    return Contour(outline, curvature(outline))
