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
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from recorded import SIZE, feed, number_in, numbered_picture, record, result_at, uneven_times

from signcam.core.errors import SigncamError
from signcam.media.decoding import Frame, read_frames
from signcam.media.encoding import H264Encoder
from signcam.segmenters.model import Model
from signcam.sessions import recorder as recorder_module
from signcam.sessions.recorder import MAX_GAP_SECONDS, Recorder
from signcam.sessions.session import Session
from signcam.sessions.store import SessionStore
from signcam.stream.offline.export.files import Exporter

STEADY = [frame / 25 for frame in range(75)]


@pytest.fixture
def store(tmp_path):
    return SessionStore(tmp_path / "sessions")


def whole_frames(session):
    """Checks that the pictures are the first ones fed, in order, and that no result lacks its picture."""
    frames = list(read_frames(session.video_path))
    assert [number_in(frame.image) for frame in frames] == list(range(len(frames)))
    assert len(list(session.results())) <= len(frames) == session.details().frames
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
    recorder, encoder = Recorder(store, SIZE), H264Encoder(320, 23, 4)
    for number in range(25):
        packet = encoder.encode(Frame(numbered_picture(number), 50 + number / 25))
        recorder.add_packet(packet.data, packet.time, packet.keyframe)
    for number in (-3, 2, 5):
        recorder.add_result(result_at(50 + number / 25))
    recorder.close()
    recorder.close()
    shown = recorder.session.results_on(recorder.session.timeline(), range(25))
    assert [result and result.frame for result in shown] == [None] * 2 + [2] * 3 + [5] * 7 + [None] * 13


def test_an_outage_of_a_night_loses_nothing(store):
    session = record(store, times=[0, 0.04, 40_000, 40_000.04])
    assert whole_frames(session) == 4
    times = [observation.time for observation in session.results()]
    assert times == pytest.approx([0, 0.04, MAX_GAP_SECONDS + 0.04, MAX_GAP_SECONDS + 0.08])


def test_a_recording_without_frames_leaves_nothing(store):
    Recorder(store, SIZE).close()
    assert not list(store.root.iterdir())


def test_a_killed_recorder_is_recovered_but_not_while_it_lives(store):
    script = (
        "import sys, recorded as r; from signcam.sessions.store import SessionStore\n"
        "r.feed(recorder := r.Recorder(SessionStore(sys.argv[1]), r.SIZE), [n / 25 for n in range(75)])\n"
        "print(recorder.id, flush=True); input()"
    )
    command, pipe = [sys.executable, "-c", script, store.root], subprocess.PIPE
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], stdin=pipe, stdout=pipe, text=True) as child:
        session = store.open(child.stdout.readline().strip())
        before = session.video_path.read_bytes()
        assert store.recover() == []
        for refused in (store.finished, store.delete):
            with pytest.raises(SigncamError, match="still being recorded"):
                refused(session.id)
        assert session.video_path.read_bytes() == before
        child.kill()
    assert store.recover() == [f"Recovered {session.id}, which was cut short."]
    assert whole_frames(session) >= 75 - 6
    assert b"moof" not in session.video_path.read_bytes()  # ELAN's players need an ordinary MP4


@pytest.fixture(scope="module")
def unfinished(tmp_path_factory):
    recorder = Recorder(SessionStore(tmp_path_factory.mktemp("sessions")), SIZE)
    feed(recorder, STEADY)
    yield recorder.session
    recorder.close()


@given(video_share=st.floats(0, 1), results_share=st.floats(0, 1))
def test_files_cut_at_any_byte_are_recovered(unfinished, tmp_path_factory, video_share, results_share):
    store = SessionStore(tmp_path_factory.mktemp("cut"))
    shutil.copytree(unfinished.folder, store.root / "cut")
    session = store.open("cut")
    for path, share in ((session.video_path, video_share), (session.results_path, results_share)):
        content = path.read_bytes()
        path.write_bytes(content[: round(len(content) * share)])
    store.recover()
    kept = whole_frames(session) if store.list() and session.details().complete else 0
    assert kept >= 70 * video_share - 25
    assert store.list() or not results_share > 0.01


def zero(path, start, count):
    content = path.read_bytes()
    path.write_bytes(content[:start] + bytes(count) + content[start + count :])
    return path.read_bytes()


@given(share=st.floats(0, 0.8))
@example(share=0)
def test_a_hole_in_the_video_costs_only_the_frames_that_it_spoils(unfinished, tmp_path_factory, share):
    store = SessionStore(tmp_path_factory.mktemp("hole"))
    session = Session(shutil.copytree(unfinished.folder, store.root / "hole"))
    found = zero(session.video_path, round(share * session.video_path.stat().st_size), 900)
    (note,) = store.recover()
    times = session.timeline().times
    assert len(times) >= 70 - (35 if share < 0.2 else 15)  # nothing decodes without a keyframe
    assert [result.time for result in session.results()] == pytest.approx(times, abs=1e-4)
    assert [result.frame for result in session.results()] == list(range(len(times)))
    assert [frame.time for frame in read_frames(session.video_path)] == pytest.approx(times, abs=1e-4)  # all is whole
    assert "damaged" in note and "damaged" in store.list()[0]["damage"]
    assert (session.folder / "video.damaged.mp4").read_bytes() == found


def test_a_hole_in_the_results_costs_only_its_own_lines(unfinished, store):
    session = Session(shutil.copytree(unfinished.folder, store.root / "hole"))
    zero(session.results_path, 1000, 600)
    assert "1 hole" in store.recover()[0]
    assert whole_frames(session) - 5 <= len(list(session.results()))


def test_pauses_and_changes_of_rate_are_no_damage(store):
    recorder = Recorder(store, SIZE)
    feed(recorder, uneven_times(150))
    session = Session(shutil.copytree(recorder.session.folder, store.root / "killed"))
    recorder.close()
    store.recover()
    assert (session.details().complete, session.details().damage) == (True, "")


def test_a_session_whose_video_is_empty_is_kept(unfinished, store):
    session = Session(shutil.copytree(unfinished.folder, store.root / "empty"))
    session.video_path.write_bytes(b"")
    assert "files are kept" in store.recover()[0]
    assert session.results_path.read_bytes() == unfinished.results_path.read_bytes()


def test_a_recording_on_a_full_disk_is_kept_and_can_be_exported(unfinished, store, tmp_path, monkeypatch):
    before = Session(shutil.copytree(unfinished.folder, store.root / "full")).video_path.read_bytes()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    assert "is kept" in store.recover()[0]
    Exporter(Model.load()).to_file(store.finished("full"), tmp_path / "out.mp4")
    assert len(list(read_frames(tmp_path / "out.mp4"))) == store.finished("full").details().frames >= 69
    assert store.finished("full").video_path.read_bytes() == before


def test_the_files_are_synced_each_second_and_the_start_is_in_utc(store, monkeypatch):
    clock, synced = count(0, 1 / 25), []
    monkeypatch.setattr(recorder_module, "monotonic", lambda: next(clock))
    monkeypatch.setattr(recorder_module, "sync", lambda path: synced.append(path.name))
    recorder = Recorder(store, SIZE, started=1_800_000_000.123)
    feed(recorder, STEADY[:60])
    assert synced == ["video.mp4", "frames.jsonl"] * 2
    recorder.close()
    assert recorder.session.details().started == "2027-01-15T08:00:00.123+00:00"


def test_requests_at_the_same_moment_all_get_the_recovered_session(unfinished, store):
    shutil.copytree(unfinished.folder, store.root / "cut")
    with ThreadPoolExecutor(4) as pool:
        assert all(session.details().complete for session in pool.map(store.finished, ["cut"] * 4))


def test_recording_stops_before_the_disk_is_full(store, monkeypatch):
    free = iter([1 << 30] * 30 + [1000] * 99)
    monkeypatch.setattr(recorder_module.shutil, "disk_usage", lambda _: SimpleNamespace(free=next(free)))
    recorder = Recorder(store, SIZE)
    with pytest.raises(SigncamError, match="disk is full"):
        feed(recorder, STEADY)
    assert whole_frames(store.finished(recorder.id)) == 30


def test_a_recording_that_leaves_no_session_does_not_say_that_it_is_kept(store, monkeypatch):
    monkeypatch.setattr(recorder_module.shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(SigncamError, match="disk is full, so nothing was recorded"):
        feed(Recorder(store, SIZE), STEADY)
    assert not store.list()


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
    recorder = Recorder(store, SIZE)
    with pytest.raises(SigncamError, match=os.strerror(errno.EFBIG)), files_limited_to(8000):
        feed(recorder, STEADY)
    recorder.close()
    assert whole_frames(store.finished(recorder.id)) >= 20
