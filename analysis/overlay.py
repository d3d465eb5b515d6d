"""Turns a frame's record into shapes on named layers. The page and the video exporter only paint shapes.

A shape is a line through `points` (flat x, y pairs), or dots on them, or a text under the first. `colours` holds one
colour, or one for each point. Widths are in thousandths of the picture's longer side.
"""

import math
from typing import Any

import cv2
import numpy as np

from signcam.analysis.results import Record
from signcam.core.values import Array

Shape = dict[str, Any]
Layers = dict[str, list[Shape]]

HEAD, DOMINANT, OTHER, SPELLING = "#4cc9f0", "#ffffff", "#8f6bff", "#ffc53d"
CURVATURE_COLOURS = ("#3b6fff", "#7fa6ff", "#f2f2f2", "#ffd166", "#ff9f1c", "#ff5400")  # hollow to bulging
CURVATURE_STEPS = (-4, -1, 2, 3.5, 6)
BONES = ((0, 1, 2, 3, 4), (0, 5, 6, 7, 8), (9, 10, 11, 12), (13, 14, 15, 16), (0, 17, 18, 19, 20), (5, 9, 13, 17))


def shapes(record: Record) -> Layers:
    layers: Layers = {"head": [], "landmarks": [], "contour": [], "label": []}
    if head := record["head"]:
        layers["head"] = _head(head)
    for hand in record["hands"]:
        points, colour = hand["landmarks"], DOMINANT if hand["dominant"] else OTHER
        layers["landmarks"] += [_shape("line", [points[joint] for joint in bone], [colour], 1.1) for bone in BONES]
        layers["landmarks"].append(_shape("dots", points, [colour], 3.6 if hand["dominant"] else 2.4))
        if hand["dominant"] and record["fingerspelling"]["label"]:
            # Under the hand, since above it is the face, which carries grammar.
            bottom = [sum(x for x, _ in points) / len(points), max(y for _, y in points)]
            layers["label"].append({**_shape("text", [bottom], [SPELLING], 18), "text": "fingerspelling"})
    if contour := record.get("contour"):
        colours = [CURVATURE_COLOURS[step] for step in np.searchsorted(CURVATURE_STEPS, contour["curvature"])]
        layers["contour"].append(_shape("line", [*contour["points"], contour["points"][0]], colours, 2.4))
    return layers


def _head(head: Record) -> list[Shape]:
    x, y, width, height = head["box"]
    corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]
    yaw, pitch = math.radians(head["yaw"]), math.radians(head["pitch"])
    centre = [x + width / 2, y + height / 2]
    tip = [centre[0] - 0.7 * width * math.sin(yaw) * math.cos(pitch), centre[1] - 0.7 * width * math.sin(pitch)]
    return [
        _shape("line", corners, [HEAD], 2),
        _shape("line", [centre, tip], [HEAD], 1.6),
        _shape("dots", [tip], [HEAD], 5),
    ]


def _shape(kind: str, points: list[list[float]], colours: list[str], width: float) -> Shape:
    flat = [round(value, 1) for point in points for value in point]
    return {"kind": kind, "points": flat, "colours": colours, "width": width}


def paint(image: Array, layers: Layers) -> Array:
    """A copy of the picture with the shapes drawn in."""
    image = image.copy()
    unit = max(image.shape[:2]) / 1000
    for shape in (shape for layer in layers.values() for shape in layer):
        points = [(round(x), round(y)) for x, y in zip(shape["points"][::2], shape["points"][1::2], strict=True)]
        colours = [tuple(bytes.fromhex(colour[1:])[::-1]) for colour in shape["colours"]]
        width = max(1, round(shape["width"] * unit))
        if shape["kind"] == "text":
            scale = cv2.getFontScaleFromHeight(cv2.FONT_HERSHEY_SIMPLEX, width)
            (length, _), _ = cv2.getTextSize(shape["text"], cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
            x, y, pad = points[0][0] - length // 2, points[0][1] + 2 * width, width // 3
            cv2.rectangle(image, (x - pad, y - width - pad), (x + length + pad, y + pad), colours[0], cv2.FILLED)
            cv2.putText(image, shape["text"], (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, (0, 0, 0), 1, cv2.LINE_AA)
        elif shape["kind"] == "dots":
            for point in points:
                cv2.circle(image, point, (width + 1) // 2, colours[0], cv2.FILLED, cv2.LINE_AA)
        else:
            for index in range(len(points) - 1):
                cv2.line(image, points[index], points[index + 1], colours[index % len(colours)], width, cv2.LINE_AA)
    return image
