"""What goes into a segmenter and what comes out."""

from dataclasses import dataclass

from signcam.core.values import Array, Hand, Head

CONTOUR_POINTS = 100
FINGERSPELLING, NOD, SHAKE = "fingerspelling", "nod", "shake"


@dataclass(frozen=True, eq=False)
class Contour:
    """A hand's outline: 100 equally spaced points in pixels, clockwise from the wrist, and the curvature at each.

    Curvature is normalised for size, positive where the outline bulges. In an Analyzer's results, `change` holds the
    four distances between the curvatures of the last five frames, oldest first.
    """

    points: Array
    curvature: Array
    change: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Observation:
    """All that was seen of one person in one frame. The contour is the dominant hand's."""

    time: float
    head: Head | None
    hands: tuple[Hand, ...]
    contour: Contour | None


@dataclass(frozen=True, slots=True)
class Score:
    """One tier's verdict on the frame at `time`. `raw` is the views' vote and `value` is smoothed, from -1 to 1."""

    time: float
    raw: float
    value: float
    label: bool


Scores = dict[str, Score]  # by tier


@dataclass(frozen=True)
class Letter:
    letter: str
    time: float


@dataclass(frozen=True)
class Reading:
    """What was spelled. `confidence` is the chance that the word is exactly right; `alternatives` are the next best."""

    word: str
    confidence: float
    letters: tuple[Letter, ...] = ()
    alternatives: tuple[str, ...] = ()


@dataclass(frozen=True)
class Span:
    """A suggested stretch of one person's tier, in seconds. Confidence is 0 to 1.

    `hand` is "left" or "right" on a tier that needs a hand. Only fingerspelling has a `reading`.
    """

    start: float
    end: float
    confidence: float
    tier: str = FINGERSPELLING
    person: int = 1
    hand: str = ""
    reading: Reading | None = None

    @property
    def value(self) -> str:
        return self.reading.word if self.reading else ""
