"""One frame's result, and its line of JSON in `frames.jsonl`."""

import json
from dataclasses import dataclass
from typing import Any

from signcam.core.values import Array, Hand, Head
from signcam.segmenters.values import Contour, Observation, Score

Record = dict[str, Any]


@dataclass(frozen=True)
class Result:
    """`fingerspelling` is the settled score, except in what `Analyzer.process` returns: there it is provisional."""

    frame: int
    time: float
    head: Head | None
    hands: tuple[Hand, ...]
    contour: Contour | None
    fingerspelling: Score

    @property
    def observation(self) -> Observation:
        return Observation(self.time, self.head, self.hands, self.contour)

    def to_record(self) -> Record:
        head, contour, score = self.head, self.contour, self.fingerspelling
        return {
            "frame": self.frame,
            "time": round(self.time, 6),
            "head": head
            and {
                "box": [round(float(value), 1) for value in head.box],
                "yaw": round(float(head.yaw), 1),
                "pitch": round(float(head.pitch), 1),
                "confidence": round(float(head.confidence), 2),
            },
            "hands": [
                {
                    "dominant": bool(hand.dominant),
                    "side": "right" if hand.right else "left",
                    "landmarks": _rounded(hand.landmarks[:, :2], 1),
                }
                for hand in self.hands
            ],
            "contour": contour and {"points": _rounded(contour.points, 1), "curvature": _rounded(contour.curvature, 2)},
            "fingerspelling": score_record(score),
        }


def score_record(score: Score) -> Record:
    return {"score": round(float(score.value), 3), "raw": round(float(score.raw), 3), "label": bool(score.label)}


def to_json(record: Record) -> str:
    return json.dumps(record, separators=(",", ":"), allow_nan=False)


def _rounded(values: Array, digits: int) -> list[Any]:
    return values.astype(float).round(digits).tolist()
