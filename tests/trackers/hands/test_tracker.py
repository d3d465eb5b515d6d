from collections import Counter
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcam.core.errors import SigncamError
from signcam.stream.sources.demo import demo_head_box, demo_picture
from signcam.stream.sources.demo_hand import draw_hand, handshape, joints
from signcam.trackers import Box, HandTracker, Head
from signcam.trackers.network import Network

SPELLING = np.arange(1.0, 2.4, 1 / 15)  # the right hand spells, and the left rests
picture = cache(demo_picture)


def head_at(time):
    return Head(demo_head_box(time), 0, 0, 1)


def follow(times=SPELLING, dominant="auto", change=lambda image: image):
    tracker = HandTracker(dominant)
    return [tracker.update(change(picture(time)), time, head_at(time)) for time in times]


def scene(*hands, shape="5", pixels_per_cm=7):
    """A plain picture with hands, each (x, y, right), and their true landmarks."""
    image, truths = np.full((540, 960, 3), (90, 70, 50), np.uint8), []
    for x, y, right in hands:
        points = joints(handshape(shape), 0, 0, 0) * (1 if right else -1, 1, 1) * pixels_per_cm + (x, y, 0)
        draw_hand(image, points, np.array([x, y + 4 * pixels_per_cm]), pixels_per_cm)
        truths.append(points[:, :2])
    return image, truths


def gap(hand, points):
    return np.linalg.norm(hand.landmarks[:, :2] - points, axis=1).mean()


@pytest.fixture
def calls(monkeypatch):
    """How often each model has run, by its input's size."""
    counts, run = Counter(), Network.__call__
    monkeypatch.setattr(Network, "__call__", lambda self, crop: counts.update([self.size]) or run(self, crop))
    return counts


@pytest.mark.parametrize("rate", [15, 60])
def test_the_spelling_hand_is_dominant_in_every_frame(rate):
    for hands in follow(np.arange(1.0, 2.0, 1 / rate)):
        assert [(hand.right, hand.dominant) for hand in hands] == [(True, True), (False, False)]


def test_a_mirrored_video_gives_mirrored_hands():
    tracker, gaps = HandTracker(), []
    for time, hands in zip(SPELLING, follow(), strict=True):
        x, y, width, height = demo_head_box(time)
        head = Head(Box(960 - x - width, y, width, height), 0, 0, 1)
        mirrored = tracker.update(cv2.flip(picture(time), 1), time, head)
        assert [(not hand.right, hand.dominant) for hand in mirrored] == [(hand.right, hand.dominant) for hand in hands]
        gaps.append(gap(hands[0], mirrored[0].landmarks[:, :2] * (-1, 1) + (960, 0)))
    assert np.median(gaps) < 2


@pytest.mark.parametrize("right", [True, False])
def test_a_close_up_needs_no_head(right):
    image, (truth,) = scene((480, 450, right), pixels_per_cm=20)
    (hand,) = HandTracker().update(image, 0)
    assert (hand.right, hand.dominant) == (right, True)
    assert gap(hand, truth) < 20  # a centimetre


def test_hands_are_found_in_dim_light():
    dim = follow(change=lambda image: image // 10)
    assert np.median([gap(one[0], two[0].landmarks[:, :2]) for one, two in zip(dim, follow(), strict=True)]) < 5


def test_the_dominant_hand_can_be_set_while_running():
    tracker = HandTracker("left")
    for time, choice, right in zip(SPELLING, ("left", "auto", "right"), (False, True, True), strict=False):
        tracker.dominant = choice
        assert [hand.right for hand in tracker.update(picture(time), time, head_at(time)) if hand.dominant] == [right]


def test_a_neighbours_hand_is_left_out():
    image, (own, _) = scene((250, 330, True), (640, 330, True), shape="L")  # a flat hand has no clear side
    (hand,) = HandTracker().update(image, 0, Head(Box(330, 60, 100, 125), 0, 0, 1))
    assert gap(hand, own) < 10
    assert len(HandTracker().update(image, 0)) == 2


def test_a_hand_is_found_and_dropped_within_a_tenth_of_a_second():
    tracker, one, both = HandTracker(), scene((600, 500, False))[0], scene((600, 500, False), (350, 300, True))[0]
    images = [one] * 7 + [both] * 12 + [one] * 6
    counts = [len(tracker.update(image, index / 30, head_at(0))) for index, image in enumerate(images)]
    assert counts[:7] + counts[9:19] + counts[22:] == [1] * 7 + [2] * 10 + [1] * 3


def test_the_other_hand_keeps_up_between_readings(calls):
    tracker = HandTracker("right")
    for index in range(15):
        image, (_, truth) = scene((350 - 4 * index, 300, True), (600 + 10 * index, 380, False))
        assert gap(tracker.update(image, index / 30, head_at(0))[1], truth) < 9
    assert calls == {224: 15 + 5, 192: 1}


def test_repeated_frames_repeat_the_landmarks_and_run_no_model(calls):
    tracker = HandTracker()
    first = tracker.update(picture(1.1), 0, head_at(1.1))
    calls.clear()
    again = tracker.update(picture(1.1), 1 / 60, head_at(1.1))
    assert [hand.landmarks.tolist() for hand in again] == [hand.landmarks.tolist() for hand in first] != []
    assert not calls


def test_an_empty_still_room_is_seldom_searched(calls):
    tracker, image = HandTracker(), scene()[0]
    assert not any(tracker.update(image, index / 30) for index in range(60))
    assert calls[192] == 4


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(1, 40), st.floats(1, 900)), min_size=1, max_size=2))
def test_the_picture_may_change_to_any_size(shapes):
    tracker = HandTracker()
    tracker.update(picture(1.1), 0, head_at(1.1))
    for index, (height, width, head) in enumerate(shapes, 1):
        image = np.full((height, width, 3), 128, np.uint8)
        assert tracker.update(image, index / 5, Head(Box(-20, 5, head, head), 0, 0, 1)) == []


def test_bad_input_is_refused_in_a_sentence():
    with pytest.raises(SigncamError, match="auto, left or right"):
        HandTracker("both")
    tracker = HandTracker()
    tracker.update(picture(1.1), 5)
    with pytest.raises(SigncamError, match="go back"):
        tracker.update(picture(1.1), 4)
