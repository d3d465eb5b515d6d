"""The drawn signer making gestures that are not fingerspelling."""

import numpy as np

from signcam.stream.sources.demo_figure import MIDDLE, backdrop, draw_cuff, draw_head, draw_sleeve
from signcam.stream.sources.demo_hand import draw_hand, handshape, joints

PIXELS_PER_CM = 6.8
LAP = np.array([116, 474, 98, 165, 0, *handshape("relaxed")])
POINTING = np.concatenate([handshape("L")[:12], handshape("R")[12:]])
# Each gives, for a swing from -1 to 1: the wrist's pixels outward and down, the hand's roll, turn and tilt, its shape.
GESTURES = {
    "wave": lambda swing: (165 + 22 * swing, 270, -22 * swing, 5, 0, *handshape("5")),
    "wag a finger": lambda swing: (140, 305, 14 * swing, 15, 8, *POINTING),
    "point aside": lambda swing: (165 + 8 * swing, 320, -65, 15, 8, *POINTING),
    "hold up a finger": lambda swing: (140 + swing, 305, 6, 15, 8, *POINTING),
    "hold up a fist": lambda swing: (140, 305 + swing, 6, 15, 8, *handshape("A")),
    "touch the face": lambda swing: (62, 245 + 5 * swing, 18, 150, 0, *POINTING),
}


def gesture_picture(name, time):
    """The hand rises from the lap in the first half second, and then keeps the gesture up."""
    risen = np.sin(np.clip(time / 0.5, 0, 1) * np.pi / 2) ** 2
    pose = LAP + (np.array(GESTURES[name](np.sin(2 * np.pi * 2 * time))) - LAP) * risen
    image = backdrop().copy()
    draw_head(image, np.array([MIDDLE, 132.0]), 0, 0, 0, False)
    for side, (outward, down, *angles_and_shape) in ((1, LAP), (-1, pose)):
        wrist, elbow = np.array([MIDDLE + side * outward, down]), np.array([MIDDLE + side * 165, 435])
        along = (wrist - elbow) / np.hypot(*(wrist - elbow))
        draw_sleeve(image, np.array([MIDDLE + side * 104, 272]), elbow, wrist - 28 * along)
        points = joints(np.array(angles_and_shape[3:]), *angles_and_shape[:3]) * (-side, 1, 1) * PIXELS_PER_CM
        draw_hand(image, points + np.append(wrist, 0), wrist - 12 * along, PIXELS_PER_CM)
        draw_cuff(image, wrist - 12 * along, along)
    return image
