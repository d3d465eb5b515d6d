"""Joins one source to the analysis, the encoders, the recording and the audience."""

import asyncio
from collections.abc import Coroutine, Sequence
from typing import Any, Self

from signcam.core.errors import SigncamError
from signcam.core.values import Array
from signcam.media.clock import Clock
from signcam.media.decoding import Frame
from signcam.media.encoding import LONGEST_SIDE, H264Encoder, JpegEncoder, full_quality, letterbox, shrink
from signcam.segmenters.model import Model
from signcam.sessions.store import SessionStore
from signcam.stream.live.analysis import LiveAnalysis
from signcam.stream.live.audience import Audience
from signcam.stream.live.capture import Capture
from signcam.stream.live.lanes import Lane
from signcam.stream.live.publisher import Publisher
from signcam.stream.live.recordings import Recordings
from signcam.stream.live.scene import Analysed, News
from signcam.stream.live.supervision import Supervisor
from signcam.stream.live.transcript import Transcript
from signcam.stream.sources import BrowserSource, Source
from signcam.stream.sources.address import Address

FIRST_ANSWER_WAIT_S = 3.0
SETTLING_WAIT_S = 5.0


class Pipeline:
    """An async context manager. Everything here runs on the event loop, and hands blocking work to threads."""

    def __init__(
        self, source: Source, store: SessionStore, model: Model, hand: str = "auto", publish: Address | None = None
    ) -> None:
        self.clock = Clock()
        self.analysis = LiveAnalysis(model, hand, self._on_result, self._on_news)
        self.lanes = {
            "full": Lane(full_quality()),
            "thin": Lane(H264Encoder(640, crf=27, bits_per_pixel=1.3)),
            "jpeg": Lane(JpegEncoder(1280, quality=75)),
            "thin jpeg": Lane(JpegEncoder(480, quality=50)),
        }
        self.audience, self.transcript = Audience(), Transcript()
        self.recordings = Recordings(store, self.lanes["full"], self.clock, self.analysis.cast)
        self.words: Sequence[str] = ()
        self.model_name = ""
        self._source, self._publisher = source, Publisher(publish, full_quality()) if publish else None
        self._learners: set[object] = set()
        self._captured, self._words_edition, self._finished = 0, 0, False
        self._switching = asyncio.Lock()
        self._analysing, self._publishing = Supervisor("Analysis"), Supervisor("Publishing")
        self._supervisors = [self._analysing, self._publishing, self.audience.supervisor]
        self._supervisors += [lane.supervisor for lane in self.lanes.values()]
        self._stages: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        self._spawn(self._analysing.run(self.analysis.run))
        for lane in self.lanes.values():
            self._spawn(lane.supervisor.run(lane.run))
        if self._publisher:
            self._spawn(self._publishing.run(self._publisher.run))
        self.capture = self._capture(self._source)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.finish()
        for stage in self._stages:
            stage.cancel()
        await asyncio.gather(*self._stages, return_exceptions=True)
        self.analysis.stop()

    async def finish(self) -> None:
        """Stop the source, tell the audience the last of it, and close any recording."""
        if not self._finished:
            self._finished = True
            await self.capture.stop()
            await self._settle()
        await self.recordings.close()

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

    def start_recording(self, **details: str) -> None:
        self.recordings.start(self.capture.source.name, self.words, **details)

    def use_model(self, model: Model, name: str) -> None:
        self.model_name = name
        self.analysis.use_model(model)

    def use_cast(self) -> None:
        """Call after changing `analysis.cast`."""
        self.analysis.use_cast()
        self.recordings.note_people()
        self.transcript.rename({number: entry.name for number, entry in self.analysis.cast.entries.items()})

    def expect(self, words: Sequence[str]) -> None:
        self.words, self._words_edition = words, self._words_edition + 1
        self.analysis.use_words(() if self._learners else words)
        if self.recordings.current:
            self.recordings.current.expect(words)

    def practise(self, learner: object, is_on: bool) -> None:
        """While anyone practises, no word is expected: the reader would lean towards the one that is shown."""
        if is_on != (learner in self._learners):
            self._learners ^= {learner}
            self.analysis.use_words(() if self._learners else self.words)

    @property
    def healthy(self) -> bool:
        """Whether pictures arrive, and come out of every stage."""
        return self.capture.state == "live" and not any(each.stalled for each in self._supervisors)

    def status(self) -> dict[str, Any]:
        capture, cast = self.capture, self.analysis.cast
        troubles = [self.recordings.trouble, self.analysis.fault, self._publisher and self._publisher.trouble]
        troubles += [supervisor.trouble for supervisor in self._supervisors]
        return {
            "time": self.clock.now(),
            "source": {
                "name": capture.source.name,
                "state": capture.state,
                "message": capture.message,
                "wants_camera": isinstance(capture.source, BrowserSource) and not capture.source.has_sender,
            },
            **self.recordings.status(has_picture=capture.state == "live"),
            "model": self.model_name,
            "tiers": list(self.analysis.model.tiers),
            "words": {"count": len(self.words), "edition": self._words_edition, "set_aside": bool(self._learners)},
            "people": cast.rows(self.clock.now()),
            "chosen": cast.chosen,
            "hand": cast.hand,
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
            self._spawn(self.analysis.settle())

        return Capture(source, self.clock, self._prepare, self._on_frame, settle)

    async def _settle(self, new_scene: bool = False) -> None:
        """Analysis that is stuck must not keep a recording from closing, nor the source from changing."""
        await asyncio.wait([self._spawn(self.analysis.settle(new_scene))], timeout=SETTLING_WAIT_S)

    def _prepare(self, image: Array) -> Array:
        """Runs in the capture thread. A recording keeps its first size, whatever the source does later."""
        recording = self.recordings.current
        return letterbox(image, recording.size) if recording and recording.size else shrink(image, LONGEST_SIDE)

    def _on_frame(self, frame: Frame) -> None:
        self._captured += 1
        self._analysing.took()
        self.analysis.watched = bool(self.audience.watchers or self._publisher)
        self.audience.share(frame, [self.analysis.frames.put, *(lane.offer for lane in self.lanes.values())])

    def _on_result(self, analysed: Analysed) -> None:
        self._analysing.gave()
        self.audience.show(analysed)
        if self._publisher:
            self._publisher.analysed.put(analysed)

    def _on_news(self, news: News) -> None:
        self.audience.share(news.settled, [self.recordings.add_results])
        self.audience.tell(news)
        for event in news.events:
            if event.kind == "person_came":
                self.recordings.note_people()
            elif event.kind == "span_ended" and event.span:
                self.transcript.add(event.span, event.name, self.clock.moment(event.span.start))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._stages.add(task)
        task.add_done_callback(self._stages.discard)
        return task
