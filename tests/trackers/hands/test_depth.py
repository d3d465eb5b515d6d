import numpy as np
import pytest

from signcam.stream.sources.demo import demo_head_box, demo_picture
from signcam.trackers import HandTracker, Head
from signcam.trackers.hands import depth
from signcam.trackers.hands.depth import guess_depth
from signcam.trackers.hands.depth.__main__ import train


@pytest.fixture(scope="module")
def hands():
    tracker, times = HandTracker(), np.arange(1, 9, 0.7)
    return [tracker.update(demo_picture(time), time, Head(demo_head_box(time), 0, 0, 1))[0] for time in times]


def error_share(hands, right=None):
    landmarks = np.array([hand.landmarks for hand in hands])
    return np.abs(guess_depth(landmarks[..., :2], right) - landmarks[..., 2]).mean() / np.abs(landmarks[..., 2]).mean()


def test_the_guess_is_near_the_trackers_depth(hands):
    assert error_share(hands) < 0.5
    assert error_share(hands, [hand.right for hand in hands]) < 0.5


def test_place_size_side_and_batch_change_nothing(hands):
    xy = np.tile(hands[0].landmarks[:, :2], (depth.BATCH + 1, 1, 1))
    assert np.allclose(guess_depth(xy * (-3, 3) + 500, False), 3 * guess_depth(xy[:1], True), atol=0.05)


def test_no_hands_and_a_hand_of_no_size():
    assert guess_depth(np.zeros((0, 21, 2))).shape == (0, 21)
    assert not guess_depth(np.zeros((1, 21, 2))).any()


def test_training_gives_layers_that_fit_its_hands(hands, monkeypatch):
    layers = train(hands * 12)
    monkeypatch.setattr(depth, "_layers", lambda: layers)
    assert error_share(hands) < 0.4
