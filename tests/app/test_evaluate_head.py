"""`signcam evaluate head`."""

import json
import shutil

import cv2
import pytest
from click.testing import CliRunner
from footage import write_demo
from label_files import otb_text

from signcam.cli import cli
from signcam.sessions.edits import Edit
from signcam.sessions.formats.mot import mot_text
from signcam.sessions.labels import HeadKeyframe
from signcam.sessions.store import SessionStore
from signcam.stream.sources.demo import demo_head_box, demo_picture

BOXES = [demo_head_box(frame / 10) for frame in range(12)]


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set") / "Demo"
    folder.mkdir()
    (folder / "groundtruth.txt").write_text(otb_text(BOXES))
    return write_demo(folder / "video.mp4", 1.2, 10)


def evaluate(*args):
    return CliRunner().invoke(cli, ["evaluate", "head", *map(str, args)], catch_exceptions=False)


def figures(*args):
    return json.loads(evaluate(*args, "--json").stdout)["footage"]


def test_a_folder_of_videos_and_picture_sequences(video, tmp_path):
    shutil.copytree(video.parent, tmp_path / "Demo")
    (tmp_path / "Pictures" / "img").mkdir(parents=True)
    (tmp_path / "Pictures" / "groundtruth_rect.txt").write_text(otb_text(BOXES))
    for frame in range(12):
        cv2.imwrite(str(tmp_path / "Pictures" / "img" / f"{frame + 1}.jpg"), demo_picture(frame / 10))
    header, *rows = (line.split() for line in evaluate(tmp_path).stdout.splitlines())
    assert header == ["Footage", "Boxes", "S", "Success", "Precision", "Found"]
    assert [row[:2] for row in rows] == [["Demo", "11"], ["Pictures", "11"], ["Mean", "22"]]
    assert min(float(cell) for row in rows for cell in row[2:]) > 0.8


def test_keyframes_only_and_a_wrong_one_costs_its_share(video, tmp_path):
    keyframes = [(2, BOXES[2], 1), (6, BOXES[6], 1), (10, BOXES[10]._replace(x=0), 1)]
    (tmp_path / "keys.txt").write_text(mot_text((frame, 1, *rest) for frame, *rest in keyframes))
    (row,) = figures(video, "--boxes", tmp_path / "keys.txt")
    assert (row["boxes"], row["precision"], row["found"]) == (2, 0.5, 1)
    assert 0.45 < row["overlap"] < 0.5


def test_classic_and_finding_the_head_unaided(video):
    (default,), (classic,), (found,) = figures(video), figures(video, "--classic"), figures(video, "--find")
    assert default["overlap"] != classic["overlap"] > 0.7
    assert found["boxes"] == 12
    assert found["overlap"] > 0.85


def test_a_sessions_corrected_keyframes(video, tmp_path):
    CliRunner().invoke(cli, ["import", str(video), "--sessions", str(tmp_path)], catch_exceptions=False)
    (session,) = SessionStore(tmp_path).sessions()
    options = "--session", session.id, "--sessions", tmp_path
    assert "has no head keyframes" in evaluate(*options).stderr
    session.edit(Edit("one", add=(HeadKeyframe(0.3, BOXES[3]), HeadKeyframe(0.9, BOXES[9]._replace(x=0)))))
    (row,) = figures(*options)
    assert (row["name"], row["boxes"], row["precision"]) == (session.id, 2, 0.5)


@pytest.mark.parametrize(
    ("boxes", "cause"),
    [
        (BOXES * 2, "has 12 frames, but its boxes run to 24"),
        (BOXES[:1], "no box to score"),
        ([BOXES[0]._replace(x=5000)] * 2, "outside the 960×540 picture"),
    ],
)
def test_boxes_that_do_not_fit_the_video(video, tmp_path, boxes, cause):
    (tmp_path / "boxes.txt").write_text(otb_text(boxes))
    result = evaluate(video, "--boxes", tmp_path / "boxes.txt")
    assert result.exit_code == 1
    assert cause in result.stderr


def test_footage_without_boxes(tmp_path):
    assert "name one with --boxes" in evaluate(tmp_path).stderr
    assert "Name some footage" in evaluate().stderr
