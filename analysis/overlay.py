"""Turns a frame's result into shapes on named layers. The pages and the video exporter only paint shapes.

A shape is a line through `points` (flat x, y pairs), or dots on them, or a text at the first: `row` 0 is just
under it, and -1 just above. `colours` holds one colour, or one for each point. Widths are in thousandths of the
picture's longer side.
"""

import cmath
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from signcam.analysis.records import Point
from signcam.analysis.results import Person, Result
from signcam.core.values import Array, Hand, Head
from signcam.media.encoding import Size
from signcam.segmenters.values import FINGERSPELLING, Span

Shape = dict[str, Any]
Layers = dict[str, list[Shape]]

PEOPLE = ("#4cc9f0", "#80ed99", "#ff8fab", "#c8b6ff", "#f4a261", "#e9edc9")
DOMINANT, OTHER = "#ffffff", "#8f6bff"
SPELLING, OTHER_TIERS, UNSURE = "#ffc53d", "#ffffff", "#b8bfcc"
CURVATURE_COLOURS = ("#3b6fff", "#7fa6ff", "#f2f2f2", "#ffd166", "#ff9f1c", "#ff5400")  # hollow to bulging
CURVATURE_STEPS = (-4, -1, 2, 3.5, 6)
BONES = ([0, 1, 2, 3, 4], [0, 5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16], [0, 17, 18, 19, 20], [5, 9, 13, 17])
WORD_WIDTH, NAME_WIDTH = 26, 16
MAX_TAG_LETTERS, MAX_OWNER_LETTERS = 60, 12
SURE = 0.5
WHOLE_PIXELS_FROM = 1200  # in so large a picture, tenths would only cost a live frame a second datagram


class Tag(NamedTuple):
    """Words to show beside a person. Without a `place`, spelling goes under the hand, and any other tier the chin."""

    person: int
    text: str
    sure: bool = True
    tier: str = FINGERSPELLING
    place: Point | None = None

    @classmethod
    def of(cls, span: Span) -> "Tag":
        return cls(span.person, span.value or span.tier, is_sure(span), span.tier)


def is_sure(span: Span) -> bool:
    return span.reading is None or span.reading.confidence >= SURE


def shapes(result: Result, size: Size, tags: Iterable[Tag] = (), names: Mapping[int, str] | None = None) -> Layers:
    """People are named if `names` has them. Among several, each head and word says whose it is, and the followed
    person's box is bold.
    """
    layers: Layers = {"head": [], "landmarks": [], "contour": [], "label": []}
    people, names, digits = result.people, names or {}, int(max(size) < WHOLE_PIXELS_FROM)
    for number, person in people.items():
        colour = colour_of(number)
        if head := person.head:
            layers["head"] += _head(head, colour, 2 if len(people) == 1 else 3.6 if number == result.person else 1.4)
            if len(people) > 1 or names.get(number):
                top = head.box.x + head.box.width / 2, head.box.y
                layers["head"].append(_text(top, -1, names.get(number) or str(number), colour, NAME_WIDTH))
        for hand in person.hands:
            layers["landmarks"] += _hand(hand, colour if len(people) > 1 else None, digits)
        if contour := person.contour:
            colours = [CURVATURE_COLOURS[step] for step in np.searchsorted(CURVATURE_STEPS, contour.curvature).tolist()]
            points = _flat(contour.points, digits)
            layers["contour"].append(_shape("line", points + points[:2], colours, 2.4))
    rows = Counter[Point]()
    for tag in tags:
        place, is_spelling = tag.place or _beside(people.get(tag.person), tag.tier, size), tag.tier == FINGERSPELLING
        colour = UNSURE if not tag.sure else SPELLING if is_spelling else OTHER_TIERS
        owner = f"{names.get(tag.person, '')[:MAX_OWNER_LETTERS] or tag.person}: " * (is_spelling and len(people) > 1)
        text, width = owner + tag.text + "?" * (not tag.sure), WORD_WIDTH if is_spelling else NAME_WIDTH
        layers["label"].append(_text(place, rows[place], text, colour, width))
        rows[place] += 1
    return layers


def colour_of(person: int) -> str:
    return PEOPLE[(person - 1) % len(PEOPLE)]


def under_hand(person: Person) -> Point | None:
    """Under the dominant hand, since above it is the face, which carries grammar."""
    points = next((hand.landmarks for hand in person.hands if hand.dominant), None)
    return None if points is None else (float(points[:, 0].mean()), float(points[:, 1].max()))


def _beside(person: Person | None, tier: str, size: Size) -> Point:
    hand, box = person and under_hand(person), person and person.head and person.head.box
    chin = box and (box.x + box.width / 2, box.y + box.height)
    return (hand or chin if tier == FINGERSPELLING else chin or hand) or (size[0] / 2, size[1])


def _hand(hand: Hand, owner_colour: str | None, digits: int) -> list[Shape]:
    points, colour = _flat(hand.landmarks[:, :2], digits), DOMINANT if hand.dominant else OTHER
    bones = [[value for joint in bone for value in points[2 * joint : 2 * joint + 2]] for bone in BONES]
    return [
        *(_shape("line", bone, [colour], 1.1) for bone in bones),
        _shape("dots", points, [colour], 3.6 if hand.dominant else 2.4),
        *([_shape("dots", points[:2], [owner_colour], 11)] if owner_colour else []),
    ]


def _head(head: Head, colour: str, weight: float) -> list[Shape]:
    x, y, width, height = head.box
    yaw, pitch, turn = math.radians(head.yaw), math.radians(head.pitch), cmath.rect(1, math.radians(head.roll))
    centre = complex(x + width / 2, y + height / 2)
    tip = centre - 0.7 * width * complex(math.sin(yaw) * math.cos(pitch), math.sin(pitch)) * turn
    lines = _flat(np.array([centre, tip, centre - 0.2 * width * turn, centre + 0.2 * width * turn]).view(float))
    corners = _flat(np.array([x, y, x + width, y, x + width, y + height, x, y + height, x, y]))
    return [
        _shape("line", corners, [colour], weight),
        *(_shape("line", line, [colour], 1.6) for line in (lines[:4], lines[4:])),
        _shape("dots", lines[2:4], [colour], 5),
    ]


def _text(place: Point, row: int, text: str, colour: str, width: float) -> Shape:
    text = " ".join(text.split())
    text = text if len(text) <= MAX_TAG_LETTERS else text[: MAX_TAG_LETTERS - 1] + "…"
    return {**_shape("text", _flat(np.array(place)), [colour], width), "text": text, "row": row}


def _shape(kind: str, points: list[float], colours: list[str], width: float) -> Shape:
    return {"kind": kind, "points": points, "colours": colours, "width": width}


def _flat(points: Array, digits: int = 1) -> list[float]:
    return (points.astype(float).round(digits) if digits else points.round().astype(int)).ravel().tolist()
