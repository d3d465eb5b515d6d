"""Parquet, with a row for each hand in each frame, and one for a person who shows none."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from signcam.analysis.results import Result
from signcam.core.values import Array
from signcam.media.encoding import Size

GROUP_ROWS = 20_000
HEAD = "head_x", "head_y", "head_width", "head_height", "yaw", "pitch", "roll", "head_confidence"
FIELDS = [
    ("frame", pa.int32()),
    ("time", pa.float64()),
    ("person", pa.int32()),
    *((name, pa.float32()) for name in HEAD),
    ("gesture", pa.string()),
    ("score", pa.float32()),
    ("fingerspelling", pa.bool_()),
    ("side", pa.string()),
    ("dominant", pa.bool_()),
    ("measured", pa.bool_()),
    ("confidence", pa.float32()),
    *((f"{axis}{joint}", pa.float32()) for joint in range(21) for axis in "xyz"),
]
NO_HAND = np.full((21, 3), math.nan)


def write_parquet(file: IO[bytes], results: Iterable[Result], size: Size) -> None:
    schema, rows = pa.schema(FIELDS, {"width": str(size[0]), "height": str(size[1])}), _rows(results)
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        while group := list(islice(rows, GROUP_ROWS)):
            landmarks = np.array([points for _, points in group], np.float32).reshape(len(group), -1)
            columns = [*zip(*(cells for cells, _ in group), strict=True), *landmarks.T]
            arrays = [
                pa.array(column, kind, from_pandas=True) for column, (_, kind) in zip(columns, FIELDS, strict=True)
            ]
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _rows(results: Iterable[Result]) -> Iterator[tuple[tuple[Any, ...], Array]]:
    for result in results:
        for number, person in result.people.items():
            head, score = person.head, person.fingerspelling
            pose = (*head.box, head.yaw, head.pitch, head.roll, head.confidence, head.gesture) if head else [None] * 9
            cells = result.frame, result.time, number, *pose, score.value, score.label
            for hand in person.hands:
                yield (
                    (*cells, "right" if hand.right else "left", hand.dominant, hand.measured, hand.confidence),
                    hand.landmarks,
                )
            if not person.hands:
                yield (*cells, None, None, None, None), NO_HAND
