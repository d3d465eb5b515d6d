"""Runs the Analyzer beside the event loop, always on the newest frame."""

import logging
import time
from collections.abc import Callable

from signcam.analysis.analyzer import Analyzer
from signcam.analysis.results import Result
from signcam.media.decoding import Frame
from signcam.segmenters.model import Model
from signcam.stream.live.frame_message import frame_message
from signcam.stream.live.newest import Newest, Worker

log = logging.getLogger(__name__)

FAULT_SHOWN_S = 10.0


class LiveAnalysis:
    """Only the worker thread touches the Analyzer, so changes from the page fall between two frames.

    `on_result` gets each frame with its provisional result and its message for the page (None unless `watched`).
    `on_settled` gets results as they become final.
    """

    def __init__(
        self,
        model: Model,
        hand: str,
        on_result: Callable[[Frame, Result, bytes | None], None],
        on_settled: Callable[[list[Result]], None],
    ) -> None:
        self.frames: Newest[Frame] = Newest()
        self.analysed, self.faults = 0, 0
        self.hand, self.watched = hand, False
        self._on_result, self._on_settled = on_result, on_settled
        self._analyzer = Analyzer(model, hand)
        self.manifold = self._analyzer.observer.heads.pose_map()["points"]
        self._worker = Worker("analysis")
        self._shown: Frame | None = None
        self._fault, self._fault_until = "", 0.0

    @property
    def fault(self) -> str:
        """What went wrong in the last few seconds, if anything."""
        return self._fault if time.monotonic() < self._fault_until else ""

    async def run(self) -> None:
        async for frame in self.frames:
            try:
                result, settled, message = await self._worker.run(self._process, frame)
            except Exception as error:
                repeated = bool(self.fault)
                self._note(error)
                if repeated:  # its own state may be what is broken
                    await self.settle(new_scene=True)
                continue
            self.analysed += 1
            self._shown = frame
            self._on_result(frame, result, message)
            self._on_settled(settled)

    async def follow(self, x: float, y: float) -> bool:
        """Follow the head at a point, given in shares of the picture's width and height."""
        if self._shown is None:
            return False
        image = self._shown.image
        height, width = image.shape[:2]
        return await self._worker.run(lambda: self._analyzer.observer.choose(image, x * width, y * height) is not None)

    def use_hand(self, hand: str) -> None:
        self.hand = hand
        self._worker.run(lambda: setattr(self._analyzer.observer.hands, "dominant", hand))

    def use_model(self, model: Model) -> None:
        self._worker.run(lambda: setattr(self._analyzer.scorer, "model", model))

    async def settle(self, new_scene: bool = False) -> None:
        """Settle the waiting frames, since no more are coming for now. In a new scene, also forget the signer."""
        if new_scene:
            self.frames.clear()
        try:
            self._on_settled(await self._worker.run(self._finish, new_scene))
        except Exception as error:
            self._note(error)
        if new_scene:
            self._shown = None

    def stop(self) -> None:
        self._worker.stop()

    def _process(self, frame: Frame) -> tuple[Result, list[Result], bytes | None]:
        result = self._analyzer.process(frame.image, frame.time)
        settled = self._analyzer.settled
        self._analyzer.spans.clear()
        if not self.watched:
            return result, settled, None
        return (
            result,
            settled,
            frame_message(frame, result, settled, self._analyzer.observer.heads.pose_map(result.person)["near"]),
        )

    def _finish(self, new_scene: bool) -> list[Result]:
        analyzer, model = self._analyzer, self._analyzer.scorer.model
        if new_scene:
            self._analyzer = Analyzer(model, self.hand)
        return analyzer.finish()

    def _note(self, error: Exception) -> None:
        self.faults += 1
        if not self.fault:  # one traceback in a while is enough
            log.error("A frame could not be analysed", exc_info=error)
            self._fault = f"A frame could not be analysed ({type(error).__name__}: {error}). The video goes on."
            self._fault_until = time.monotonic() + FAULT_SHOWN_S
