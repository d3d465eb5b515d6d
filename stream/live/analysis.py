"""Runs the Analyzer beside the event loop, always on the newest frame."""

import logging
import time
from collections.abc import Callable, Sequence

from signcam.media.decoding import Frame
from signcam.segmenters.model import Model
from signcam.stream.live.cast import Cast
from signcam.stream.live.newest import Newest, Worker
from signcam.stream.live.scene import Analysed, News, Scene

log = logging.getLogger(__name__)

FAULT_SHOWN_S = 10.0


class LiveAnalysis:
    """Only the worker thread touches the Scene, so changes from the page fall between two frames."""

    def __init__(
        self, model: Model, hand: str, on_result: Callable[[Analysed], None], on_news: Callable[[News], None]
    ) -> None:
        self.frames: Newest[Frame] = Newest()
        self.analysed, self.faults, self.watched = 0, 0, False
        self.cast, self.model = Cast(hand), model
        self._on_result, self._on_news = on_result, on_news
        self._scene = Scene(model, hand)
        self.manifold = self._scene.analyzer.observer.heads.pose_map()["points"]
        self._worker = Worker("analysis")
        self._fault, self._fault_until = "", 0.0

    @property
    def fault(self) -> str:
        """What went wrong in the last few seconds, if anything."""
        return self._fault if time.monotonic() < self._fault_until else ""

    async def run(self) -> None:
        async for frame in self.frames:
            try:
                analysed, news = await self._worker.run(self._process, frame)
            except Exception as error:
                repeated = bool(self.fault)
                self._note(error)
                if repeated:  # its own state may be what is broken
                    await self.settle(new_scene=True)
                continue
            self.analysed += 1
            self._on_result(analysed)
            self._tell(news)

    async def person_at(self, x: float, y: float) -> int | None:
        """Whose head is at a point, given in shares of the picture's width and height."""
        if (number := await self._worker.run(lambda: self._scene.person_at(x, y))) is not None:
            self.cast.admit(number)
        return number

    def use_cast(self) -> None:
        """Call after changing `cast`."""
        wishes = list(self.cast.entries.values()), self.cast.chosen, self.cast.hand
        self._worker.run(lambda: self._scene.direct(*wishes))

    def use_model(self, model: Model) -> None:
        self.model = model
        self._worker.run(lambda: setattr(self._scene.analyzer.scorer, "model", model))

    def use_words(self, words: Sequence[str]) -> None:
        self._worker.run(lambda: setattr(self._scene.analyzer.scorer, "words", words))

    async def settle(self, new_scene: bool = False) -> None:
        """Settle the waiting frames, since no more are coming for now. In a new scene, also forget the people."""
        if new_scene:
            self.frames.clear()
        try:
            self._tell(await self._worker.run(self._finish, new_scene, self.cast.hand))
        except Exception as error:
            self._note(error)
        if new_scene:
            self.cast.clear()
            self.use_cast()

    def stop(self) -> None:
        self._worker.stop()

    def _process(self, frame: Frame) -> tuple[Analysed, News]:
        return self._scene.process(frame, self.watched)

    def _finish(self, new_scene: bool, hand: str) -> News:
        scene, scorer = self._scene, self._scene.analyzer.scorer
        if new_scene:
            self._scene = Scene(scorer.model, hand, scorer.words, scene.next_number)
        try:
            return scene.finish()
        except Exception as error:
            self._note(error)
            return scene.abandon()

    def _tell(self, news: News) -> None:
        for event in news.events:
            self.cast.note(event)
        self._on_news(news)

    def _note(self, error: Exception) -> None:
        self.faults += 1
        if not self.fault:  # one traceback in a while is enough
            log.error("A frame could not be analysed", exc_info=error)
            self._fault = f"A frame could not be analysed ({type(error).__name__}: {error}). The video goes on."
            self._fault_until = time.monotonic() + FAULT_SHOWN_S
