"""Moving boxes, and rates that are set in seconds."""

import math
from collections.abc import Iterable

from signcam.core.values import Array, Box

MIN_PIXELS = 6
HEAD_ASPECT = 0.95 / 1.2
TREMBLE, SIZE_TREMBLE = 0.01, 0.03
STEADY_S, STEADY_SIZE_S = 0.25, 0.5


def gain(step_s: float, time_constant_s: float) -> float:
    """The share of a gap to close in one step. Two half steps close as much as a whole one."""
    return 1 - math.exp(-step_s / time_constant_s)


def size_of(box: Box) -> float:
    return math.sqrt(box.width * box.height)


def moved(box: Box, change: Iterable[float]) -> Box:
    """`change` is right and down in the box's own widths and heights, then the logarithms of its growth."""
    right, down, wider, taller = map(float, change)
    centre = box.x + (0.5 + right) * box.width, box.y + (0.5 + down) * box.height
    return Box.around(centre, box.width * math.exp(wider), box.height * math.exp(taller))


def unmoved(box: Box, change: Array) -> Box:
    """The box that `change` would turn into this one."""
    return moved(box, change_between(moved(box, change), box))


def change_between(box: Box, other: Box) -> tuple[float, float, float, float]:
    """The change that `moved` needs to turn `box` into `other`."""
    right = (other.x + other.width / 2 - box.x) / box.width - 0.5
    down = (other.y + other.height / 2 - box.y) / box.height - 0.5
    return right, down, math.log(other.width / box.width), math.log(other.height / box.height)


def grown(box: Box, factor: float) -> Box:
    return moved(box, (0, 0, math.log(factor), math.log(factor)))


def square(box: Box, factor: float = 1) -> Box:
    side = size_of(box) * factor
    return Box.around(box.centre, side, side)


def apart(box: Box, other: Box) -> float:
    """The distance between the centres, in sizes of the first box."""
    return math.hypot(*change_between(box, other)[:2])


def same_place(head: Box, other: Box, within: float = 0.5) -> bool:
    return min(apart(head, other), apart(other, head)) < within and 0.4 < size_of(head) / size_of(other) < 2.5


def share_inside(box: Box, image: Array) -> float:
    height, width = image.shape[:2]
    across = max(min(box.x + box.width, width) - max(box.x, 0), 0)
    down = max(min(box.y + box.height, height) - max(box.y, 0), 0)
    return across * down / (box.width * box.height)


def head_around(face: Box) -> Box:
    """The box reported for a head that the tracker found itself: cheek to cheek, hairline to chin."""
    return Box.around((face.x + face.width / 2, face.y + 0.4 * face.height), 0.95 * face.width, 1.2 * face.width)


def signing_space(head: Box) -> Box:
    """The head, and where its owner's hands may be."""
    return moved(head, (0, 2.1, 1.55, 1.8))


def steadied(shown: Box, box: Box, step_s: float) -> Box:
    """Follow `box` slowly while it trembles, and at once when it really moves."""
    right, down, wider, taller = change_between(shown, box)
    place = gain(step_s * (1 + (math.hypot(right, down) / TREMBLE) ** 2), STEADY_S)
    size = gain(step_s * (1 + (math.hypot(wider, taller) / SIZE_TREMBLE) ** 2), STEADY_SIZE_S)
    return moved(shown, (place * right, place * down, size * wider, size * taller))


def refitted(box: Box, shape: tuple[int, ...], new_shape: tuple[int, ...]) -> Box:
    """Cameras change size by scaling, and change shape by cutting the sides. A search mends any other case."""
    zoom = new_shape[0] / shape[0]
    x, y, across, down = (number * zoom for number in box)
    return Box(x + (new_shape[1] - shape[1] * zoom) / 2, y, across, down)


def bounded(box: Box, image: Array, aspect: float, pull: float) -> Box:
    """The box at a sound size, at least partly in the picture, and pulled toward this aspect by a share of the way.

    A head that rises out of the picture comes down again, so the box waits for it at the top.
    """
    height, width = image.shape[:2]
    zoom = min(max(size_of(box), MIN_PIXELS), 2 * max(height, width)) / size_of(box)
    stretch = (aspect * box.height / box.width) ** (pull / 2)
    across, down = box.width * zoom * stretch, box.height * zoom / stretch
    x = min(max(box.x + box.width / 2, -across / 4), width + across / 4)
    y = min(max(box.y + box.height / 2, 0.3 * down), height + down / 4)
    return Box.around((x, y), across, down)
