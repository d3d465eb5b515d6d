"""`signcam import`, `sessions` and `export`."""

import csv
import itertools
import json
import os
import zipfile

import av
import numpy as np
import pytest
from click.testing import CliRunner
from footage import write_demo, write_demo_with_sound
from label_files import spelling, texts, words, write_eaf
from recorded import HEAD, number_in, numbered_picture, record, suggest, uneven_times

from signcam.cli import cli
from signcam.core.values import Box
from signcam.media.decoding import read_frames
from signcam.segmenters.values import Reading, Span
from signcam.sessions.edits import Edit
from signcam.sessions.formats.elan.document import Document
from signcam.sessions.formats.mot import read_mot
from signcam.sessions.labels import HeadKeyframe, Label
from signcam.sessions.store import SessionStore
from signcam.stream.offline import importing
from signcam.stream.offline.export import files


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
    labels.write_text("start,end,text\n0.1,0.233,=1+1\n0.4,0.45,OK\n")
    original = video.read_bytes()
    result = run("import", video, "--labels", labels, "--signer", "Ana", "--complete")
    assert "2 spans confirmed as fingerspelling" in result.stderr
    session = store.finished(result.stdout.strip())
    spans = (
        Label(0, 0.1, False),
        Label(0.1, 0.233, True, "=1+1"),
        Label(0.233, 0.4, False),
        Label(0.4, 0.45, True, "OK"),
        Label(0.45, 0.5, False),
    )
    assert session.labels().spans == spans
    observations = list(session.results())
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


def test_an_elan_file_goes_in_and_comes_back_whole_and_linked_to_the_users_video(run, store, tmp_path):
    video = write_demo(tmp_path / "José talks.mp4", 0.1, size=(160, 90))
    labels = write_eaf(tmp_path / "a.eaf", words("RH", "MY", "fs-ANA"), words("LH", "", "", "fs-BO"))
    assert "mostly past" in run("import", video, "--labels", labels, fails=True).stderr
    flags = "--labels", labels, "--tier", "RH", "--tier", "LH", "--force"
    assert "1 spelled (BO)" in run("import", video, *flags, "--preview").stderr and not store.list()
    session = run("import", video, *flags).stdout.strip()
    for _ in range(2):
        run("export", session, "--to", labels, "--overwrite")
    assert texts(labels) == {
        "RH": ["MY", "fs-ANA"],
        "LH": ["", "", "fs-BO"],
        "fingerspelling": ["ANA", "BO"],
        "not fingerspelling": ["MY"],
    }
    assert Document.read(labels).root.xpath("//@RELATIVE_MEDIA_URL") == ["./José talks.mp4"]
    assert "made from" in run("export", session, "--to", video, "--overwrite", fails=True).stderr


def test_a_folder_is_paired_resumed_and_exported_as_one_table(run, store, tmp_path, monkeypatch):
    (corpus := tmp_path / "corpus").mkdir()
    for number, name in enumerate(("Lesson.MP4", "talk.mp4", "zebra.mp4")):
        write_demo(corpus / name, 0.2, start=number, size=(160, 90))
    (corpus / "lesson.csv").write_text("start,end,text\n0,0.1,ANA\n")
    (corpus / "talk.csv").write_text("nonsense")
    run("analyze", corpus, "--out", tmp_path / "results", "--workers", 1)
    monkeypatch.setattr(importing, "track", None)  # the results of `analyze` serve
    assert len(run("import", corpus, "--signer", "Bo", "--workers", 1, fails=True).stdout.split()) == 2
    (corpus / "talk.csv").unlink()
    assert len(run("import", corpus).stdout.split()) == 1
    record(store, seconds=0.2).labels_path.write_text("{")
    run("export", "--all", "--to", tmp_path / "all.csv", "--no-suggested", fails=True)
    rows = csv.DictReader((tmp_path / "all.csv").read_text().splitlines())
    assert sorted((row["file"], row["length"], row["signer"], row["value"]) for row in rows) == [
        ("Lesson.MP4", "0.2", "Bo", "ANA"),
        ("talk.mp4", "0.2", "", ""),
        ("zebra.mp4", "0.2", "Bo", ""),
    ]
    run("export", "--all", "--to", tmp_path / "elan", "--format", "eaf", fails=True)
    assert sorted(path.name for path in (tmp_path / "elan").iterdir()) == ["Lesson.eaf", "talk.eaf", "zebra.eaf"]


def loud_from(path):
    """When the tone begins, on a player's clock."""
    with av.open(str(path)) as container:
        return next(frame.time for frame in container.decode(audio=0) if abs(frame.to_ndarray()).max() > 0.1)


def test_an_import_keeps_its_sound_and_the_times_that_a_player_shows(run, store, tmp_path):
    video = write_demo_with_sound(tmp_path / "a.mov", picture_from_s=1.5, tone_from_s=1.8)
    session = store.finished(run("import", video).stdout.strip())
    assert session.timeline().times[0] == next(session.results()).time == pytest.approx(1.5)
    assert loud_from(session.video_path) == pytest.approx(1.8, abs=0.05)
    session.edit(Edit("1", add=(Label(1.6, 2, True, "../A?"),)))
    (clip,) = run(
        "export", session.id, "--to", tmp_path / "clips", "--format", "clips", "--no-suggested"
    ).stdout.splitlines()
    assert clip == str(tmp_path / "clips" / "-A-_a_1600.mp4")
    assert (len(list(read_frames(clip))), loud_from(clip)) == (4, pytest.approx(0.2, abs=0.05))


def test_a_cut_off_video_keeps_a_mark(run, tmp_path):
    video = write_demo(tmp_path / "a.mkv", 3, 4, size=(160, 90))
    os.truncate(video, video.stat().st_size * 2 // 3)
    run("import", video)
    assert "(damaged)" in run("sessions").stdout


def test_an_address_is_refused_without_its_password(run):
    assert "rtsp://camera/live is" in run("import", "rtsp://ann:secret@camera/live", fails=True).stderr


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


@pytest.mark.parametrize(("name", "labels", "suggestions"), [("a.EAF", 2, 1), ("a.csv", 2, 1), ("a.vtt", 1, 0)])
def test_spans_export_by_suffix(run, labelled, tmp_path, name, labels, suggestions):
    target = tmp_path / "new folder" / name
    run("export", labelled.id, "--to", target)
    assert spelling(target, video="") == list(labelled.labels().spans[:labels])
    assert [span.start for span in spelling(target, video="", tiers=("suggested",) * suggestions)][labels:] == [
        1.2
    ] * suggestions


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


def test_clips_hold_the_frames_of_their_spans(run, labelled, tmp_path):
    run("export", labelled.id, "--to", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        clips = {
            name.split("_")[0]: [number_in(f.image) for f in read_frames(archive.extract(name, tmp_path))]
            for name in archive.namelist()
        }
    assert clips == {"ANA": list(range(5, 15)), "fingerspelling": list(range(30, 40))}


def test_every_export_carries_the_tier_the_person_and_the_word(run, store, tmp_path):
    session = record(store)
    suggest(session, [Span(0.2, 0.6, 0.9, person=2, reading=Reading("BOB", 0.7)), Span(1, 1.4, 0.8, "nod")])
    for name in "a.csv", "a.eaf", "a.vtt":
        run("export", session.id, "--to", tmp_path / name, "--suggested")
    assert (tmp_path / "a.csv").read_text().splitlines() == [
        "start,end,label,text,confidence,tier,person",
        "0.2,0.6,suggested,BOB,0.9,fingerspelling,2",
        "1.0,1.4,suggested nod,,0.8,nod,1",
    ]
    assert texts(tmp_path / "a.eaf").items() >= {"suggested@2": ["BOB"], "suggested nod": [""]}.items()
    assert (tmp_path / "a.vtt").read_text().endswith("<v Person 2>BOB?\n")


def test_an_export_under_way_has_no_file_that_a_kill_could_leave(run, labelled, tmp_path, monkeypatch):
    seen = []
    monkeypatch.setattr(files, "write_overlaid", lambda *_: seen.append(list((tmp_path / "out").iterdir())) or [])
    run("export", labelled.id, "--to", tmp_path / "out" / "a.mp4")
    assert seen == [[]]


def test_export_overwrites_only_when_asked_and_never_a_session(run, labelled, tmp_path):
    target = tmp_path / "a.csv"
    target.write_text("mine")
    assert "--overwrite" in run("export", labelled.id, "--to", target, fails=True).stderr
    assert target.read_text() == "mine"
    run("export", labelled.id, "--to", target, "--overwrite")
    assert "ANA" in target.read_text()
    assert (
        "part of a session" in run("export", labelled.id, "--to", labelled.video_path, "--overwrite", fails=True).stderr
    )
    assert ".eaf" in run("export", labelled.id, "--to", tmp_path / "a.doc", fails=True).stderr
    assert "no session" in run("export", "../x", "--to", tmp_path / "b.csv", fails=True).stderr
