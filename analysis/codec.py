"""A session's results keep all that a segmenter looks at, so training need not analyse the video again."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from signcam.analysis.results import Record, Result, to_json
from signcam.core.files import damaged
from signcam.core.values import Box, Hand, Head
from signcam.segmenters.values import Contour, Observation


def to_line(result: Result) -> bytes:
    record = result.to_record()
    for stored, hand in zip(record["hands"], result.hands, strict=True):
        stored["depth"] = hand.landmarks[:, 2].astype(float).round(1).tolist()
        stored["confidence"] = round(float(hand.confidence), 2)
    return to_json(record).encode() + b"\n"


def read_observations(results: Path) -> Iterator[Observation]:
    with results.open("rb") as lines:
        for line in lines:
            try:
                yield _observation(json.loads(line))
            except (ValueError, KeyError, TypeError):
                raise damaged(results) from None


def _observation(record: Record) -> Observation:
    head, contour = record["head"], record.get("contour")
    return Observation(
        record["time"],
        head and Head(Box(*head["box"]), head["yaw"], head["pitch"], head["confidence"]),
        tuple(map(_hand, record["hands"])),
        contour and Contour(np.array(contour["points"], np.float32), np.array(contour["curvature"], np.float32)),
    )


def _hand(hand: Record) -> Hand:
    landmarks = np.column_stack([hand["landmarks"], hand["depth"]]).astype(np.float32)
    return Hand(landmarks, hand["side"] == "right", hand["dominant"], hand["confidence"])
