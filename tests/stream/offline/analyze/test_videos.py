import csv
import json
import os
import shutil
import signal
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import fsspec
import numpy as np
import pytest
from footage import write_demo
from label_files import texts, words, write_eaf
from spelled import silent

from signcam.analysis.observer import Observer
from signcam.commands.analyze import describe
from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.sessions.models import Models
from signcam.sessions.store import SessionStore
from signcam.stream.offline import tracking
from signcam.stream.offline.analyze import frames_output, outputs
from signcam.stream.offline.analyze.videos import analyze_videos
from signcam.stream.offline.tracking import results_in


def clip(path, frames=3):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_demo(path, frames / 30, start=1, size=(320, 180))


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def lines(analysis):
    return len(Path(analysis.results).read_text().splitlines())


@pytest.fixture
def video(tmp_path):
    return clip(tmp_path / "in" / "a.mp4")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_a_video_gives_frames_spans_and_landmarks_that_can_be_analysed_in_its_place(tmp_path, out):
    video, shares = write_demo(tmp_path / "a.mp4", 3, 20, size=(480, 270)), []
    (analysis,) = analyze_videos([video], out, landmarks=["pose", "parquet"], on_progress=shares.append)
    assert (analysis.frames, analysis.spans, analysis.people, analysis.problem) == (60, 1, 1, None)
    assert sorted(path.name for path in out.iterdir()) == [
        "a.jsonl",
        "a.parquet",
        "a.pose",
        "a.receipt.json",
        "a.spans.csv",
    ]
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1)
    hands = [hand for result in results_in(out / "a.jsonl") for hand in result.hands]
    assert np.mean([hand.measured for hand in hands]) > 0.95 and all(hand.dominant == hand.right for hand in hands)
    assert analyze_videos([out / "a.pose"], tmp_path / "again")[0].frames == 60
    (span,), (again,) = (table(folder / "a.spans.csv") for folder in (out, tmp_path / "again"))
    assert list(span) == ["start", "end", "confidence", "person", "hand", "word"]
    assert (again["hand"], float(again["end"])) == ("right", pytest.approx(float(span["end"]), abs=0.2))
    own = shutil.copy(out / "a.pose", tmp_path / "b.pose")
    assert "take its place" in analyze_videos([own], tmp_path, landmarks="pose", overwrite=True)[0].problem


def test_a_long_video_goes_on_from_where_it_stopped(tmp_path, out, monkeypatch):
    video, seen, observe = write_demo(tmp_path / "a.mp4", 1, 30, size=(320, 180)), [], Observer._outline

    def outline(observer, image, time, *rest):
        seen.append(round(time * 30))
        if len(seen) == 25:
            raise KeyboardInterrupt
        return observe(observer, image, time, *rest)

    monkeypatch.setattr(tracking, "CHECKPOINT_FRAMES", 10)
    monkeypatch.setattr(Observer, "_outline", outline)
    with pytest.raises(KeyboardInterrupt):
        analyze_videos([video], out)
    analyze_videos([video], out)
    assert seen[25:] == list(range(20, 30))
    assert [(result.frame, result.person) for result in results_in(out / "a.jsonl")] == [(n, 1) for n in range(30)]
    assert not (out / ".unfinished").exists()


def test_a_video_without_hands_says_so(tmp_path, out):
    video = write_demo(tmp_path / "a.mp4", 0.1, size=(160, 90), change=np.zeros_like)
    assert "no hands were found" in describe(analyze_videos([video], out)[0])


def test_folders_are_mirrored_and_only_their_videos_are_taken(video, out):
    clip(video.parent / "Zoë [1]" / "a::b*.MOV")
    (video.parent / "notes.txt").write_text("notes")
    (video.parent / "._a.mp4").write_text("left by macOS")
    (video.parent / "loop").symlink_to(video.parent)
    analyses = analyze_videos([video.parent, video], out)
    assert [analysis.results for analysis in analyses] == [str(out / "Zoë [1]/a::b*.jsonl"), str(out / "a.jsonl")]


def test_bad_files_and_empty_folders_are_reported_and_leave_nothing(video, out, tmp_path):
    (video.parent / "bad.mp4").write_bytes(b"notes" * 9999)
    (video.parent / "link.mp4").symlink_to("gone.mp4")
    (tmp_path / "none").mkdir()
    problems = [analysis.problem for analysis in analyze_videos([tmp_path / "none", video.parent], out)]
    assert [problem and problem.replace(str(tmp_path), "") for problem in problems] == [
        "The folder /none holds no videos.",
        None,
        "/in/bad.mp4 is not a video, or is too damaged to be read.",
        "There is no file /in/link.mp4.",
    ]
    assert all(path.name.startswith(("a.", "corpus.", ".corpus.")) for path in out.iterdir())


def test_a_damaged_video_keeps_its_frames_and_is_reported_every_time(tmp_path, out):
    video = write_demo(tmp_path / "a.mkv", 3, 4, size=(160, 90))
    os.truncate(video, video.stat().st_size * 2 // 3)
    (first,), (second,) = analyze_videos([video], out), analyze_videos([video], out)
    assert "is damaged" in first.problem
    assert 0 < lines(first) < 12
    assert second == replace(first, reused=True)
    assert json.loads((out / "a.receipt.json").read_text())["damage"] == first.problem


def test_resuming_survives_a_touch_and_a_move(video, out, tmp_path):
    analyze_videos([video.parent], out)
    written = (out / "a.jsonl").stat()
    video.touch()
    assert analyze_videos([video.parent], out)[0].reused
    assert analyze_videos([video.parent.rename(tmp_path / "moved")], out)[0].reused
    assert (out / "a.jsonl").stat().st_mtime_ns == written.st_mtime_ns


def test_resuming_notices_new_content_with_the_same_size_and_date(video, out):
    analyze_videos([video], out)
    before = video.stat()
    video.write_bytes(video.read_bytes().replace(b"x264", b"y264"))
    os.utime(video, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not analyze_videos([video], out)[0].reused


def test_resuming_notices_other_options_and_a_new_model_needs_no_new_tracking(video, out, tmp_path, monkeypatch):
    for options in ({"hand": "left"}, {}):
        assert [analyze_videos([video], out, **options)[0].reused for _ in range(2)] == [False, True]
    monkeypatch.setattr(frames_output, "track", None)
    models = Models(SessionStore())
    silent(Model.load()).save(path := models.new_path())
    for change in ({"words": ["ANA"]}, {"model": path}, {}):
        assert [analyze_videos([video], out, **change)[0].reused for _ in range(2)] == [False, True]
    models.adopt(path.name)
    assert [analyze_videos([video], out, model=model)[0].reused for model in (None, path)] == [False, True]


def test_another_head_box_replaces_the_results_only_if_asked(video, out):
    box = 140, 25, 36, 44
    analyze_videos([video], out)
    assert "another --head-box" in analyze_videos([video], out, head_box=box)[0].problem
    assert analyze_videos([video], out)[0].reused
    assert analyze_videos([video], out, head_box=box, overwrite=True)[0].problem is None


@pytest.mark.parametrize("name", ["a.jsonl", "a.spans.csv", "a.receipt.json", "a.pose"])
def test_a_file_that_someone_made_or_corrected_is_replaced_only_if_asked(video, out, name):
    def run(**options):
        return analyze_videos([video], out, landmarks="pose", **options)[0]

    out.mkdir()
    for options in ({}, {"hand": "left"}):
        (out / name).write_text("a week's work")
        assert "someone's work" in run(**options).problem
        assert (out / name).read_text() == "a week's work"
        assert run(overwrite=True).problem is None
    (out / name).write_text("corrected")
    assert name == "a.receipt.json" or "left as it is" in run().notes[0]
    assert (out / name).read_text() == "corrected"
    if name != "a.receipt.json":
        (out / name).unlink()
        assert (run().problem, (out / name).exists()) == (None, True)


def test_a_run_that_is_killed_as_it_names_its_files_blocks_nothing(video, out, monkeypatch):
    analyze_videos([video], out, hand="left")
    put = outputs.put
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            outputs,
            "put",
            lambda part, to: put(part, to) if to.endswith("json") else signal.raise_signal(signal.SIGINT),
        )
        analyze_videos([video], out)
    assert analyze_videos([video], out)[0].problem is None
    assert next(results_in(out / "a.jsonl")).hands[0].right


def test_a_second_run_on_the_same_video_is_refused_and_leaves_nothing(video, out):
    with outputs.Output(str(out), "a").working():
        assert "Another signcam" in analyze_videos([video], out)[0].problem
    analyze_videos([video], out)
    assert not (out / ".unfinished").exists()


def test_a_folder_gets_one_table_which_is_protected_too(video, out):
    analyze_videos([video.parent], out)
    clip(video.parent / "ann" / "b.mp4", 6)
    analyze_videos([video.parent], out)
    assert [(row["file"], row["length"]) for row in table(out / "corpus.csv")][-1] == ("ann/b.mp4", "0.2")
    (out / "corpus.csv").write_text("mine")
    clip(video.parent / "c.mp4", 4)
    assert "someone's work" in analyze_videos([video.parent], out)[0].problem
    assert (out / "corpus.csv").read_text() == "mine"


def test_namesakes_keep_their_own_results_across_runs(video, out, tmp_path):
    other, copy = clip(tmp_path / "bo" / "a.mp4", 4), shutil.copytree(video.parent, tmp_path / "cy") / "a.mp4"
    analyses = [analyze_videos([each], out)[0] for each in (video, other, copy)]
    assert [(Path(each.results).stem, lines(each)) for each in analyses] == [("a", 3), ("a-bo", 4), ("a-cy", 3)]
    assert analyze_videos([copy, other, video], out) == [replace(each, reused=True) for each in analyses[::-1]]


def test_elan_files_are_added_later_and_kept_up_to_date(video, out):
    analyze_videos([video], out)
    assert analyze_videos([video], out, elan=True)[0].reused
    assert 'RELATIVE_MEDIA_URL="../in/a.mp4"' in (out / "a.eaf").read_text()
    first = (out / "a.eaf").stat().st_mtime_ns
    analyze_videos([video], out, hand="left")
    assert (out / "a.eaf").stat().st_mtime_ns > first


def test_suggestions_join_the_elan_file_beside_the_video_and_only_they_are_renewed(tmp_path, out):
    video = write_demo(tmp_path / "a.mp4", 1, 20, start=1.1, size=(480, 270))
    theirs = write_eaf(tmp_path / "A.EAF", words("gloss", "HOUSE", PARTICIPANT="Ana"))
    analyze_videos([tmp_path], out, elan=True)
    assert texts(out / "a.eaf").keys() >= {"gloss", "suggested"}
    assert {row["signer"] for row in table(out / "corpus.csv")} == {"Ana"}
    theirs.write_text(theirs.read_text().replace("HOUSE", "HOME"))
    assert analyze_videos([video], out, elan=True)[0].reused and texts(out / "a.eaf")["gloss"] == ["HOME"]
    (out / "a.eaf").write_text((out / "a.eaf").read_text().replace("HOME", "HUT"))
    for hand, suggested in ("left", False), ("right", True):
        assert analyze_videos([video], out, elan=True, hand=hand)[0].problem is None
        found = texts(out / "a.eaf")
        assert (found["gloss"], "suggested" in found, "suggested (2)" in found) == (["HUT"], suggested, False)


def test_an_elan_file_that_signcam_cannot_add_to_is_never_replaced(video, out):
    video.with_suffix(".eaf").write_text("a week's work")
    assert "someone's work" in analyze_videos([video], video.parent, elan=True)[0].problem
    for _ in range(2):
        (analysis,) = analyze_videos([video], out, elan=True)
        assert "not well-formed" in analysis.problem and lines(analysis) == 3
    assert video.with_suffix(".eaf").read_text() == "a week's work"


def test_urls_serve_for_videos_and_for_results(video, out, tmp_path):
    with zipfile.ZipFile(tmp_path / "corpus.zip", "w") as archive:
        archive.write(video, "clips/ann/a.mp4")
    source, target = f"zip://clips::{tmp_path / 'corpus.zip'}", f"memory://{tmp_path.name}"
    analyze_videos([video.as_uri()], out)
    assert [analyze_videos([source], target, elan=True)[0].reused for _ in range(2)] == [False, True]
    assert fsspec.filesystem("memory").cat(f"{target}/ann/a.jsonl") == (out / "a.jsonl").read_bytes()
    assert "cannot be opened" in analyze_videos(["nothing://a.mp4"], out)[0].problem


def test_a_place_that_cannot_take_results_is_refused_before_any_work(video):
    with pytest.raises(SigncamError, match="is a file"):
        analyze_videos([video], video)
    with pytest.raises(SigncamError, match="cannot be written"):
        analyze_videos([video], video / "below")


def test_a_picture_size_that_changes_midway_is_followed(tmp_path, out):
    parts = [write_demo(tmp_path / f"{size[0]}.h264", 0.2, start=1, size=size) for size in ((960, 540), (320, 180))]
    (tmp_path / "a.h264").write_bytes(b"".join(part.read_bytes() for part in parts))
    (analysis,) = analyze_videos([tmp_path / "a.h264"], out)
    assert (analysis.frames, analysis.problem) == (12, None)


def test_a_signed_address_on_a_server_without_ranges_works_and_its_secret_goes_nowhere(video, out):
    class Signed(SimpleHTTPRequestHandler):
        def do_GET(self):
            super().do_GET() if self.path.endswith("=k%2Fus/SECRET") else self.send_error(403)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Signed, directory=video.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://ann:SECRET@127.0.0.1:{server.server_port}/a.mp4?Credential=k%2Fus/SECRET"
        analyses = [analyze_videos([each], out, elan=True)[0] for each in (address, address, address + "2")]
        server.shutdown()
    assert [(each.results, each.reused) for each in analyses[:2]] == [
        (str(out / "a.jsonl"), reused) for reused in (False, True)
    ]
    assert "Forbidden" in analyses[2].problem
    assert "SECRET" not in repr(analyses) + "".join(path.read_text() for path in out.iterdir())
