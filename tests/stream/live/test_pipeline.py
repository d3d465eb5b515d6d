"""The stages between a source and its audience, in one process."""

import asyncio
import threading
from itertools import pairwise

import numpy as np
import pytest
from footage import write_demo
from hypothesis import given
from hypothesis import strategies as st

from signcam.analysis.analyzer import Analyzer
from signcam.media.clock import Clock
from signcam.media.decoding import read_frames
from signcam.media.encoding import H264Encoder
from signcam.segmenters.model import Model
from signcam.sessions.store import SessionStore
from signcam.stream.live import supervision
from signcam.stream.live.newest import Newest
from signcam.stream.live.pipeline import Pipeline
from signcam.stream.server.pacing import Pacing
from signcam.stream.sources.playback import FileSource


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@pytest.fixture
def pipeline(small_clip, tmp_path):
    return Pipeline(FileSource(small_clip), SessionStore(tmp_path / "sessions"), Model.load(None))


async def test_the_newest_item_wins_and_skips_are_counted():
    newest = Newest()
    for item in range(5):
        newest.put(item)
    assert (await anext(newest), newest.skipped) == (4, 4)


async def test_stuck_analysis_holds_up_neither_the_loop_nor_the_video(pipeline, monkeypatch):
    release, process = threading.Event(), Analyzer.process
    monkeypatch.setattr(Analyzer, "process", lambda *args: release.wait(20) and process(*args))
    packets, results = [], Newest(100)
    async with pipeline:
        pipeline.lanes["full"].add(packets.append)
        pipeline.audience.provisional_readers.add(results)
        await until(lambda: len(packets) >= 10)
        release.set()
        stuck, following = await anext(results), await anext(results)
    assert stuck.time <= packets[0].time and following.time >= packets[9].time
    assert pipeline.status()["frames"]["skipped"] >= 8


async def test_a_failing_frame_is_shown_and_logged_and_ends_nothing(pipeline, monkeypatch, caplog, tmp_path):
    failures, process = iter([False] * 3 + [True] * 2), Analyzer.process
    monkeypatch.setattr(Analyzer, "process", lambda *args: 1 / 0 if next(failures, False) else process(*args))
    async with pipeline:
        pipeline.start_recording()
        await until(lambda: pipeline.analysis.analysed > 12)
        status = pipeline.status()
        session = tmp_path / "sessions" / await pipeline.recordings.stop()
    assert status["frames"]["failed"] == 2 and "ZeroDivisionError" in status["troubles"][0]
    assert caplog.text.count("could not be analysed") == 1
    frames, lines = list(read_frames(session / "video.mp4")), (session / "frames.jsonl").read_text().splitlines()
    assert len(frames) >= len(lines) >= 12


def fail(*_):
    raise ZeroDivisionError


async def test_a_failing_taker_costs_the_others_nothing(pipeline, caplog):
    messages, packets, results, broken = [], [], Newest(100), Newest()
    broken.put = fail
    async with pipeline:
        pipeline.audience.watchers |= {fail, messages.append}
        pipeline.audience.provisional_readers.add(broken)
        pipeline.audience.settled_readers |= {broken, results}
        for taker in (fail, packets.append):
            pipeline.lanes["full"].add(taker)
        await until(lambda: len(messages) > 10 and len(packets) > 10)
        assert [(await anext(results)).frame for _ in range(3)] == [0, 1, 2]
        assert (
            pipeline.healthy and ["ZeroDivisionError" in each for each in pipeline.status()["troubles"]] == [True] * 2
        )
    assert 2 <= len([record for record in caplog.records if record.exc_info]) < len(messages)


async def test_a_stage_that_ends_with_an_exception_is_started_again(pipeline, monkeypatch):
    failures, on_result = [fail] * 2, pipeline.analysis._on_result
    monkeypatch.setattr(
        pipeline.analysis, "_on_result", lambda *args: (failures.pop() if failures else on_result)(*args)
    )
    async with pipeline:
        await until(lambda: pipeline.analysis.analysed > 5)
        assert "Analysis failed" in pipeline.status()["troubles"][0]


@pytest.mark.parametrize("stuck", [False, True])
@pytest.mark.parametrize(("stage", "method"), [(Analyzer, "process"), (H264Encoder, "encode")])
async def test_a_stage_that_gives_nothing_is_not_healthy_until_it_does(pipeline, monkeypatch, stage, method, stuck):
    mended, work = threading.Event(), getattr(stage, method)
    monkeypatch.setattr(supervision, "STALL_S", 0.3)
    monkeypatch.setattr(stage, method, lambda *args: work(*args) if mended.wait(20 * stuck) else fail())
    async with pipeline:
        pipeline.lanes["full"].add(lambda packet: None)
        await until(lambda: pipeline.status()["frames"]["captured"] > 8)
        assert pipeline.capture.state == "live" and not pipeline.healthy and pipeline.status()["troubles"]
        mended.set()
        await until(lambda: pipeline.healthy)


async def test_stuck_analysis_does_not_keep_a_recording_from_closing(pipeline, monkeypatch, tmp_path):
    release = threading.Event()
    monkeypatch.setattr("signcam.stream.live.pipeline.SETTLING_WAIT_S", 0.1)
    monkeypatch.setattr(Analyzer, "process", lambda *args: release.wait(60))
    async with asyncio.timeout(30), pipeline:
        pipeline.start_recording()
        await until(lambda: pipeline.recordings.current.seconds > 0.3)
    release.set()
    assert len(list(read_frames(next(tmp_path.glob("sessions/*/video.mp4"))))) > 1


async def test_a_new_source_inherits_nothing_from_the_old(pipeline, tmp_path):
    black, results = write_demo(tmp_path / "black.mp4", 1, 15, size=(64, 48), change=np.zeros_like), Newest(100)
    async with pipeline:
        await until(lambda: pipeline.analysis.analysed > 3)
        await pipeline.switch(FileSource(black))
        pipeline.audience.provisional_readers.add(results)
        first = await anext(results)
    assert (first.frame, first.head) == (0, None)


async def test_a_recording_that_cannot_be_written_says_so_and_the_view_goes_on(pipeline, tmp_path):
    (tmp_path / "sessions").write_text("in the way")
    async with pipeline:
        pipeline.start_recording()
        await until(lambda: pipeline.recordings.current is None)
        assert "nothing was recorded" in pipeline.status()["troubles"][0]
        analysed = pipeline.analysis.analysed
        await until(lambda: pipeline.analysis.analysed > analysed + 3)


@given(st.lists(st.tuples(st.floats(0, 0.2), st.floats(-1e6, 1e6) | st.just(None)), min_size=2, max_size=30))
def test_times_rise_whatever_the_sources_clock_does(steps):
    now = stamp = 0.0
    clock, times = Clock(lambda: now), []
    for wait, jump in steps:
        now, stamp = now + wait, stamp + wait if jump is None else jump
        times.append(clock.place(stamp))
    assert all(before < after for before, after in pairwise(times))
    assert times[-1] <= now + 0.001 * len(steps)


def test_times_keep_the_cameras_spacing_through_network_jitter():
    now, random = 0.0, np.random.default_rng(0)
    clock, times = Clock(lambda: now), []
    for index in range(300):
        now = index / 30 + random.uniform(0.01, 0.04)
        times.append(clock.place(5000 + index / 30))
    assert np.abs(np.diff(times[100:]) - 1 / 30).max() < 0.003


def test_a_lagging_viewer_is_thinned_for_longer_each_time():
    pacing, thin = Pacing(), []
    for time in np.arange(0, 100, 1 / 30):
        pacing.behind(time)
        pacing.sent(time)
        if pacing.thin:  # its link carries only the thin lane
            pacing.seen(time)
        thin.append(pacing.thin)
    trials = np.flatnonzero(np.diff(np.array(thin, int)) == 1)
    assert len(trials) >= 3 and np.all(np.diff(trials, 2) > 0) and np.mean(thin) > 0.9


def test_a_pause_in_the_source_is_not_the_viewers_fault():
    pacing = Pacing()
    for time in (0, 0.03, 0.06, 60, 60.03):
        pacing.behind(time)
        pacing.sent(time)
    assert not pacing.thin
