"""Observations as arrays, with the head as origin and ruler and every signer made right-handed."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from signcam.core.values import Array, Hand
from signcam.segmenters.curvature import mirrored
from signcam.segmenters.values import CONTOUR_POINTS, Observation

# A hand that is lost for no longer than this is taken to have stayed where it was.
DROPOUT_S = 0.11
# The ruler follows the head this slowly, so that a nod or a wobbling box does not look like a moving hand.
RULER_LAG_S = 0.6
# With no head to go by, the hand is assumed to be of the usual size and at the usual place for spelling.
USUAL_PALM_HEADS = 0.6
USUAL_WRIST_HEADS = (-0.9, 1.5)

Need = Literal["hand", "head", "person"]  # the dominant hand, the head, or either

FRAME = np.dtype(
    [
        ("time", "f8"),
        ("hands", "f4", (2, 21, 3)),  # dominant, then other; head widths from the head's centre
        ("side", "i1"),  # 1 for a dominant right hand, -1 for a left one that was mirrored, 0 for no hand
        ("other", "?"),
        ("seen", "?"),  # false while a dropout is being sat out
        ("curvature", "f4", CONTOUR_POINTS),
        ("head", "?"),
        ("head_pose", "f4", 5),  # yaw, pitch and roll in degrees, then right and down from its recent place, in widths
    ]
)


def palm_size(landmarks: Array) -> Array:
    """The mean distance from wrist to knuckles, in depth too, so that turning the hand hardly changes it."""
    bones = landmarks[..., 5::4, :] - landmarks[..., :1, :]
    return np.sqrt((bones * bones).sum((-1, -2)) / 4) + 1e-6


@dataclass
class _Sighting:
    hand: Hand | None = None
    time: float = -math.inf


class Framer:
    """Turns each observation of one video into a record of type `FRAME`."""

    def __init__(self) -> None:
        self._ruler: Array | None = None  # the head's centre and width, in pixels
        self._ruler_time, self._had_head = -math.inf, False
        self._dominant, self._other = _Sighting(), _Sighting()
        self._curvature: Array = np.zeros(CONTOUR_POINTS)
        self._head_pose, self._side = (0.0, 0.0, 0.0, 0.0, 0.0), 1

    def update(self, *observations: Observation) -> Array:
        """A record for each."""
        frames = np.zeros(len(observations), FRAME)
        for frame, observation in zip(frames, observations, strict=True):
            self._fill(frame, observation)
        return frames

    def _fill(self, frame: np.void, observation: Observation) -> None:
        time = observation.time
        frame["time"] = time
        for hand in observation.hands:
            if np.isfinite(hand.landmarks).all():
                sighting = self._dominant if hand.dominant else self._other
                sighting.hand, sighting.time = hand, time
        dominant, other = (s.hand if time - s.time <= DROPOUT_S else None for s in (self._dominant, self._other))
        self._follow(observation, dominant)
        if self._ruler is None:
            return

        x, y, width = self._ruler.tolist()
        if head := observation.head:
            right, down = head.box.x + head.box.width / 2 - x, head.box.y + head.box.height / 2 - y
            self._head_pose = head.yaw, head.pitch, head.roll, right / width, down / width
        frame["head"], frame["head_pose"] = head is not None, self._head_pose
        side = self._side = self._side if dominant is None else 1 if dominant.right else -1
        origin, scale = np.array([x, y, 0.0]), np.array([side, 1, 1]) / width
        if other is not None:
            frame["hands"][1], frame["other"] = (other.landmarks - origin) * scale, True
        if dominant is None:
            return

        frame["hands"][0] = (dominant.landmarks - origin) * scale
        if observation.contour is not None:
            curvature = observation.contour.curvature
            self._curvature = curvature if dominant.right else mirrored(curvature)
        frame["side"], frame["seen"] = side, self._dominant.time == time
        frame["curvature"] = self._curvature

    def _follow(self, observation: Observation, dominant: Hand | None) -> None:
        """Move the ruler towards the head. It stays put while the head is hidden, and jumps if the head does."""
        if observation.head is not None and observation.head.box.width > 0:
            x, y, width, height = observation.head.box
            ruler, self._had_head = np.array([x + width / 2, y + height / 2, width]), True
        elif dominant is not None and not self._had_head:
            width = float(palm_size(dominant.landmarks)) / USUAL_PALM_HEADS
            wrist = np.multiply(USUAL_WRIST_HEADS, (width if dominant.right else -width, width))
            ruler = np.append(dominant.landmarks[0, :2] - wrist, width)
        else:
            return
        if self._ruler is not None and (np.abs(ruler - self._ruler).max() < width or not self._had_head):
            ruler += (self._ruler - ruler) * math.exp((self._ruler_time - observation.time) / RULER_LAG_S)
        self._ruler, self._ruler_time = ruler, observation.time


def in_view(frames: Array, need: Need) -> Array:
    """For each frame, whether it shows what is needed."""
    if need == "hand":
        return frames["seen"]
    return frames["head"] if need == "head" else frames["head"] | (frames["side"] != 0)


def to_frames(observations: Iterable[Observation]) -> Array:
    """One `FRAME` record an observation, about a kilobyte each."""
    framer = Framer()
    return np.fromiter((framer.update(observation)[0] for observation in observations), FRAME)
