from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pose_format import Pose
from spelled import demo_observations

from signcam.core.errors import SigncamError
from signcam.core.values import Box, Head
from signcam.sessions.formats.landmarks import write_landmarks
from signcam.sessions.formats.pose import reading
from signcam.sessions.formats.pose.body import body_points, head_from_body
from signcam.sessions.formats.pose.reading import PoseFile


@pytest.fixture(scope="module")
def results():
    """A signer whose other hand is not always measured, and someone who only watches."""
    seen = demo_observations()[30:70]
    return [
        replace(each, frame=n, time=n / 30, others=(replace(each, person=2, hands=(), contour=None),))
        for n, each in enumerate(seen)
    ]


@pytest.fixture
def saved(tmp_path, results):
    def saved(suffix):
        with (tmp_path / f"a{suffix}").open("wb") as file:
            write_landmarks(file, suffix, lambda: results, (960, 540))
        return tmp_path / f"a{suffix}"

    return saved


def changed(path, change):
    pose = Pose.read(path.read_bytes())
    pose = change(pose) or pose
    with path.open("wb") as file:
        pose.write(file)
    return list(PoseFile(path, "a").results())


def test_a_pose_file_gives_back_the_measured_hands_in_pieces(saved, results, monkeypatch):
    monkeypatch.setattr(reading, "PIECE_FRAMES", 20)
    again = list(PoseFile(saved(".pose"), "a").results())
    assert not all(hand.measured for result in results for hand in result.hands)
    for result, read in zip(results, again, strict=True):
        assert (read.time, list(read.people)) == (pytest.approx(result.time, abs=1e-4), [1])
        assert read.head.box.centre == pytest.approx(result.head.box.centre, abs=1)
        hands = {hand.right: hand.landmarks for hand in result.hands if hand.measured}
        assert {hand.right for hand in read.hands} == hands.keys()
        assert all(hand.landmarks == pytest.approx(hands[hand.right], abs=0.01) for hand in read.hands)


def test_a_file_without_depth_gets_a_guess(saved):
    hand = changed(saved(".pose"), lambda pose: pose.body.data.data[..., 2].fill(0))[0].hands[0]
    assert np.ptp(hand.landmarks[:, 2]) > 0.1 * np.ptp(hand.landmarks[:, 1])


def test_the_depth_of_another_tool_does_not_count(saved):
    def without_face(pose, depth):
        pose.body.data.data[..., 2] *= depth
        return pose.get_components(["POSE_LANDMARKS", "LEFT_HAND_LANDMARKS", "RIGHT_HAND_LANDMARKS"])

    flat, deep = (changed(saved(".pose"), partial(without_face, depth=depth))[0].hands[0] for depth in (0, 3))
    assert deep.landmarks == pytest.approx(flat.landmarks)


def test_pose_format_normalises_it_and_it_is_still_read(saved, results):
    read, result = changed(saved(".pose"), Pose.normalize)[0], results[0]
    shapes = [(each.hands[0].landmarks[:, :2] - each.head.box.centre) / each.head.box.width for each in (read, result)]
    assert shapes[0] == pytest.approx(shapes[1], abs=0.1)


@given(st.floats(-50, 50), st.floats(-30, 30), st.floats(-40, 40))
def test_a_head_is_found_again_from_its_ears_and_nose(yaw, pitch, roll):
    points = body_points(Head(Box(10, 20, 95, 120), yaw, pitch, 1, roll))
    head = head_from_body(*(complex(*points[place, :2]) for place in (0, 3, 4)))
    assert (head.yaw, head.pitch, head.roll) == pytest.approx((yaw, pitch, roll), abs=7)


@pytest.mark.parametrize("kept", [0.001, 0.02, 0.9])
def test_a_cut_pose_file_gets_a_sentence(saved, kept):
    path = saved(".pose")
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(SigncamError, match="cut short"):
        list(PoseFile(path, "a").results())


def test_parquet_has_a_row_for_each_hand_and_says_which_were_measured(saved, results):
    rows = pq.read_table(saved(".parquet")).to_pylist()
    hands = [hand for result in results for hand in result.hands]
    own = [row for row in rows if row["person"] == 1]
    assert [(row["measured"], row["dominant"]) for row in own] == [(hand.measured, hand.dominant) for hand in hands]
    assert [[row[f"{axis}8"] for axis in "xyz"] for row in own] == pytest.approx(
        np.array([h.landmarks[8] for h in hands])
    )
    assert {(row["side"], row["x0"]) for row in rows if row["person"] == 2} == {(None, None)}
