import errno
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from recorded import SIZE, feed, number_in, numbered_picture, record, result_at, uneven_times

from signcam.analysis.codec import read_observations
from signcam.core.errors import SigncamError
from signcam.media.decoding import Frame, read_frames
from signcam.media.encoding import H264Encoder
from signcam.sessions import recorder as recorder_module
from signcam.sessions.recorder import MAX_GAP_SECONDS, Recorder
from signcam.sessions.store import SessionStore

STEADY = [frame / 25 for frame in range(75)]


@pytest.fixture
def store(tmp_path):
    return SessionStore(tmp_path / "sessions")


def whole_frames(session):
    """Checks that the pictures are the first ones fed, in order, and that no result lacks its picture."""
    frames = list(read_frames(session.video_path))
    assert [number_in(frame.image) for frame in frames] == list(range(len(frames)))
    assert len(list(read_observations(session.results_path))) <= len(frames) == session.details().frames
    return len(frames)


def test_video_results_and_timeline_share_one_clock(store):
    times = uneven_times(60)
    session = record(store, times=times, title="Class 3", signer="Ana")
    lines = [json.loads(line) for line in session.results_path.read_text().splitlines()]
    assert [line["frame"] for line in lines] == list(range(whole_frames(session)))
    for found in ([line["time"] for line in lines], [f.time for f in read_frames(session.video_path)]):
        assert found == pytest.approx(times, abs=1e-4)
    assert session.timeline().times == pytest.approx(times, abs=1e-4)
    (row,) = store.list()
    assert (row["title"], row["signer"], row["complete"]) == ("Class 3", "Ana", True)


def test_everything_is_private(store):
    record(store).thumbnail()
    assert {stat.S_IMODE(path.stat().st_mode) for path in [store.root, *store.root.rglob("*")]} == {0o600, 0o700}


def test_late_results_find_their_frames_and_skipped_frames_hold_the_last(store):
    recorder, encoder = Recorder(store, *SIZE), H264Encoder(320, 23, 4)
    for number in range(25):
        packet = encoder.encode(Frame(numbered_picture(number), 50 + number / 25))
        recorder.add_packet(packet.data, packet.time, packet.keyframe)
    for number in (-3, 2, 5):
        recorder.add_result(result_at(50 + number / 25, number / 10))
    recorder.close()
    recorder.close()
    shown = recorder.session.records(recorder.session.timeline(), range(25))
    assert [record and record["frame"] for record in shown] == [None] * 2 + [2] * 3 + [5] * 7 + [None] * 13


def test_an_outage_of_a_night_loses_nothing(store):
    session = record(store, times=[0, 0.04, 40_000, 40_000.04])
    assert whole_frames(session) == 4
    times = [observation.time for observation in read_observations(session.results_path)]
    assert times == pytest.approx([0, 0.04, MAX_GAP_SECONDS + 0.04, MAX_GAP_SECONDS + 0.08])


def test_a_recording_without_frames_leaves_nothing(store):
    Recorder(store, *SIZE).close()
    assert not list(store.root.iterdir())


def test_a_killed_recorder_is_mended_but_not_while_it_lives(store):
    script = (
        "import sys, recorded as r; from signcam.sessions.store import SessionStore\n"
        "r.feed(recorder := r.Recorder(SessionStore(sys.argv[1]), *r.SIZE), [n / 25 for n in range(75)])\n"
        "print(recorder.id, flush=True); input()"
    )
    command, pipe = [sys.executable, "-c", script, store.root], subprocess.PIPE
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], stdin=pipe, stdout=pipe, text=True) as child:
        session = store.open(child.stdout.readline().strip())
        before = session.video_path.read_bytes()
        assert store.mend() == []
        for refused in (store.finished, store.delete):
            with pytest.raises(SigncamError, match="still being recorded"):
                refused(session.id)
        assert session.video_path.read_bytes() == before
        child.kill()
    assert store.mend() == [session.id]
    assert whole_frames(session) >= 75 - 6
    assert b"moof" not in session.video_path.read_bytes()  # ELAN's players need an ordinary MP4


@pytest.fixture(scope="module")
def unfinished(tmp_path_factory):
    recorder = Recorder(SessionStore(tmp_path_factory.mktemp("sessions")), *SIZE)
    feed(recorder, STEADY)
    yield recorder.session
    recorder.close()


@given(video_share=st.floats(0, 1), results_share=st.floats(0, 1))
def test_files_cut_at_any_byte_are_mended(unfinished, tmp_path_factory, video_share, results_share):
    store = SessionStore(tmp_path_factory.mktemp("cut"))
    shutil.copytree(unfinished.folder, store.root / "cut")
    session = store.open("cut")
    for path, share in ((session.video_path, video_share), (session.results_path, results_share)):
        content = path.read_bytes()
        path.write_bytes(content[: round(len(content) * share)])
    kept = whole_frames(session) if store.mend() else 0
    assert kept >= 70 * video_share - 25
    assert len(store.list()) == bool(kept)


def test_requests_at_the_same_moment_all_get_the_mended_session(unfinished, store):
    shutil.copytree(unfinished.folder, store.root / "cut")
    with ThreadPoolExecutor(4) as pool:
        assert all(session.details().complete for session in pool.map(store.finished, ["cut"] * 4))


def test_recording_stops_before_the_disk_is_full(store, monkeypatch):
    free = iter([1 << 30] * 30 + [1000] * 99)
    monkeypatch.setattr(recorder_module.shutil, "disk_usage", lambda _: SimpleNamespace(free=next(free)))
    recorder = Recorder(store, *SIZE)
    with pytest.raises(SigncamError, match="disk is full"):
        feed(recorder, STEADY)
    assert whole_frames(store.finished(recorder.id)) == 30


@contextmanager
def files_limited_to(size):
    resource = pytest.importorskip("resource")
    old, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, old[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, old)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_write_that_fails_keeps_what_came_before(store):
    recorder = Recorder(store, *SIZE)
    with pytest.raises(SigncamError, match=os.strerror(errno.EFBIG)), files_limited_to(8000):
        feed(recorder, STEADY)
    recorder.close()
    assert whole_frames(store.finished(recorder.id)) >= 20
