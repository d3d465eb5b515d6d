"""The demo signer's room, body and head. Lengths are pixels."""

from functools import cache
from itertools import pairwise

import cv2
import numpy as np

from signcam.core.values import Array
from signcam.stream.sources.demo_brush import SKIN, SUBPIXEL_BITS, Canvas, fixed, oval, rounded, symmetric

WIDTH, HEIGHT = 960, 540
MIDDLE = WIDTH // 2
JUMPER = np.array([104.0, 78.0, 30.0])
HAIR = np.array([34.0, 40.0, 62.0])
HEAD_SIDE = 200
CIRCLE = oval(0, 0, 1, 1)[::2]
CUFF = np.array([(2, -17), (2, 17), (-2, 20), (-14, 21), (-17, 12), (-17, -12), (-14, -21), (-2, -20)])
# From a sleeve's edge to its middle: pixels inward, and brightness.
SLEEVE_TONES = ((0, 0.85), (4, 0.92), (8, 0.99), (12, 1.05), (16, 1.1))


@cache
def backdrop() -> Array:
    """All that stays still: the room, the trunk and the neck."""
    canvas = Canvas(WIDTH, HEIGHT, (MIDDLE, 0))
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    shade = (((x - 430) / 620) ** 2 + ((y - 170) / 520) ** 2).astype(np.float32)
    canvas.pixels[:] = (236, 230, 218, 255) - shade[..., None] * (36, 46, 62, 0)
    for lean, length, green in ((-0.75, 150, 0), (0.7, 160, 0), (-0.12, 235, 0), (0.3, 205, 1), (-0.42, 195, 1)):
        leaf = rounded((0, 0), (0, 0), (-3, -0.3), (-34, -0.62), (0, -1), (0, -1), (34, -0.62), (3, -0.3)) * (1, length)
        turn = np.array([[np.cos(lean), np.sin(lean)], [-np.sin(lean), np.cos(lean)]])
        canvas.fill(leaf @ turn + (365, 475), np.add((140, 158, 104), 22 * green), blur=1.2)
    canvas.fill(np.array([(318, 462), (412, 462), (401, 545), (329, 545)]), (238, 238, 234), blur=1.2)

    trunk = symmetric((20, 208), (44, 222), (112, 238), (138, 262), (112, 350), (98, 450), (112, 560), (112, 620))
    canvas.fill(trunk + np.array([16, 8]), (150, 136, 116), blur=12, opacity=0.35)
    canvas.fill(trunk, JUMPER * 0.85)
    canvas.fill(oval(-12, 360, 78, 130), JUMPER * 1.15, blur=16, within=trunk)
    canvas.fill(oval(0, 226, 44, 29), JUMPER * 0.7, within=trunk)
    neck = symmetric((27, 150), (25, 205), (30, 214), (38, 224), (20, 247))
    canvas.fill(neck, SKIN * 0.93)
    canvas.fill(oval(2, 186, 36, 28), SKIN * 0.68, blur=5, within=neck)
    return cv2.cvtColor(canvas.to_bytes(), cv2.COLOR_BGRA2BGR)


def draw_sleeve(image: Array, shoulder: Array, elbow: Array, cuff: Array) -> None:
    for inset, light in SLEEVE_TONES:
        rings = [fixed(CIRCLE * (radius - inset) + at) for at, radius in ((shoulder, 29), (elbow, 25), (cuff, 20))]
        for ends in pairwise(rings):
            outline = cv2.convexHull(np.vstack(ends))
            cv2.fillConvexPoly(image, outline, (JUMPER * light).tolist(), cv2.LINE_AA, SUBPIXEL_BITS)


def draw_cuff(image: Array, cuff: Array, along: Array) -> None:
    """A band across the wrist. `along` is the forearm's direction, of length 1."""
    band = CUFF @ np.array([along, (-along[1], along[0])]) + cuff
    cv2.fillConvexPoly(image, fixed(band), (JUMPER * 0.72).tolist(), cv2.LINE_AA, SUBPIXEL_BITS)


def draw_head(image: Array, centre: Array, yaw_deg: float, pitch_deg: float, roll_deg: float, blink: bool) -> None:
    """Turn a flat portrait by sliding each pixel in proportion to how far it stands out."""
    corner = centre.astype(int) - HEAD_SIDE // 2
    x, y = centre - corner
    turn = cv2.getRotationMatrix2D((x, y), roll_deg, 1)
    turn[:, 2] += HEAD_SIDE // 2 - np.array([x, y])
    slide = np.sin(np.radians([yaw_deg, pitch_deg]))
    sources = cv2.transform(_relief(), np.column_stack([turn[:, :2], slide, turn[:, 2]]))
    head = cv2.remap(_portrait(blink), sources, None, cv2.INTER_LINEAR)
    area = image[corner[1] : corner[1] + HEAD_SIDE, corner[0] : corner[0] + HEAD_SIDE]
    clear = cv2.cvtColor(cv2.bitwise_not(head[..., 3]), cv2.COLOR_GRAY2BGR)
    area[:] = cv2.add(cv2.multiply(area, clear, scale=1 / 255), cv2.cvtColor(head, cv2.COLOR_BGRA2BGR))


@cache
def _relief() -> Array:
    """Each pixel's x, y and height."""
    y, x = np.mgrid[:HEAD_SIDE, :HEAD_SIDE]
    across, down = x - HEAD_SIDE / 2, y - HEAD_SIDE / 2
    height = 40 * np.exp(-((across / 48) ** 2) - (down / 80) ** 4) + 9 * np.exp(-(across**2 + (down - 20) ** 2) / 200)
    return np.dstack([x, y, height]).astype(np.float32)


@cache
def _portrait(blink: bool) -> Array:
    canvas = Canvas(HEAD_SIDE, HEAD_SIDE, (HEAD_SIDE / 2, HEAD_SIDE / 2))
    fill = canvas.fill
    fill(symmetric((26, -84), (62, -58), (66, 0), (70, 52), (50, 72), (27, 66), (27, 66), (24, 30)), HAIR * 0.85)
    face = symmetric((34, -68), (51, -34), (51, 10), (43, 47), (15, 73))
    fill(face, SKIN * 0.84)
    fill(oval(-3, 0, 40, 62), SKIN * 1.03, blur=6, within=face)
    for side in (np.array([1, 1]), np.array([-1, 1])):
        fill(oval(29, 24, 11, 8) * side, (120, 132, 226), blur=5, opacity=0.5, within=face)
        fill(oval(20, -5, 14, 8) * side, SKIN * 0.78, blur=3, opacity=0.65)
        fill(rounded((9, -19), (23, -23.5), (37, -15), (37, -15), (23, -19), (9, -14.5)) * side, HAIR, blur=0.5)
        if blink:
            fill(rounded((10, -2), (21, 1), (33, -3), (33, -3), (21, 4), (10, -1)) * side, HAIR * 0.7)
        else:
            eye = rounded((10, 0), (10, 0), (15, -7.5), (27, -7.5), (31, -1), (31, -1), (26, 3), (16, 3)) * side
            fill(eye * (1.03, 1) - (0, 1.7), HAIR * 0.6)
            fill(eye, (236, 238, 244))
            fill(oval(20.5, -2.5, 5.2, 5.2) * side, (38, 62, 98), within=eye)
            fill(oval(20.5, -2.5, 2.6, 2.6) * side, (16, 14, 16))
            fill(oval(20.5, -4, 1.2, 1.2) * side - (1.7, 0), (255, 255, 255))
        fill(oval(7, 13, 2.5, 12) * side, SKIN * 0.8, blur=2.5, opacity=0.6 + 0.25 * side[0])
        fill(oval(5.5, 25, 2.8, 1.5) * side, SKIN * 0.5, blur=0.8)
    fill(oval(0, 27, 10, 2.5), SKIN * 0.72, blur=1.8, opacity=0.7)
    fill(oval(-1, 17, 3, 5), SKIN * 1.13, blur=2)
    fill(symmetric((1, 38.5), (6, 36.5), (20, 36.5), (20, 36.5), (11, 52)), (98, 100, 188), blur=0.6)
    smile = symmetric((6, 40.5), (18, 37.5), (18, 37.5), (9, 46.5))
    fill(smile, (50, 46, 104))
    fill(smile - (0, 1.2), (240, 243, 247), within=smile)
    fill(oval(0, 56, 9, 2), SKIN * 0.8, blur=2, opacity=0.6)
    fringe = rounded(
        *((-57, 22), (-57, 22), (-65, -48), (-28, -83), (28, -83), (65, -48), (57, 22), (57, 22)),
        *((47, -6), (42, -36), (20, -56), (20, -56), (-4, -38), (-42, -30), (-48, -4)),
    )
    fill(fringe + np.array([1, 3]), SKIN * 0.6, blur=2.5, opacity=0.6, within=face)
    fill(fringe, HAIR)
    fill(rounded((-50, -36), (-38, -66), (8, -74), (-20, -58)), HAIR * 1.9, blur=4, opacity=0.8, within=fringe)
    return canvas.to_bytes()
