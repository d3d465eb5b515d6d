"""A video in which the signer jumps sideways at every frame, so that an overlay on the wrong frame shows."""

from itertools import cycle

import numpy as np
from footage import write_demo

from signcam.stream.sources.demo import demo_head_box, demo_picture

SHIFTS = (0, 8, 16, 24, 12, 4, 20)  # near frames never share one
MARKER_X = 100
POSED_AT_S = 4.0


def write_jolting(path, fps=15):
    """A bar along the top turns from black to white at MARKER_X plus the frame's shift."""
    still, shifts = demo_picture(POSED_AT_S), cycle(SHIFTS)

    def jolt(_):
        shift = next(shifts)
        image = np.roll(still, shift, axis=1)
        image[:16] = 255
        image[:16, : MARKER_X + shift] = 0
        return image

    return write_demo(path, seconds=4 * len(SHIFTS) / fps, fps=fps, change=jolt)


def box_offsets(looks):
    """How far each painted box is from where the head is in the frame under it."""
    centre = demo_head_box(POSED_AT_S).centre[0]
    return np.array([(look["box"][0] + look["box"][2]) / 2 - (centre + look["marker"] - MARKER_X) for look in looks])
