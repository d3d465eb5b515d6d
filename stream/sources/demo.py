"""A drawn signer whose head box and fingerspelling are known: footage for tests, and for machines with no camera."""

from functools import cache

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.stream.sources.demo_figure import MIDDLE, backdrop, draw_cuff, draw_head, draw_sleeve
from signcam.stream.sources.demo_hand import draw_hand, handshape, joints

DEMO_SECONDS = 12.0
LETTER_SECONDS = 0.2
WORDS = {1.0: "BICYCLE", 6.6: "AVAILABLE"}
DEMO_SPANS = tuple((start, round(start + len(word) * LETTER_SECONDS, 3)) for start, word in WORDS.items())
PIXELS_PER_CM = 6.8
STEPS_PER_SECOND = 200

# A pose: the wrist's pixels outward from the body's middle and down, the hand's roll, turn and tilt, and its shape.
Pose = tuple[float, float, float, float, float, str]
REST: Pose = (116, 474, 98, 165, 0, "relaxed")
SIGNS: dict[float, Pose] = {
    # BIG
    2.8: (95, 400, 25, 40, 15, "L"),
    3.4: (235, 385, -20, 30, 15, "L"),
    3.6: (235, 385, -20, 30, 15, "L"),
    # WONDERFUL
    4.0: (150, 345, 5, 5, 0, "5"),
    4.3: (205, 265, -10, 5, 15, "5"),
    4.6: (160, 330, 0, 5, 0, "5"),
    4.9: (220, 260, -14, 5, 15, "5"),
    # TENT
    5.2: (85, 340, 35, 20, 10, "flat"),
    5.55: (170, 400, 20, 20, 10, "flat"),
    5.65: (165, 415, 35, 30, 10, "flat"),
    5.85: (135, 455, 80, 160, 0, "relaxed"),
    6.0: REST,
    8.4: REST,
    # HAPPY
    8.8: (135, 420, 70, 170, 0, "flat"),
    9.1: (140, 335, 62, 170, 0, "flat"),
    9.4: (150, 420, 72, 170, 0, "flat"),
    9.7: (140, 335, 62, 170, 0, "flat"),
    # WELCOME
    10.25: (260, 385, -35, 165, 5, "flat"),
    10.8: (135, 415, 70, 165, 5, "flat"),
    11.3: REST,
}


def demo_picture(time: float) -> Array:
    """The 960×540 BGR picture at any time in seconds. It repeats every DEMO_SECONDS."""
    image = backdrop().copy()
    blink = (time + 0.5) % (DEMO_SECONDS / 4) < 0.12
    draw_head(image, *_head_pose(time), blink)
    for side, dominant in ((1, False), (-1, True)):
        pose = _movement(dominant)[round(time * STEPS_PER_SECOND) % round(DEMO_SECONDS * STEPS_PER_SECOND)]
        wrist = np.array([MIDDLE + side * pose[0], pose[1]])
        elbow = np.array([MIDDLE + side * (146 + 0.13 * pose[0]), 400 + 0.1 * pose[1]])
        along = (wrist - elbow) / np.hypot(*(wrist - elbow))
        cuff = wrist - 12 * along
        draw_sleeve(image, np.array([MIDDLE + side * 104, 272]), elbow, cuff - 16 * along)
        points = joints(pose[5:], *pose[2:5]) * (-side, 1, 1) * PIXELS_PER_CM + (*wrist, 0)
        draw_hand(image, points, cuff, PIXELS_PER_CM)
        draw_cuff(image, cuff, along)
    return image


def demo_head_box(time: float) -> Box:
    """From cheek to cheek, and from hairline to chin."""
    return Box.around(_head_pose(time)[0] + (0, 8), 102, 128)


def _head_pose(time: float) -> tuple[Array, float, float, float]:
    """The centre, then yaw, pitch and roll in degrees. Whole numbers of waves make the loop seamless."""
    waves = np.sin(2 * np.pi * (time % DEMO_SECONDS) / DEMO_SECONDS * np.array([2, 3, 5, 7]) + (0, 1, 2, 0.5))
    centre = np.array([MIDDLE - 7 * waves[0] + 3 * waves[1], 132 + 2.5 * waves[2]])
    return centre, 12 * waves[0] + 4 * waves[2], 4 * waves[3] - 3 * waves[2], 3.5 * waves[1]


@cache
def _movement(dominant: bool) -> Array:
    """One hand's pose at each step of the loop: straight lines between key poses, with the corners smoothed."""
    keys = {0.4: REST, **SIGNS}
    if dominant:
        del keys[8.4]
        keys[6.25] = REST
        for start, word in WORDS.items():
            keys |= _spelling(start, word)
    else:
        keys[2.35] = REST
    poses = np.array([[*pose[:5], *handshape(pose[5])] for pose in keys.values()])
    times = np.arange(0, DEMO_SECONDS, 1 / STEPS_PER_SECOND)
    lines = np.column_stack([np.interp(times, list(keys), column, period=DEMO_SECONDS) for column in poses.T])
    # The loop begins and ends at rest, so the blur need not wrap round. Arms are heavier than fingers.
    arm = cv2.GaussianBlur(lines[:, :2], (1, 0), 0, sigmaY=0.06 * STEPS_PER_SECOND)
    return np.hstack([arm, cv2.GaussianBlur(lines[:, 2:], (1, 0), 0, sigmaY=0.025 * STEPS_PER_SECOND)])


def _spelling(start: float, word: str) -> dict[float, Pose]:
    """The wrist holds beside the shoulder and drifts outward, while each letter is formed and briefly held."""
    keys: dict[float, Pose] = {}
    for index, letter in enumerate(word):
        turn = 50 if letter in "CO" else 15
        for moment in (0.2, 0.75):
            keys[start + (index + moment) * LETTER_SECONDS] = (140 + 2 * index, 305, 6, turn, 8, letter)
    keys[start - 0.05] = next(iter(keys.values()))
    return keys
