"""`signcam import`, `sessions` and `export`."""

import itertools
import json

import numpy as np
import pytest
from click.testing import CliRunner
from footage import write_demo
from recorded import HEAD, number_in, numbered_picture, record, uneven_times

from signcam.analysis.codec import read_observations
from signcam.cli import cli
from signcam.core.values import Box
from signcam.media.decoding import read_frames
from signcam.sessions.exchange import read_labels
from signcam.sessions.formats.elan import to_elan
from signcam.sessions.formats.mot import read_mot
from signcam.sessions.labels import Edit, HeadKeyframe, Label
from signcam.sessions.store import SessionStore


@pytest.fixture
def store(tmp_path):
    return SessionStore(tmp_path / "sessions")


@pytest.fixture
def run(store):
    def run(*args, fails=False):
        result = CliRunner().invoke(cli, [*map(str, args), "--sessions", str(store.root)], catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result

    return run


def test_import_copies_analyses_and_takes_the_labels(run, store, tmp_path):
    video, labels = write_demo(tmp_path / "Lesson 1.mov", 0.5, size=(480, 270)), tmp_path / "words.CSV"
    labels.write_text("start,end,text\n0.1,0.233,=1+1\n9,10,LATE\n")
    original = video.read_bytes()
    result = run("import", video, "--labels", labels, "--signer", "Ana", "--complete")
    assert "1 of them start after the video's end" in result.stderr
    session = store.finished(result.stdout.strip())
    spans = Label(0, 0.1, False), Label(0.1, 0.233, True, "=1+1"), Label(0.233, 0.5, False), Label(9, 10, True, "LATE")
    assert session.labels().spans == spans
    observations = list(read_observations(session.results_path))
    assert len(observations) == 15
    assert observations[-1].head
    assert np.ptp(observations[-1].hands[0].landmarks[:, 2]) > 0
    (row,) = json.loads(run("sessions", "--json").stdout)
    assert (row["id"], row["title"], row["signer"], row["labelled"]) == (session.id, "Lesson 1", "Ana", 0.5)
    assert video.read_bytes() == original


def test_an_odd_sized_video_of_variable_rate_keeps_its_frames_and_times(run, store, tmp_path):
    times, numbers = uneven_times(20), itertools.count()
    video = write_demo(tmp_path / "a.mkv", times=times, change=lambda _: numbered_picture(next(numbers), (161, 91)))
    session = store.finished(run("import", video).stdout.strip())
    frames = list(read_frames(session.video_path))
    assert [number_in(frame.image) for frame in frames] == list(range(20))
    assert session.timeline().times == pytest.approx(times, abs=0.001)
    assert frames[0].image.shape[:2] == (session.details().height, session.details().width) == (92, 162)
    assert not session.labels().spans


def test_a_gloss_tier_is_taken_whole_with_a_warning_or_read_by_its_glosses(run, store, tmp_path):
    video, labels = write_demo(tmp_path / "a.mp4", 0.1, size=(160, 90)), tmp_path / "a.eaf"
    glosses = [Label(n, n + 1, True, text) for n, text in enumerate(["MY", "NAME", "fs-ANA"])]
    labels.write_text(to_elan(video, glosses * 2).replace('"fingerspelling"', '"RH"').replace("fingerspelling 2", "LH"))
    assert "--glosses" in run("import", video, "--labels", labels, fails=True).stderr
    for flags, spelled in (([], [True] * 3), (["--glosses"], [False, False, True])):
        result = run("import", video, "--labels", labels, "--tier", "RH", *flags)
        assert [span.spelling for span in store.open(result.stdout.strip()).labels().spans] == spelled
        assert ("--glosses" in result.stderr) == (not flags)


def test_a_failed_import_leaves_nothing(run, store, tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    (tmp_path / "bad.vtt").write_text("hello")
    assert "not a video" in run("import", tmp_path / "notes.mp4", fails=True).stderr
    video = write_demo(tmp_path / "a.mp4", 0.1)
    assert "WebVTT" in run("import", video, "--labels", tmp_path / "bad.vtt", fails=True).stderr
    assert not list(store.root.rglob("*.mp4"))


def test_delete_and_restore(run, store):
    session = record(store, title="Class 3")
    assert "Class 3" not in run("sessions", "--delete", session.id).stdout
    assert "Class 3" in run("sessions", "--trash").stdout
    assert "0:00:02" in run("sessions", "--restore", session.id).stdout


@pytest.fixture
def labelled(store):
    session = record(store, scores=[(0.2, 0.6, 0.8), (1.2, 1.6, 0.4)])
    marks = Label(0.2, 0.6, True, "ANA"), Label(0.6, 1, False), HeadKeyframe(0.4, Box(10, 10, 50, 50))
    session.edit(Edit("1", add=marks))
    return session


@pytest.mark.parametrize(("name", "labels", "suggestions"), [("a.EAF", 2, 1), ("a.csv", 2, 2), ("a.vtt", 1, 0)])
def test_spans_export_by_suffix(run, labelled, tmp_path, name, labels, suggestions):
    target = tmp_path / "new folder" / name
    run("export", labelled.id, "--to", target)
    assert read_labels(target).labels == list(labelled.labels().spans[:labels])
    assert target.read_text().count("suggested") == suggestions


def test_captions_can_add_the_suggestions_that_nobody_judged(run, labelled, tmp_path):
    run("export", labelled.id, "--to", tmp_path / "a.vtt", "--suggested")
    timings = [line for line in (tmp_path / "a.vtt").read_text().splitlines() if "-->" in line]
    assert timings == ["00:00:00.200 --> 00:00:00.600", "00:00:01.200 --> 00:00:01.600"]


def test_head_boxes_export_with_their_corrections(run, labelled, tmp_path):
    run("export", labelled.id, "--to", tmp_path / "gt.txt")
    assert read_mot(tmp_path / "gt.txt") == {**dict.fromkeys(range(50), HEAD), 10: Box(10, 10, 50, 50)}


def test_a_video_exports_with_overlays_on_the_right_frames(run, labelled, tmp_path):
    run("export", labelled.id, "--to", tmp_path / "a.mp4")
    frames = list(read_frames(tmp_path / "a.mp4"))
    assert [(number_in(frame.image), frame.time) for frame in frames] == [(n, pytest.approx(n / 25)) for n in range(50)]
    right_edges = [frame.image[30:80, int(HEAD.x + HEAD.width)].mean() > 60 for frame in frames]
    assert right_edges == [number != 10 for number in range(50)]


def test_export_overwrites_only_when_asked_and_never_a_session(run, labelled, tmp_path):
    target = tmp_path / "a.csv"
    target.write_text("mine")
    assert "--overwrite" in run("export", labelled.id, "--to", target, fails=True).stderr
    assert target.read_text() == "mine"
    run("export", labelled.id, "--to", target, "--overwrite")
    assert "ANA" in target.read_text()
    assert "own video" in run("export", labelled.id, "--to", labelled.video_path, "--overwrite", fails=True).stderr
    assert ".eaf" in run("export", labelled.id, "--to", tmp_path / "a.doc", fails=True).stderr
    assert "no session" in run("export", "../x", "--to", tmp_path / "b.csv", fails=True).stderr
