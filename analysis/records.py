"""The shape of a frame's JSON. The defaults are for keys that format 1 lacks."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from signcam.core.values import Array, Box, Hand, Head
from signcam.segmenters.values import CONTOUR_POINTS, Contour, Score

Point = tuple[float, float]
_JOINTS, _OUTLINE = Meta(min_length=21, max_length=21), Meta(min_length=CONTOUR_POINTS, max_length=CONTOUR_POINTS)


class HeadRecord(Struct, kw_only=True, gc=False):
    box: tuple[float, float, float, float]
    yaw: float
    pitch: float
    roll: float = 0.0
    confidence: float
    gesture: str | None = None

    @classmethod
    def of(cls, head: Head) -> "HeadRecord":
        x, y, width, height, yaw, pitch, roll = _rounded(np.array([*head.box, head.yaw, head.pitch, head.roll]), 1)
        sure = round(float(head.confidence), 2)
        return cls(box=(x, y, width, height), yaw=yaw, pitch=pitch, roll=roll, confidence=sure, gesture=head.gesture)

    def value(self) -> Head:
        return Head(Box(*self.box), self.yaw, self.pitch, self.confidence, self.roll, self.gesture)


class HandRecord(Struct, gc=False):
    dominant: bool
    side: str
    landmarks: Annotated[list[Point], _JOINTS]
    depth: Annotated[list[float], _JOINTS]
    confidence: float
    measured: bool | None = None

    @classmethod
    def of(cls, hand: Hand) -> "HandRecord":
        side, sure = "right" if hand.right else "left", round(float(hand.confidence), 2)
        points, depth = _rounded(hand.landmarks[:, :2], 1), _rounded(hand.landmarks[:, 2], 1)
        return cls(bool(hand.dominant), side, points, depth, sure, bool(hand.measured))

    def value(self) -> Hand:
        landmarks = np.empty((21, 3), np.float32)
        landmarks[:, :2], landmarks[:, 2] = self.landmarks, self.depth
        measured = self.dominant if self.measured is None else self.measured  # format 1 mostly carried the other hand
        return Hand(landmarks, self.side == "right", self.dominant, self.confidence, measured)


class ContourRecord(Struct, gc=False):
    points: Annotated[list[Point], _OUTLINE]
    curvature: Annotated[list[float], _OUTLINE]
    change: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)

    @classmethod
    def of(cls, contour: Contour) -> "ContourRecord":
        change = tuple(round(each, 2) for each in contour.change)
        return cls(_rounded(contour.points, 1), _rounded(contour.curvature, 2), change)

    def value(self) -> Contour:
        return Contour(np.array(self.points, np.float32), np.array(self.curvature, np.float32), self.change)


class ScoreRecord(Struct, gc=False):
    score: float
    raw: float
    label: bool

    @classmethod
    def of(cls, score: Score) -> "ScoreRecord":
        return cls(round(float(score.value), 3), round(float(score.raw), 3), bool(score.label))

    def at(self, time: float) -> Score:
        return Score(time, self.raw, self.score, self.label)


class Other(Struct, gc=False):
    person: int | None
    head: HeadRecord | None
    hands: list[HandRecord]
    contour: ContourRecord | None
    fingerspelling: ScoreRecord
    tiers: dict[str, ScoreRecord]


class Stamp(Struct, kw_only=True, gc=False):
    """Which frame a line is for, and whom it follows. Decoding only this passes over the rest quickly."""

    frame: int
    time: float
    person: int | None = 1


class Frame(Stamp, kw_only=True, gc=False):
    head: HeadRecord | None
    hands: list[HandRecord]
    contour: ContourRecord | None = None
    fingerspelling: ScoreRecord
    tiers: dict[str, ScoreRecord] = {}
    others: list[Other] = []


def _rounded(values: Array, digits: int) -> list[Any]:
    return values.astype(float).round(digits).tolist()
