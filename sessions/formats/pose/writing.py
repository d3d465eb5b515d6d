"""Writes results as a `.pose` file: measured hands, and a rough head and shoulders for tools that normalise by them."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import IO

import numpy as np
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody
from pose_format.pose_header import VERSION, PoseHeader, PoseHeaderComponent, PoseHeaderDimensions

from signcam.analysis.overlay import BONES
from signcam.analysis.people import Census
from signcam.analysis.results import Person, Result
from signcam.core.values import Array
from signcam.media.encoding import Size
from signcam.sessions.formats.pose.body import (
    BODY,
    FACE,
    FACE_POINTS,
    LEFT_HAND,
    ON_HEAD,
    RIGHT_HAND,
    SHOULDERS,
    body_points,
)

MOST_PEOPLE = 6
ESTIMATED = 0.1  # the confidence of a point that is placed from the head's box and angles
SIDES = "LEFT", "RIGHT"
BODY_POINTS = [
    "NOSE",
    *(f"{side}_EYE{part}" for side in SIDES for part in ("_INNER", "", "_OUTER")),
    *("LEFT_EAR", "RIGHT_EAR", "MOUTH_LEFT", "MOUTH_RIGHT"),
    *(f"{side}_{part}" for part in ("SHOULDER", "ELBOW", "WRIST", "PINKY", "INDEX", "THUMB") for side in SIDES),
    *(f"{side}_{part}" for part in ("HIP", "KNEE", "ANKLE", "HEEL", "FOOT_INDEX") for side in SIDES),
]
FINGERS = "INDEX_FINGER", "MIDDLE_FINGER", "RING_FINGER", "PINKY"
HAND_POINTS = [
    *("WRIST", "THUMB_CMC", "THUMB_MCP", "THUMB_IP", "THUMB_TIP"),
    *(f"{finger}_{joint}" for finger in FINGERS for joint in ("MCP", "PIP", "DIP", "TIP")),
]
BODY_LIMBS = [(0, 2), (0, 5), (2, 7), (5, 8), (9, 10), (11, 12)]
HAND_LIMBS = [limb for bone in BONES for limb in pairwise(bone)]

_PLACED = [*(BODY_POINTS.index(name) for name in (*ON_HEAD, *SHOULDERS)), *range(33, 33 + len(FACE_POINTS))]
_FROM = [*range(len(ON_HEAD) + len(SHOULDERS)), *map(list(ON_HEAD).index, FACE_POINTS.values())]
_HANDS = 33 + len(FACE_POINTS)


def write_pose(file: IO[bytes], results: Callable[[], Iterable[Result]], size: Size) -> None:
    """The format has one frame rate, so each of its frames takes the nearest result. Who signs most comes first."""
    census, times = Census(), []
    for result in results():
        census.add(result.people)
        times.append(result.time)
    ranked = sorted(census.people, key=lambda n: (-census.people[n].signing_s, -census.people[n].in_view_s))
    people = [number for number in ranked if number == ranked[0] or census.people[number].hands_s][:MOST_PEOPLE]
    fps, takers = _frames(np.array(times or [0.0]))
    points = np.zeros((len(takers), max(len(people), 1), _HANDS + 42, 4), np.float32)
    order = np.argsort(takers, kind="stable")
    bounds = takers[order].searchsorted(np.arange(len(times) + 1))
    for index, result in enumerate(results()):
        present = result.people
        for slot, number in enumerate(people):
            if number in present:
                points[order[bounds[index] : bounds[index + 1]], slot] = _points(present[number])
    points[..., 2] /= size[0]
    components = [
        PoseHeaderComponent(BODY, BODY_POINTS, BODY_LIMBS, [(255, 0, 0)], "XYZC"),
        PoseHeaderComponent(FACE, list(FACE_POINTS), [(1, 2)], [(128, 0, 0)], "XYZC"),
        PoseHeaderComponent(LEFT_HAND, HAND_POINTS, HAND_LIMBS, [(0, 128, 0)], "XYZC"),
        PoseHeaderComponent(RIGHT_HAND, HAND_POINTS, HAND_LIMBS, [(0, 0, 255)], "XYZC"),
    ]
    header = PoseHeader(VERSION, PoseHeaderDimensions(*size, 0), components)
    Pose(header, NumPyPoseBody(fps, points[..., :3], points[..., 3])).write(file)


def _frames(times: Array) -> tuple[float, Array]:
    """A steady rate, and for each frame at that rate the result that it takes, or -1."""
    steps = np.diff(times) if len(times) > 1 else np.array([1 / 30])
    step = float(steps[steps < 1.5 * np.median(steps)].mean())
    clock = np.arange(round(times[-1] / step) + 1) * step
    nearest = ((times[1:] + times[:-1]) / 2).searchsorted(clock)
    return round(1 / step, 3), np.where(np.abs(times[nearest] - clock) < 1.5 * step, nearest, -1)


def _points(person: Person) -> Array:
    """x, y, depth and confidence. A hand that was not measured in this frame is left out."""
    points = np.zeros((_HANDS + 42, 4), np.float32)
    if person.head:
        points[_PLACED, :3], points[_PLACED, 3] = body_points(person.head)[_FROM], ESTIMATED
    for hand in person.hands:
        if hand.measured:
            first = _HANDS + 21 * hand.right
            points[first : first + 21, :3], points[first : first + 21, 3] = hand.landmarks, hand.confidence
            points[BODY_POINTS.index("LEFT_WRIST") + hand.right] = points[first]
    return points
