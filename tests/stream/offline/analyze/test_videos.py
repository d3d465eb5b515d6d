import json
import os
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import fsspec
import pytest
from footage import write_demo

from signcam import Analyzer
from signcam.analysis.results import to_json
from signcam.core.errors import SigncamError
from signcam.media.decoding import read_frames
from signcam.segmenters.model import Model
from signcam.stream.offline.analyze.videos import analyze_videos
from signcam.stream.offline.locations import shown


def clip(path, frames=3):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_demo(path, frames / 30, start=1, size=(320, 180))


def lines(analysis):
    return len(Path(analysis.results).read_text().splitlines())


@pytest.fixture
def video(tmp_path):
    return clip(tmp_path / "in" / "a.mp4")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_the_results_are_those_of_the_analyzer_frame_by_frame(tmp_path, out):
    video, shares = write_demo(tmp_path / "a.mp4", 1.5, 20, size=(480, 270)), []
    analyzer, results = Analyzer(), []
    for frame in read_frames(video):
        analyzer.process(frame.image, frame.time)
        results += analyzer.settled
    (analysis,) = analyze_videos([video], out, on_progress=shares.append)
    assert (out / "a.jsonl").read_text().splitlines() == [to_json(r.to_record()) for r in results + analyzer.finish()]
    assert (analysis.frames, analysis.spans, analysis.problem) == (30, 1, None)
    assert sorted(path.name for path in out.iterdir()) == ["a.jsonl", "a.receipt.json", "a.spans.csv"]
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)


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
    assert all(path.name.startswith("a.") for path in out.iterdir())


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


def test_resuming_notices_other_options_and_another_model(video, out, tmp_path):
    model = tmp_path / "model.npz"
    replace(Model.load(), about={"try": 1}).save(model)
    for options in ({}, {"hand": "left"}, {"head_box": (140, 25, 36, 44)}, {}, {"model": model}):
        assert [analyze_videos([video], out, **options)[0].reused for _ in range(2)] == [False, True]
    replace(Model.load(), about={"try": 2}).save(model)
    assert not analyze_videos([video], out, model=model)[0].reused


@pytest.mark.parametrize("name", ["a.jsonl", "a.spans.csv", "a.receipt.json"])
@pytest.mark.parametrize("harm", [os.remove, lambda path: os.truncate(path, 10)])
def test_a_missing_or_half_written_file_is_made_again(video, out, name, harm):
    analyze_videos([video], out)
    harm(out / name)
    (analysis,) = analyze_videos([video], out)
    assert (analysis.reused, lines(analysis)) == (False, 3)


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


def test_an_elan_file_that_someone_made_or_corrected_is_never_replaced(video, out):
    video.with_suffix(".eaf").write_text("a week's work")
    assert "someone's work" in analyze_videos([video], video.parent, elan=True)[0].problem
    analyze_videos([video], out, elan=True)
    (out / "a.eaf").write_text("corrected")
    assert analyze_videos([video], out, elan=True)[0].problem is None
    assert "someone's work" in analyze_videos([video], out, elan=True, hand="left")[0].problem
    assert analyze_videos([video], out, hand="left")[0].problem is None
    assert (video.with_suffix(".eaf").read_text(), (out / "a.eaf").read_text()) == ("a week's work", "corrected")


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


def test_a_password_in_a_url_is_never_shown():
    assert shown("zip://a.mp4::sftp://ann:p@ss@host/a@b.zip") == "zip://a.mp4::sftp://host/a@b.zip"
