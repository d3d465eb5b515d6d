"""Builds a small model from drawn heads, laid out as the Pointing'04 set is."""

import zipfile
from itertools import combinations, product

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from signcam.core.values import Box
from signcam.trackers.head import DEFAULT
from signcam.trackers.head.anchor import Anchor
from signcam.trackers.head.building.__main__ import command
from signcam.trackers.head.building.assembly import build_model
from signcam.trackers.head.building.pictures import HEAD_SHARE, read_pictures
from signcam.trackers.head.building.selection import MAX_OVERLAP
from signcam.trackers.head.model import HeadModel
from signcam.trackers.head.pose import PoseReader
from signcam.trackers.scores import iou

POSES = list(product((-45, 0, 45), (-30, 0, 30)))


def drawn_head(yaw, pitch, width):
    image = cv2.ellipse(np.full((288, 384, 3), 190, np.uint8), (192, 130), (width, 75), 0, 0, 360, (30, 35, 45), -1)
    x, y = 192 - yaw // 2, 145 - pitch // 2
    cv2.ellipse(image, (x, y), (40, 50), 0, 0, 360, (120, 140, 190), -1)
    for right, down in (-16, -12), (16, -12), (0, 26):
        cv2.ellipse(image, (x + right - yaw // 4, y + down - pitch // 3), (9, 4), 0, 0, 360, (40, 40, 60), -1)
    return image, (x - 40, y - 50, 80, 100)


def test_a_built_model_has_the_poses_and_reads_them_from_a_new_head(tmp_path):
    rows = ["file,person,tilt,pan,x,y,w,h"]
    with zipfile.ZipFile(tmp_path / "pointing04.zip", "w") as archive:
        for person, (yaw, pitch) in product((54, 62), POSES):
            image, box = drawn_head(yaw, pitch, person)
            archive.writestr(f"{len(rows)}.jpg", cv2.imencode(".jpg", image)[1].tobytes())
            rows.append(",".join(map(str, (f"{len(rows)}.jpg", person, pitch, yaw, *box))))
    (tmp_path / "pointing04_labels.csv").write_text("\n".join(rows))
    build_model(read_pictures(tmp_path), pose_scenes=1500, outline_scenes=500).save(tmp_path / "model.npz")
    model = HeadModel.load(tmp_path / "model.npz")

    assert model.sparse.poses == pytest.approx(POSES * HEAD_SHARE)
    assert model.sparse.adjacency.sum() == 24
    for view in np.split(model.filters, 2):
        extents = [np.r_[low := f[:, :2].min(axis=0), f[:, 2:].max(axis=0) - low] for f in view]
        assert len(view) == 10
        assert max(iou(*pair) for pair in combinations(extents, 2)) <= MAX_OVERLAP + 1e-3
    for pose in (45, 30), (-45, 0), (0, -30):
        image, box = drawn_head(*pose, 58)
        reader = PoseReader(model.pose, Anchor(model.dense, DEFAULT, np.zeros(1), []))
        assert reader.read(image, Box(*box), 0, None) == pytest.approx(pose * HEAD_SHARE, abs=12)


def test_a_folder_without_the_pictures_gets_one_sentence(tmp_path):
    result = CliRunner().invoke(command, [str(tmp_path), "--out", str(tmp_path / "model.npz")])
    assert result.exit_code == 1
    assert "does not hold the Pointing'04 pictures" in result.output
