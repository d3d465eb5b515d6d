from functools import cache

import cv2
import numpy as np
import pytest
from hand_scenes import count_calls, gap, scene
from hypothesis import given, settings
from hypothesis import strategies as st

from signcam.core.errors import SigncamError
from signcam.stream.sources.demo import demo_head_box, demo_picture
from signcam.trackers import Box, HandTracker, Head
from signcam.trackers.hands import FILE_SETTINGS

SPELLING = np.arange(1.2, 2.4, 1 / 15)  # the right hand spells, and the left rests
picture = cache(demo_picture)


def head_at(time):
    return Head(demo_head_box(time), 0, 0, 1)


def follow(times=SPELLING, dominant="auto", change=lambda image: image):
    tracker = HandTracker(dominant)
    return [tracker.update(change(picture(time)), time, head_at(time)) for time in times]


@pytest.fixture
def calls(monkeypatch):
    return count_calls(monkeypatch)


@pytest.mark.parametrize("rate", [15, 60])
def test_the_spelling_hand_is_dominant_in_every_frame(rate):
    for hands in follow(np.arange(1.2, 2.2, 1 / rate)):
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


def test_coloured_light_is_undone():
    times, plain = SPELLING[:6], follow(SPELLING[:6])
    tinted = follow(times, change=lambda image: cv2.transform(image, np.diag([1.3, 1.0, 0.55])))
    assert np.mean([gap(one[0], two[0].landmarks[:, :2]) for one, two in zip(tinted, plain, strict=True)]) < 5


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


def test_a_hand_that_is_lost_for_a_moment_is_found_again_at_once():
    tracker, images = HandTracker(), [scene((350, 300, True))[0]] * 3 + [scene()[0]] * 20 + [scene((330, 280, True))[0]]
    found = [len(tracker.update(image, index / 60, head_at(0))) for index, image in enumerate(images)]
    assert found[-2:] == [0, 1]


def test_the_other_hand_keeps_up_between_readings(calls):
    tracker = HandTracker("right")
    for index in range(15):
        image, (_, truth) = scene((350 - 4 * index, 300, True), (600 + 10 * index, 300, False))
        dominant, other = tracker.update(image, index / 30, head_at(0))
        assert gap(other, truth) < 9
        assert (dominant.measured, other.measured) == (True, index % 3 == 0)
    assert calls == {224: 15 + 5, 192: 1}


def test_repeated_frames_repeat_the_landmarks_and_run_no_model(calls):
    tracker = HandTracker()
    first = tracker.update(picture(1.1), 0, head_at(1.1))
    calls.clear()
    again = tracker.update(picture(1.1), 1 / 60, head_at(1.1))
    assert [hand.landmarks.tolist() for hand in again] == [hand.landmarks.tolist() for hand in first] != []
    assert not calls
    assert not any(hand.measured for hand in again)


def test_in_a_file_both_hands_are_measured_in_every_frame(calls):
    tracker = HandTracker(settings=FILE_SETTINGS)
    for index, time in enumerate((1.1, 1.1, 1.15, 1.2)):
        assert [hand.measured for hand in tracker.update(picture(time), index / 30, head_at(time))] == [True, True]
    assert calls[224] == 8


def test_a_hand_that_the_model_misses_is_carried_and_marked():
    tracker = HandTracker(settings=FILE_SETTINGS)
    tracker.update(scene((350, 300, True))[0], 0, head_at(0))
    assert [hand.measured for hand in tracker.update(scene()[0], 1 / 30, head_at(0))] == [False]


def test_a_hand_that_shifts_in_the_lap_is_seldom_read(calls):
    tracker, head = HandTracker(), Head(Box(420, 0, 90, 110), 0, 0, 1)
    frames = [tracker.update(scene((400 + 5 * (i % 2), 470, True))[0], i / 30, head) for i in range(12)]
    assert all(hand.dominant for (hand,) in frames)
    assert sum(hand.measured for (hand,) in frames) <= 3


def test_an_empty_still_room_is_searched_ever_more_seldom(calls):
    tracker, image = HandTracker(), scene()[0]
    assert not any(tracker.update(image, index / 10) for index in range(100))
    assert calls == {192: 7}


@pytest.mark.parametrize(("colour", "least", "most"), [((60, 160, 40), 5, 10), ((130, 160, 215), 12, 22)])
def test_moving_skin_is_searched_within_an_allowance_and_moving_cloth_hardly_at_all(calls, colour, least, most):
    tracker, room = HandTracker(), cv2.circle(scene()[0], (480, 120), 60, (130, 160, 215), cv2.FILLED)
    for index in range(90):
        image = cv2.rectangle(room.copy(), (200 + 47 * index % 500, 300, 70, 200), colour, cv2.FILLED)
        tracker.update(image, index / 30, Head(Box(430, 60, 100, 120), 0, 0, 1))
    assert least <= calls[128] + calls[192] <= most
    assert 0 < calls[192] < calls[128]


@settings(max_examples=10)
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
