"""Turns what the user gave, a box or a click, into a head."""

import math
from collections.abc import Sequence

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Box
from signcam.trackers.head.faces import HAND_SCORE, Faces
from signcam.trackers.head.geometry import MIN_PIXELS, change_between, head_around, share_inside, size_of, unmoved
from signcam.trackers.head.model import HeadModel
from signcam.trackers.head.outline import USUAL_OUTLINE, settled_outline
from signcam.trackers.network import Patch

CLICK_REACH = 1.5  # head sizes
AGREEING = 3


def checked_box(numbers: Sequence[float], image: Array) -> Box:
    try:
        box = Box(*map(float, numbers))
    except (TypeError, ValueError):
        raise SigncamError("A head box must be four numbers: x, y, width and height.") from None
    height, width = image.shape[:2]
    name = ",".join(f"{number:g}" for number in box)
    if not all(map(math.isfinite, box)) or min(box.width, box.height) < MIN_PIXELS:
        raise SigncamError(
            f"The head box {name} must have a place, and a width and height of at least {MIN_PIXELS} pixels."
        )
    if share_inside(box, image) < 0.25:
        raise SigncamError(f"The head box {name} lies mostly or wholly outside the {width}×{height} picture.")
    return box


def reach(head: Box, x: float, y: float) -> float:
    """From the head's centre to the pixel, in head sizes."""
    return math.dist(head.centre, (x, y)) / size_of(head)


def head_near(model: HeadModel, faces: Faces, image: Array, x: float, y: float) -> Box | None:
    """A face at or near the pixel, or else the outline of a head around it."""
    height, width = image.shape[:2]
    side = max(height, width)
    patches = Patch(width / 2, height / 2, side), Patch(x, y, side / 3), Patch(x, y, side / 8)
    heads = [head_around(face.box) for face in faces.search(image, patches) if face.score > HAND_SCORE]
    if heads and reach(nearest := min(heads, key=lambda head: reach(head, x, y)), x, y) < CLICK_REACH:
        return nearest
    sizes = [min(height, width) * 0.5 * 0.75**power for power in range(8)]
    outlines = [settled_outline(model.outline, image, Box.around((x, y), size, size)) for size in sizes]
    around = sorted((each for each in outlines if each and reach(each, x, y) < 0.65), key=size_of)
    # A head is found from several starting sizes; a chance match seldom is.
    agreed = (each for each in around if sum(_agree(each, other) for other in around) >= AGREEING)
    if outline := next(agreed, None):
        return unmoved(_head_on(model, image, outline) or outline, USUAL_OUTLINE)
    return None


def _agree(one: Box, other: Box) -> bool:
    return max(map(abs, change_between(one, other))) < 0.2


def _head_on(model: HeadModel, image: Array, outline: Box) -> Box | None:
    """A back has much the outline of a head. It shows itself by the smaller head on top."""
    for share in 0.35, 0.5:
        start = Box.around((outline.centre[0], outline.y - share * outline.width / 2), *[share * outline.width] * 2)
        head = settled_outline(model.outline, image, start)
        if head and 0.25 < head.width / outline.width < 0.7:
            right, down, _, _ = change_between(outline, head)
            if abs(right) < 0.3 and -1 < down < -0.4:
                return head
    return None
