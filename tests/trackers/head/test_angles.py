"""Yaw, pitch and roll, on the drawn head, whose angles are known."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from signcam.core.errors import SigncamError
from signcam.core.values import Box
from signcam.stream.sources.demo_figure import backdrop, draw_head
from signcam.trackers import HeadTracker
from signcam.trackers.head import head_from_mesh
from signcam.trackers.head.angles import turned
from signcam.trackers.head.mesh import MeshFitter
from signcam.trackers.network import Patch
from signcam.trackers.scores import dice

poses = st.tuples(st.floats(-60, 60), st.floats(-40, 40), st.floats(-170, 170))


def posed(yaw=0.0, pitch=0.0, roll=0.0):
    image = backdrop().copy()
    draw_head(image, np.array([480.0, 132.0]), yaw, pitch, roll, blink=False)
    return image[:300, 330:630].copy()


def angles(pictures, fps=30):
    tracker = HeadTracker()
    heads = [tracker.update(image, frame / fps) for frame, image in enumerate(pictures)]
    return np.array([(head.yaw, head.pitch, head.roll) for head in heads])


def rotation(yaw, pitch, roll):
    return Rotation.from_euler("xyz", (-pitch, yaw, roll), degrees=True)


@pytest.fixture(scope="module")
def points():
    return MeshFitter()(posed(), Patch(150, 142, 200)).points


@given(pose=poses)
def test_a_mesh_turned_by_known_angles_reads_them(points, pose):
    head = head_from_mesh(points)
    gape = head.pitch - head_from_mesh(np.where((np.arange(468) == 14)[:, None], points[13], points)).pitch
    upright = rotation(head.yaw, head.pitch - gape, head.roll).inv().apply(points - points.mean(axis=0))
    head = head_from_mesh(rotation(*pose).apply(upright))
    assert (head.yaw, head.pitch - gape, head.roll) == pytest.approx(pose, abs=0.01)


@given(poses, st.tuples(*[st.floats(-0.2, 0.2)] * 3))
def test_turning_composes_rotations(pose, spin):
    after = rotation(*turned(np.array(pose), np.array(spin)))
    assert after.approx_equal(Rotation.from_rotvec(spin) * rotation(*pose), atol=1e-6)


@pytest.mark.parametrize("pose", [(0, 0, 0), (20, 0, 10), (-15, 15, 0)])
def test_a_mesh_without_depth_gives_much_the_same_head(pose):
    points = MeshFitter()(posed(*pose), Patch(150, 142, 200)).points
    deep, flat = head_from_mesh(points), head_from_mesh(np.r_[points, points[:10]] * (1, 1, 0))
    assert (flat.yaw, flat.pitch, flat.roll) == pytest.approx((deep.yaw, deep.pitch, deep.roll), abs=4)
    assert dice(np.array(flat.box), np.array(Box.around((150, 140), 102, 128))) > 0.8


@pytest.mark.parametrize("points", [np.zeros((21, 3)), np.zeros((468, 2)), np.full((468, 3), np.nan)])
def test_what_is_not_a_mesh_is_refused(points):
    with pytest.raises(SigncamError, match="468"):
        head_from_mesh(points)


def test_the_first_picture_has_each_angle_with_its_sign():
    level = angles([posed()])[0]
    assert level == pytest.approx((0, 0, 0), abs=7)
    for axis, pose in enumerate(np.eye(3) * 15):
        change = angles([posed(*pose)])[0] - level
        assert change[axis] == pytest.approx(15, abs=7)
        assert np.abs(np.delete(change, axis)).max() < 4


def test_a_tilted_camera_changes_only_roll():
    image = posed(12, 8)
    tilted = cv2.warpAffine(
        image, cv2.getRotationMatrix2D((150, 150), -20, 1), (300, 300), borderMode=cv2.BORDER_REPLICATE
    )
    assert angles([tilted] * 10)[-1] - angles([image] * 10)[-1] == pytest.approx((0, 0, 20), abs=2)


def test_a_still_head_has_still_angles():
    random, image = np.random.default_rng(0), posed(5, 5)
    noisy = (cv2.add(image, random.integers(0, 14, image.shape, np.uint8)) for _ in range(45))
    assert angles(noisy).std(axis=0).max() < 0.5


def test_a_nod_of_a_quarter_second_is_followed_frame_by_frame_with_few_runs_of_the_mesh(monkeypatch):
    pitches = np.r_[np.zeros(12), -10 * np.sin(np.linspace(0, np.pi, 8)), np.zeros(10)]
    depth = np.ptp([angles([posed(0, pitch)])[0, 1] for pitch in (0, -10)])
    runs, fit = [], MeshFitter.__call__
    monkeypatch.setattr(MeshFitter, "__call__", lambda *arguments: runs.append(1) or fit(*arguments))
    read = angles(posed(0, pitch) for pitch in pitches)[:, 1]
    assert np.corrcoef(read, pitches)[0, 1] > 0.85
    assert np.ptp(read) > 0.75 * depth
    assert len(runs) < len(pitches) / 3


@pytest.mark.parametrize("hand", [(112, 150, 42, 60), (150, 98, 56, 42)], ids=["side", "brow"])
def test_a_hand_over_half_the_face_does_not_throw_the_angles(hand):
    bare = posed()
    covered = cv2.ellipse(bare.copy(), hand[:2], hand[2:], 0, 0, 360, bare[160, 128].tolist(), cv2.FILLED)
    read = angles([bare] * 10 + [covered] * 45 + [bare] * 10)
    assert np.abs(read - read[9]).max() < 5
