"""What goes into a segmenter and what comes out."""

from dataclasses import dataclass

from signcam.core.values import Array, Hand, Head

CONTOUR_POINTS = 100


@dataclass(frozen=True, eq=False)
class Contour:
    """A hand's outline: 100 equally spaced points in pixels, clockwise from the wrist, and the curvature at each.

    Curvature is normalised for size, positive where the outline bulges.
    """

    points: Array
    curvature: Array


@dataclass(frozen=True)
class Observation:
    """All that was seen in one frame. The contour is the dominant hand's."""

    time: float
    head: Head | None
    hands: tuple[Hand, ...]
    contour: Contour | None


@dataclass(frozen=True)
class Score:
    """The verdict on the frame at `time`. `raw` is the views' vote and `value` is smoothed; both run from -1 to 1."""

    time: float
    raw: float
    value: float
    label: bool


@dataclass(frozen=True)
class Span:
    """A stretch of fingerspelling, in seconds. Confidence is 0 to 1."""

    start: float
    end: float
    confidence: float
