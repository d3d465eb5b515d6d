"""Turns a frame's result into shapes on named layers. The pages and the video exporter only paint shapes.

A shape is a line through `points` (flat x, y pairs), or dots on them, or a text under the first. `colours` holds one
colour, or one for each point. Widths are in thousandths of the picture's longer side.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from signcam.analysis.results import Person, Result
from signcam.core.values import Array, Head
from signcam.media.encoding import Size
from signcam.segmenters.values import Span

Shape = dict[str, Any]
Layers = dict[str, list[Shape]]

PEOPLE = ("#4cc9f0", "#80ed99", "#ff8fab", "#c8b6ff", "#f4a261", "#e9edc9")
DOMINANT, OTHER, SPELLING, UNSURE = "#ffffff", "#8f6bff", "#ffc53d", "#d0d4dc"
CURVATURE_COLOURS = ("#3b6fff", "#7fa6ff", "#f2f2f2", "#ffd166", "#ff9f1c", "#ff5400")  # hollow to bulging
CURVATURE_STEPS = (-4, -1, 2, 3.5, 6)
BONES = ([0, 1, 2, 3, 4], [0, 5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16], [0, 17, 18, 19, 20], [5, 9, 13, 17])
TEXT_WIDTH, NAME_WIDTH, MAX_TAG_LETTERS = 18, 14, 60
SURE = 0.5


class Tag(NamedTuple):
    """Words to show beside a person."""

    person: int
    text: str
    sure: bool = True

    @classmethod
    def of(cls, span: Span) -> "Tag":
        sure = span.reading is None or span.reading.confidence >= SURE
        return cls(span.person, span.value or span.tier, sure)


def tags_of(result: Result) -> list[Tag]:
    """The tiers that the frame's own scores mark."""
    people = result.people.items()
    return [Tag(number, tier) for number, person in people for tier, score in person.tiers.items() if score.label]


def shapes(result: Result, size: Size, tags: Iterable[Tag] = (), names: Mapping[int, str] | None = None) -> Layers:
    """People are named if there are several, or if `names` has them."""
    layers: Layers = {"head": [], "landmarks": [], "contour": [], "label": []}
    people, names, line = result.people, names or {}, 2 * TEXT_WIDTH * max(size) / 1000
    for number, person in people.items():
        if head := person.head:
            layers["head"] += _head(head, colour_of(number))
            if len(people) > 1 or names.get(number):
                top = head.box.centre[0], max(head.box.y - 1.1 * line, 0)
                layers["head"].append(_text(top, names.get(number) or str(number), colour_of(number), NAME_WIDTH))
        for hand in person.hands:
            points, colour = hand.landmarks[:, :2], DOMINANT if hand.dominant else OTHER
            layers["landmarks"] += [_shape("line", points[bone], [colour], 1.1) for bone in BONES]
            layers["landmarks"].append(_shape("dots", points, [colour], 3.6 if hand.dominant else 2.4))
        if contour := person.contour:
            colours = [CURVATURE_COLOURS[step] for step in np.searchsorted(CURVATURE_STEPS, contour.curvature).tolist()]
            layers["contour"].append(_shape("line", np.vstack([contour.points, contour.points[:1]]), colours, 2.4))
    rows: dict[int, int] = {}
    for tag in tags:
        row = rows[tag.person] = rows.get(tag.person, -1) + 1
        x, y = _under(people.get(tag.person), size)
        place = x, min(y + row * line, size[1] - (row + 1.3) * line)
        layers["label"].append(_text(place, tag.text + "?" * (not tag.sure), SPELLING if tag.sure else UNSURE))
    return layers


def colour_of(person: int) -> str:
    return PEOPLE[(person - 1) % len(PEOPLE)]


def _under(person: Person | None, size: Size) -> tuple[float, float]:
    """Under the hand, since above it is the face, which carries grammar."""
    for hand in person.hands if person else ():
        if hand.dominant:
            return float(hand.landmarks[:, 0].mean()), float(hand.landmarks[:, 1].max())
    if person and person.head:
        return person.head.box.centre[0], person.head.box.y + 1.2 * person.head.box.height
    return size[0] / 2, size[1]


def _head(head: Head, colour: str) -> list[Shape]:
    x, y, width, height = head.box
    corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]
    yaw, pitch = math.radians(head.yaw), math.radians(head.pitch)
    turn = complex(math.cos(math.radians(head.roll)), math.sin(math.radians(head.roll)))
    centre = complex(*head.box.centre)
    tip = centre - 0.7 * width * complex(math.sin(yaw) * math.cos(pitch), math.sin(pitch)) * turn
    gaze, level = [centre, tip], [centre - 0.2 * width * turn, centre + 0.2 * width * turn]
    return [
        _shape("line", np.array(corners), [colour], 2),
        *(_shape("line", np.array(line).view(float), [colour], 1.6) for line in (gaze, level)),
        _shape("dots", np.array([tip]).view(float), [colour], 5),
    ]


def _text(place: tuple[float, float], text: str, colour: str, width: float = TEXT_WIDTH) -> Shape:
    return {**_shape("text", np.array(place), [colour], width), "text": " ".join(text.split())[:MAX_TAG_LETTERS]}


def _shape(kind: str, points: Array, colours: list[str], width: float) -> Shape:
    return {"kind": kind, "points": points.astype(float).round(1).ravel().tolist(), "colours": colours, "width": width}
