"""Joins one source to the analysis, the encoders, the recording and the audience."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, Self, TypeVar

from signcam.analysis.results import Result
from signcam.core.errors import SigncamError
from signcam.core.values import Array
from signcam.media.clock import Clock
from signcam.media.decoding import Frame
from signcam.media.encoding import LONGEST_SIDE, H264Encoder, JpegEncoder, full_quality, letterbox, shrink
from signcam.segmenters.model import Model
from signcam.sessions.store import SessionStore
from signcam.stream.live.analysis import LiveAnalysis
from signcam.stream.live.capture import Capture
from signcam.stream.live.lanes import Lane
from signcam.stream.live.newest import Newest
from signcam.stream.live.publisher import Publisher
from signcam.stream.live.recording import Recording
from signcam.stream.live.supervision import Supervisor
from signcam.stream.sources import BrowserSource, Source
from signcam.stream.sources.address import Address

log = logging.getLogger(__name__)

T = TypeVar("T")

FIRST_ANSWER_WAIT_S = 3.0
SETTLING_WAIT_S = 5.0


class Pipeline:
    """An async context manager. Everything here runs on the event loop, and hands blocking work to threads."""

    def __init__(
        self, source: Source, store: SessionStore, model: Model, hand: str = "auto", publish: Address | None = None
    ) -> None:
        self.clock = Clock()
        self.analysis = LiveAnalysis(model, hand, self._on_result, self._on_settled)
        self.lanes = {
            "full": Lane(full_quality()),
            "thin": Lane(H264Encoder(640, crf=27, bits_per_pixel=1.3)),
            "jpeg": Lane(JpegEncoder(1280, quality=75)),
            "thin jpeg": Lane(JpegEncoder(480, quality=50)),
        }
        self.watchers: set[Callable[[bytes], None]] = set()
        self.provisional_readers: set[Newest[Result]] = set()
        self.settled_readers: set[Newest[Result]] = set()
        self.recording: Recording | None = None
        self._source, self._store = source, store
        self._publisher = Publisher(publish, full_quality()) if publish else None
        self._closing: set[Recording] = set()
        self._recording_trouble = ""
        self._captured = 0
        self._switching = asyncio.Lock()
        self._analysing, self._publishing = Supervisor("Analysis"), Supervisor("Publishing")
        self._sharing = Supervisor("Passing frames and results on")
        self._supervisors = [self._analysing, self._publishing, self._sharing]
        self._supervisors += [lane.supervisor for lane in self.lanes.values()]
        self._stages: set[asyncio.Task[None]] = set()
        self._chores: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        _spawn(self._analysing.run(self.analysis.run), self._stages)
        for lane in self.lanes.values():
            _spawn(lane.supervisor.run(lane.run), self._stages)
        if self._publisher:
            _spawn(self._publishing.run(self._publisher.run), self._stages)
        self.capture = self._capture(self._source)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.capture.stop()
        await self._settle()
        await self.stop_recording()
        await asyncio.gather(*self._chores)
        for stage in self._stages:
            stage.cancel()
        await asyncio.gather(*self._stages, return_exceptions=True)
        self.analysis.stop()

    async def check_source(self, stop: asyncio.Event) -> None:
        """Raise the source's first trouble, unless it is the kind that waiting mends."""
        waits = [asyncio.create_task(event.wait()) for event in (self.capture.answered, stop)]
        await asyncio.wait(waits, timeout=FIRST_ANSWER_WAIT_S, return_when=asyncio.FIRST_COMPLETED)
        waits[1].cancel()
        self.capture.answered.set()
        state = self.capture.state
        if state == "failed" or (state == "waiting" and not self.capture.source.worth_waiting_for):
            raise SigncamError(self.capture.message)

    async def switch(self, source: Source) -> None:
        async with self._switching:
            await self.capture.stop()
            await self._settle(new_scene=True)
            self._analysing.gave()  # the old source's last frame is no longer owed
            self.capture = self._capture(source)
            self.capture.answered.set()

    def start_recording(self, title: str = "", signer: str = "") -> None:
        if self.recording is not None:
            return

        def fail(message: str) -> None:
            log.error(message)
            self._recording_trouble = message
            if self.recording is recording:
                self._end(recording, wait_for_results=False)

        details = {"title": title, "signer": signer, "source": self.capture.source.name}
        self.recording = recording = Recording(self._store, details, fail)
        self._recording_trouble = ""
        self.lanes["full"].add(recording.add_packet)

    async def stop_recording(self) -> str | None:
        """The session's ID, once it is whole on disk."""
        if (recording := self.recording) is None:
            return None
        await asyncio.shield(self._end(recording, wait_for_results=True))
        return recording.id

    @property
    def healthy(self) -> bool:
        """Whether pictures arrive, and come out of every stage."""
        return self.capture.state == "live" and not any(each.stalled for each in self._supervisors)

    def status(self) -> dict[str, Any]:
        capture, recording = self.capture, self.recording
        troubles = [self._recording_trouble, self.analysis.fault, self._publisher and self._publisher.trouble]
        troubles += [supervisor.trouble for supervisor in self._supervisors]
        return {
            "time": self.clock.now(),
            "source": {
                "name": capture.source.name,
                "state": capture.state,
                "message": capture.message,
                "wants_camera": isinstance(capture.source, BrowserSource) and not capture.source.has_sender,
            },
            "recording": recording and {"id": recording.id, "seconds": recording.seconds},
            "hand": self.analysis.hand,
            "troubles": [trouble for trouble in dict.fromkeys(troubles) if trouble],
            "frames": {
                "captured": self._captured,
                "analysed": self.analysis.analysed,
                "skipped": self.analysis.frames.skipped,
                "failed": self.analysis.faults,
                "encoded": sum(lane.encoded for lane in self.lanes.values()),
            },
        }

    def _capture(self, source: Source) -> Capture:
        def settle() -> None:
            _spawn(self._settle(), self._chores)

        return Capture(source, self.clock, self._prepare, self._on_frame, settle)

    async def _settle(self, new_scene: bool = False) -> None:
        """Analysis that is stuck must not keep a recording from closing, nor the source from changing."""
        await asyncio.wait([_spawn(self.analysis.settle(new_scene), self._stages)], timeout=SETTLING_WAIT_S)

    def _end(self, recording: Recording, wait_for_results: bool) -> asyncio.Task[None]:
        self.recording = None
        self.lanes["full"].remove(recording.add_packet)
        self._closing.add(recording)
        closing = _spawn(recording.close(wait_for_results), self._chores)
        closing.add_done_callback(lambda _: self._closing.discard(recording))
        return closing

    def _prepare(self, image: Array) -> Array:
        """Runs in the capture thread. A recording keeps its first size, whatever the source does later."""
        recording = self.recording
        return letterbox(image, recording.size) if recording and recording.size else shrink(image, LONGEST_SIDE)

    def _on_frame(self, frame: Frame) -> None:
        self._captured += 1
        self._analysing.took()
        self.analysis.watched = bool(self.watchers)
        self._share(frame, [self.analysis.frames.put, *(lane.offer for lane in self.lanes.values())])

    def _on_result(self, frame: Frame, result: Result, message: bytes | None) -> None:
        self._analysing.gave()
        if message is not None:
            self._share(message, self.watchers)
        self._share(result, (reader.put for reader in self.provisional_readers))
        if self._publisher:
            self._publisher.analysed.put((frame, result))

    def _on_settled(self, results: list[Result]) -> None:
        self._share(results, (each.add_results for each in [self.recording, *self._closing] if each))
        for result in results:
            self._share(result, (reader.put for reader in self.settled_readers))

    def _share(self, item: T, takers: Iterable[Callable[[T], None]]) -> None:
        """One taker's fault costs the others nothing."""
        for taker in list(takers):
            with self._sharing.guard():
                taker(item)


def _spawn(work: Coroutine[Any, Any, None], group: set[asyncio.Task[None]]) -> asyncio.Task[None]:
    task = asyncio.create_task(work)
    group.add(task)
    task.add_done_callback(group.discard)
    return task
