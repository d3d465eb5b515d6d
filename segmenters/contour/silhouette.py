"""Tells hand from background in a small crop, from the landmarks and from this frame's own colours.

No skin colour is assumed: it is sampled along the bones. Where the background has the same colour, as the face or
the other hand does, colour has no say and the shape drawn from the landmarks stands.
"""

import cv2
import numpy as np

from signcam.core.values import Array

JOINTS = np.eye(21)
# The landmarks, then the two corners of the palm's heel, which have none: beside the wrist, in widths of the knuckles.
POINTS = np.vstack([JOINTS, JOINTS[0] + np.array([[-0.25], [0.3]]) * (JOINTS[17] - JOINTS[5])])
PALM = np.array([0, 1, 5, 9, 13, 17, 21, 22])
WEB = np.array([1, 2, 5])
COLOUR_BINS = 8
COLOUR_REACH = 1.1  # how far colour can move the outline, in finger radii


def insideness(crop: Array, joints: Array, radius: float) -> Array:
    """Positive on the hand and negative off it, in finger radii. `radius` is a finger's, in the crop's pixels."""
    distance = _distance_to_bones(joints, len(crop)) / radius
    bones, around = distance < 0.5, (distance > 2) & (distance < 4)
    if np.count_nonzero(bones) <= 3:  # too few pixels to learn a colour from
        return 1 - distance
    skin = _skin(crop, bones, around)
    reach = (2 * round(2.5 * radius) + 1,) * 2
    ring = around.astype(np.float32)
    alike = cv2.blur(np.maximum(skin, 0) * ring, reach) / (cv2.blur(ring, reach) + 0.01)
    trust = np.maximum(1 - 2 * alike, 0)
    return cv2.GaussianBlur(1 - distance + COLOUR_REACH * np.minimum(skin, skin * trust), (5, 5), 0.35 * radius)


def draw_bones(canvas: Array, joints: Array, level: int) -> None:
    """The palm, and a thin line along each finger."""
    fixed = (POINTS @ joints * 16 + 0.5).astype(np.int32)
    cv2.fillConvexPoly(canvas, cv2.convexHull(fixed[PALM]), level, shift=4)
    cv2.fillConvexPoly(canvas, fixed[WEB], level, shift=4)
    cv2.polylines(canvas, list(fixed[1:21].reshape(5, 4, 2)), False, level, shift=4)


def _distance_to_bones(joints: Array, size: int) -> Array:
    """Drawn at twice the size, so that the outline does not move in whole pixels."""
    canvas = np.full((2 * size, 2 * size), 255, np.uint8)
    draw_bones(canvas, joints * 2 + 0.5, 0)
    distance = cv2.distanceTransform(canvas, cv2.DIST_L2, 3)
    return cv2.resize(distance, (size, size), interpolation=cv2.INTER_AREA) / 2


def _skin(crop: Array, bones: Array, around: Array) -> Array:
    """From -1 to 1: how much commoner each pixel's colour is on the bones than around the hand."""
    sample = crop.reshape(-1, 3).compress(bones.ravel(), axis=0)
    mean, axes, spreads = cv2.PCACompute2(sample.astype(np.float32), np.empty(0))
    # Bins are measured in the skin's own spread, so dark skin and dim light get as many as any other.
    whiten = axes / np.sqrt(spreads + (1 + 0.002 * spreads[0]))
    levels = cv2.transform(crop, np.hstack([whiten, (COLOUR_BINS - 1) / 2 - whiten @ mean.T]))
    levels = np.minimum(levels, COLOUR_BINS - 1).astype(np.uint16)
    bins = cv2.transform(levels, np.array([[COLOUR_BINS**2, COLOUR_BINS, 1.0]])).astype(np.intp)
    on, off = (
        np.bincount(bins[part], minlength=COLOUR_BINS**3) / (np.count_nonzero(part) or 1) for part in (bones, around)
    )
    return ((on - off) / (on + off + 1e-3)).astype(np.float32).take(bins)
