"""The one chain from a picture to a result, shared by live video, file analysis, training and evaluation."""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from itertools import starmap
from os import PathLike
from pathlib import Path
from typing import Any

import cv2

from signcam.analysis.results import Result
from signcam.core.errors import SigncamError
from signcam.core.values import Array, Hand, Head, as_bgr
from signcam.media.decoding import Frame
from signcam.segmenters.contour import ContourTracker
from signcam.segmenters.model import Model
from signcam.segmenters.segmenter import Segmenter
from signcam.segmenters.values import Observation, Scores
from signcam.trackers import HandTracker, HeadTracker

Hands = tuple[Hand, ...]
Stage = Callable[[Iterator[Any]], AbstractContextManager[Iterator[Any]]]


class Observer:
    """The half of the analysis that needs no fingerspelling model: head, hands and contour."""

    def __init__(self, hand: str = "auto", head_box: tuple[float, float, float, float] | None = None) -> None:
        cv2.setNumThreads(1)  # on crops this small, OpenCV's pool spends more CPU waiting than working
        self.head_tracker = HeadTracker()
        self.hand_tracker = HandTracker(hand)
        self.contour_tracker = ContourTracker()
        self._head_box = head_box
        self._time = -math.inf

    def observe(self, image: Array, time: float) -> Observation:
        return self._outline(*self._find_hands(*self._find_head(image, time)))

    def observe_all(self, frames: Iterable[Frame], stage: Stage = nullcontext) -> Generator[Observation, None, None]:
        """With `stage=ahead`, head, hands and contour each get a thread. The observations are the same."""
        with (
            stage(self._find_head(frame.image, frame.time) for frame in frames) as heads,
            stage(starmap(self._find_hands, heads)) as hands,
        ):
            yield from starmap(self._outline, hands)

    def _find_head(self, image: Array, time: float) -> tuple[Array, float, Head | None]:
        image, time = as_bgr(image), float(time)
        if not math.isfinite(time):
            raise SigncamError(f"A picture's time must be a number of seconds, not {time}.")
        if time < self._time:
            raise SigncamError(f"Times must not go back, but {time} follows {self._time}. Use one Analyzer a video.")
        if self._head_box is not None:
            self.head_tracker.start(image, self._head_box)
        self._head_box, self._time = None, time
        return image, time, self.head_tracker.update(image, time)

    def _find_hands(self, image: Array, time: float, head: Head | None) -> tuple[Array, float, Head | None, Hands]:
        return image, time, head, tuple(self.hand_tracker.update(image, time, head))

    def _outline(self, image: Array, time: float, head: Head | None, hands: Hands) -> Observation:
        return Observation(time, head, hands, self.contour_tracker.update(image, time, hands, head))


class Analyzer:
    """Follows one signer through one video.

    `process` answers at once, with a provisional fingerspelling score. A frame's score settles within half a
    second; after each call, `settled` holds the earlier frames whose scores have just become final.

    `model` is a file made by `signcam train`; `hand` is "auto", "left" or "right"; `head_box` is (x, y, w, h) in the
    first picture, for when the most prominent face is not the signer's.
    """

    def __init__(
        self,
        model: Model | str | PathLike[str] | None = None,
        hand: str = "auto",
        head_box: tuple[float, float, float, float] | None = None,
    ) -> None:
        self.observer = Observer(hand, head_box)
        self.head_tracker = self.observer.head_tracker
        self.hand_tracker = self.observer.hand_tracker
        self.segmenter = Segmenter(model if isinstance(model, Model) else Model.load(Path(model) if model else None))
        self.settled: list[Result] = []
        self._waiting: deque[Result] = deque()
        self._count = 0

    def process(self, image: Array, time: float) -> Result:
        """Analyse a BGR picture taken at `time` seconds."""
        return self._score(self.observer.observe(image, time))

    def _score(self, seen: Observation) -> Result:
        scores = self.segmenter.update(seen)
        result = Result(
            self._count, seen.time, seen.head, seen.hands, seen.contour, self.segmenter.provisional["fingerspelling"]
        )
        self._count += 1
        self._waiting.append(result)
        self._settle(scores)
        return result

    def finish(self) -> list[Result]:
        """Settle the last frames, at the end of the video."""
        self._settle(self.segmenter.finish())
        return self.settled

    def run(self, frames: Iterable[Frame], stage: Stage = nullcontext) -> Generator[Result, None, None]:
        """The settled result of every frame, in order."""
        with closing(self.observer.observe_all(frames, stage)) as observations:
            for seen in observations:
                self._score(seen)
                yield from self.settled
        yield from self.finish()

    def _settle(self, scores: list[Scores]) -> None:
        self.settled = [replace(self._waiting.popleft(), fingerspelling=score["fingerspelling"]) for score in scores]
