"""What the page is told about one frame. Times are in pts. web/live/types.js names the parts."""

import zlib
from typing import Any

from signcam.analysis.overlay import Layers, is_sure
from signcam.analysis.results import Person, Result, to_json
from signcam.media.clock import to_pts
from signcam.media.decoding import Frame
from signcam.media.encoding import size_of
from signcam.segmenters.values import FINGERSPELLING, Span
from signcam.stream.live.captions import Captions


def frame_message(
    frame: Frame, result: Result, settled: list[Result], layers: Layers, captions: Captions, poses: dict[str, list]
) -> bytes:
    """Deflated JSON. It is made once for all viewers, and is small since every datagram more is one more to lose.

    A span is repeated for a while after its end, so that losing a message loses no span.
    """
    people, head = result.people, result.head
    message = {
        "pts": to_pts(frame.time),
        "size": size_of(frame.image),
        "layers": layers,
        "person": result.person,
        "pose": head and [round(head.yaw), round(head.pitch), round(head.roll)],
        "hands": len(result.hands),
        "spelling": result.fingerspelling.label,
        "marked": [tag.tier for tag in captions.tags if tag.person == result.person and tag.tier != FINGERSPELLING],
        "near": poses["near"],
        "learned": poses["learned"],
        "boxes": {number: list(map(round, each.head.box)) for number, each in people.items() if each.head},
        "provisional": list(map(_scores, people.values())),
        "settled": [_scores(person) for earlier in settled for person in earlier.people.values()],
        "under_way": list(map(_span, captions.under_way)),
        "ended": list(map(_span, captions.ended)),
    }
    return zlib.compress(to_json(message).encode())


def _scores(person: Person) -> dict[str, Any]:
    tiers = {tier: (round(score.raw, 2), round(score.value, 2)) for tier, score in person.tiers.items()}
    change = person.contour and round(sum(person.contour.change))
    return {"person": person.person, "pts": to_pts(person.fingerspelling.time), "tiers": tiers, "change": change}


def _span(span: Span) -> dict[str, Any]:
    edges = {"start": to_pts(span.start), "end": to_pts(span.end)}
    return {"person": span.person, "tier": span.tier, **edges, "value": span.value, "sure": is_sure(span)}
