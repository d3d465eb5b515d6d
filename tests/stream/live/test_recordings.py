"""What a recording takes from the live stream besides the video, and the words that the stream expects."""

import asyncio
import time
from datetime import datetime

import pytest
from footage import write_demo

from signcam.analysis.analyzer import Analyzer
from signcam.segmenters.model import Model
from signcam.sessions.labels import PersonEntry
from signcam.sessions.store import SessionStore
from signcam.stream.live import recording
from signcam.stream.live.pipeline import Pipeline
from signcam.stream.sources.playback import FileSource


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def until_recorded(pipeline, person):
    """Until this person is in view, and a few frames of them are in the recording."""
    await until(lambda: any(row["person"] == person and row["in_view"] for row in pipeline.status()["people"]))
    count = pipeline.analysis.analysed
    await until(lambda: pipeline.analysis.analysed > count + 4)


@pytest.fixture
def store(tmp_path):
    return SessionStore(tmp_path / "sessions")


@pytest.fixture
def pipeline(small_clip, store):
    return Pipeline(FileSource(small_clip), store, Model.load())


async def test_a_new_source_gives_nobody_an_old_number_or_name(pipeline, store, small_clip, tmp_path):
    close_up = write_demo(tmp_path / "hand.mp4", 0.4, 10, start=1.2, change=lambda image: image[200:380, 220:420])
    async with pipeline:
        await until_recorded(pipeline, 1)
        pipeline.analysis.cast.describe(1, name="Ana")
        pipeline.analysis.cast.choose(1)
        pipeline.use_cast()
        pipeline.start_recording()
        await until_recorded(pipeline, 1)
        for person, clip in enumerate([close_up, small_clip], 2):
            await pipeline.switch(FileSource(clip))
            await until_recorded(pipeline, person)
        assert [row["name"] for row in pipeline.status()["people"]] == [""] and pipeline.status()["chosen"] is None
        pipeline.analysis.cast.describe(3, name="Cy")
        pipeline.use_cast()
        pipeline.recordings.describe(signer="Cy")
        session = store.open(await pipeline.recordings.stop())
    numbers = [number for result in session.results() for number in result.people]
    assert numbers == sorted(numbers) and set(numbers) == {1, 2, 3}
    assert session.labels().people == (PersonEntry(1, "Ana"), PersonEntry(3, "Cy"))
    assert session.names() == {1: "Ana", 3: "Cy"} and session.details().person == 3


async def test_a_recording_has_the_words_and_the_moment_of_its_first_frame(pipeline, store, monkeypatch):
    begin = recording.Recording._begin
    monkeypatch.setattr(recording.Recording, "_begin", lambda *args: (time.sleep(0.3), begin(*args)))  # a slow disk
    zero = time.time() - pipeline.clock.now()
    pipeline.expect(("CAT",))
    async with pipeline:
        pipeline.start_recording()
        current = pipeline.recordings.current
        await until(lambda: current.id and current.seconds)
        await until(lambda: store.open(current.id).words() == ("CAT",))
        pipeline.expect(("CAT", "DOG"))
    session = store.open(current.id)
    assert datetime.fromisoformat(session.details().started).timestamp() == pytest.approx(zero + current.start, abs=0.1)
    assert session.words() == ("CAT", "DOG")


async def test_no_word_is_expected_while_anyone_practises(pipeline, monkeypatch):
    expected, process = [], Analyzer.process

    async def next_expected():
        expected.clear()
        await until(lambda: len(expected) > 1)
        return expected[-1]

    monkeypatch.setattr(
        Analyzer, "process", lambda self, *args: expected.append(self.scorer.words) or process(self, *args)
    )
    pipeline.expect(("CAT",))
    async with pipeline:
        assert await next_expected() == ("CAT",)
        for learner in "ab":
            pipeline.practise(learner, True)
        pipeline.expect(("DOG",))
        pipeline.practise("a", False)
        assert await next_expected() == ()
        pipeline.practise("b", False)
        await pipeline.switch(pipeline.capture.source)
        assert await next_expected() == ("DOG",)
