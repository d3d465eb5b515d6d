"""How a head has been swinging: what tells a nod from a glance down, and a shake from a turn."""

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.views.poses import HEAD_POSE
from signcam.segmenters.views.ticks import Ticks

OFFSETS = np.arange(-54, 9, 2)  # every second tick: at 15 frames a second, nothing finer is seen
STEP_ENDS = OFFSETS[1:]
# Windows, by first and last tick: short ones for quick gestures, and long ones for slow.
WINDOWS = (0, 8), (-4, 4), (-8, 0), (-8, 8), (-16, 0), (-16, 8), (-28, -8), (-28, 8), (-54, -16), (-54, 8)
IN_WINDOW = np.array([(first < STEP_ENDS) & (last >= STEP_ENDS) for first, last in WINDOWS], np.float32)
NEAR_STEPS = 12
JITTER_DEGREES = 0.3
# Yaw, pitch and roll in degrees; then the head's place, in units that make a nod's shift about as large as its angle.
SCALES = np.array([1, 1, 1, 50, 50], np.float32)


def swings(ticks: Ticks, at: Array) -> Array:
    """In each window, how far each angle went, and how much of that was to and fro; then the latest steps.

    Only changes count, so it does not matter where the camera stands.
    """
    poses = ticks.poses[:, HEAD_POSE][ticks.around(at, OFFSETS)] * SCALES
    steps = poses[:, 1:] - poses[:, :-1]
    steps -= steps.clip(-JITTER_DEGREES, JITTER_DEGREES)
    travel, net = IN_WINDOW @ np.abs(steps), np.abs(IN_WINDOW @ steps)
    latest = steps[:, -NEAR_STEPS:, :2]
    blocks = (
        np.log1p(travel),
        np.log1p(np.abs(travel - net)[..., :2]),
        np.arcsinh(latest),
        np.log1p(np.abs(steps[..., :2])),
    )
    return np.concatenate([block.reshape(len(at), -1) for block in blocks], 1)
