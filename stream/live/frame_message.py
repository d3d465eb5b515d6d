"""What the page is told about one frame."""

import zlib

from signcam.analysis.overlay import shapes, tags_of
from signcam.analysis.records import HeadRecord
from signcam.analysis.results import Result, to_json
from signcam.media.clock import to_pts
from signcam.media.decoding import Frame
from signcam.media.encoding import size_of
from signcam.segmenters.values import Score


def frame_message(frame: Frame, result: Result, settled: list[Result], neighbourhood: list[int]) -> bytes:
    """Deflated JSON. It is made once for all viewers, and is small since every datagram more is one more to lose."""
    message = {
        "pts": to_pts(frame.time),
        "size": size_of(frame.image),
        "layers": shapes(result, size_of(frame.image), tags_of(result)),
        "head": result.head and HeadRecord.of(result.head),
        "near": neighbourhood,
        "hands": len(result.hands),
        "provisional": _point(result.fingerspelling),
        "settled": [_point(earlier.fingerspelling) for earlier in settled],
    }
    return zlib.compress(to_json(message).encode())


def _point(score: Score) -> tuple[int, float, float, bool]:
    return to_pts(score.time), round(float(score.raw), 2), round(float(score.value), 2), bool(score.label)
