"""The one chain from a picture to a result."""

from collections.abc import Generator, Iterable, Sequence
from os import PathLike

from signcam.analysis.observer import HeadBox, Observer
from signcam.analysis.results import Result
from signcam.analysis.scorer import Scorer
from signcam.core.values import Array
from signcam.media.decoding import Frame
from signcam.segmenters.model import Model
from signcam.segmenters.values import Span


class Analyzer:
    """Follows everyone through one video.

    `process` answers at once, with provisional scores. A frame's scores settle within half a second; after each call,
    `settled` holds the earlier frames whose scores have just become final.

    `model` is a file made by `signcam train`; `hand` is "auto", "left" or "right"; `head_box` is (x, y, w, h) in the
    first picture, and names the person to follow for good; `words` are those that are likely to be spelled.
    """

    def __init__(
        self,
        model: Model | str | PathLike[str] | None = None,
        hand: str = "auto",
        head_box: HeadBox | None = None,
        words: Sequence[str] = (),
    ) -> None:
        self.observer = Observer(hand, head_box)
        self.scorer = Scorer((model if isinstance(model, Model) else Model.load(model)).complete(), words)
        self.settled: list[Result] = []
        self.scorer.model.reads.language.log_chance("")  # fills its tables, or the first word would stall the video

    @property
    def spans(self) -> list[Span]:
        """Everyone's spans that have ended, on every tier. The list grows until it is cleared."""
        return self.scorer.spans

    @property
    def under_way(self) -> list[Span]:
        """The spans that have begun and not yet ended, with the letters read so far."""
        return self.scorer.under_way

    def process(self, image: Array, time: float) -> Result:
        """Analyse a BGR picture taken at `time` seconds."""
        seen = self.observer.observe(image, time)
        self.settled = self.scorer.update(seen)
        return self.scorer.provisional(seen)

    def finish(self) -> list[Result]:
        """Settle the last frames, at the end of the video."""
        self.settled = self.scorer.finish()
        return self.settled

    def run(self, frames: Iterable[Frame]) -> Generator[Result, None, None]:
        """The settled result of every frame, in order."""
        for frame in frames:
            yield from self.scorer.update(self.observer.observe(frame.image, frame.time))
        yield from self.finish()
