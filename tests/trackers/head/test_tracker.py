"""The head tracker as its users meet it, on the drawn demo signer."""

import json
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from drawn_people import FPS, WALL, overlap, picture, run, shifted, truth, with_stranger
from hypothesis import given
from hypothesis import strategies as st

from signcam.core.errors import SigncamError
from signcam.stream.sources.demo import demo_picture
from signcam.trackers import CLASSIC, Box, HeadSettings, HeadTracker


@pytest.fixture
def following():
    """A tracker that has seen the first second."""
    tracker = HeadTracker()
    run(tracker, map(picture, range(FPS)))
    return tracker


def test_finds_the_signer_and_holds_a_steady_box():
    heads = run(HeadTracker(), map(picture, range(60)))
    assert min(overlap(head, truth(frame)) for frame, head in enumerate(heads)) > 0.85
    assert np.std([head.box.width for head in heads]) < 0.02 * heads[0].box.width
    assert min(head.confidence for head in heads) > 0.9


@pytest.mark.parametrize(
    ("settings", "least"),
    [(HeadSettings(), 0.9), (HeadSettings(detector=False), 0.85), (CLASSIC, 0.75)],
    ids=["default", "no detector", "classic"],
)
def test_follows_a_moving_head_from_a_given_box(settings, least):
    tracker = HeadTracker(settings)
    tracker.start(picture(0), truth(0))
    heads = run(tracker, (shifted(picture(frame), 4 * frame) for frame in range(30)))
    assert np.mean([overlap(head, truth(frame, 4 * frame)) for frame, head in enumerate(heads)]) > least


def test_a_given_box_keeps_its_framing():
    tracker, (x, y, width, height) = HeadTracker(), truth(0)
    tracker.start(picture(0), (x - 10, y - 20, width + 20, height + 25))
    assert run(tracker, map(picture, range(30)))[-1].box[2:] == pytest.approx((width + 20, height + 25), rel=0.1)


def test_follows_a_head_that_comes_closer_as_the_light_fades(following):
    for step in range(30):
        zoom = 1 + step / 50
        matrix = np.c_[np.eye(2) * zoom, np.array([240, 70]) * (1 - zoom)]
        image = cv2.convertScaleAbs(cv2.warpAffine(picture(FPS), matrix, (480, 270)), alpha=1 - step / 45)
        head = following.update(image, 1 + step / FPS)
    assert overlap(head, Box.around(matrix @ [*truth(FPS).centre, 1], *np.multiply(truth(FPS)[2:], zoom))) > 0.85


def test_a_hand_that_rests_on_the_face_does_not_carry_the_box_off(following):
    skin = picture(0)[80, 228].tolist()
    for frame in range(FPS, 60):
        x = round(np.interp(frame, (15, 22, 42, 55), (130, 240, 240, 380)))
        image = cv2.ellipse(picture(frame).copy(), (x, 80), (24, 32), 15, 0, 360, skin, cv2.FILLED)
        for finger in (-12, 0, 12):
            cv2.line(image, (x + finger + 4, 54), (x + finger, 80), (90, 110, 150))
        assert overlap(following.update(image, frame / FPS), truth(frame)) > 0.7


@pytest.mark.parametrize("fps", [10, 30])
def test_reports_no_head_when_it_has_left_and_finds_it_within_half_a_second(following, fps):
    gone = [following.update(WALL, 1 + step / fps) for step in range(2 * fps)]
    assert not any(gone[fps // 2 :])
    assert following.pose_map()["near"] == []
    back = [following.update(shifted(picture(20), 150), 3 + step / fps) for step in range(fps // 2)]
    assert overlap(back[-1], truth(20, 150)) > 0.85


def test_reports_no_head_once_it_has_walked_out(following):
    heads = run(following, (shifted(picture(FPS), 14 * step) for step in range(35)), FPS)
    assert overlap(heads[12], truth(FPS, 14 * 12)) > 0.8
    assert not any(heads[24:])


def test_stays_on_the_person_when_another_crosses_in_front(following):
    heads = run(following, (with_stranger(picture(frame), frame, 7 * frame - 280) for frame in range(FPS, 65)), FPS)
    assert overlap(heads[-1], truth(64)) > 0.8


def test_a_stranger_is_followed_only_after_a_wait(following):
    heads = run(following, [with_stranger(WALL, 0, 150)] * 4 * FPS, FPS)
    assert not any(heads[FPS // 2 : 2 * FPS])
    assert overlap(heads[-1], truth(0, 150)) > 0.7


def test_a_click_chooses_whom_to_follow(following):
    both = with_stranger(picture(FPS), 0, 150)
    assert not following.choose(both, 20, 40)
    assert not following.choose(both, math.nan, -5)
    assert overlap(following.update(both, 1), truth(FPS)) > 0.85
    assert following.choose(both, 400, 90)
    assert overlap(run(following, [both] * 30, 16)[-1], truth(0, 150)) > 0.7
    following.reset()
    assert following.update(WALL, 4) is None


def test_a_click_can_choose_the_back_of_a_head():
    image, tracker = WALL.copy(), HeadTracker()
    cv2.ellipse(image, (240, 240), (85, 105), 0, 0, 360, (130, 90, 30), cv2.FILLED)
    cv2.ellipse(image, (240, 100), (33, 42), 0, 0, 360, (30, 40, 60), cv2.FILLED)
    assert tracker.choose(image, 245, 95)
    assert overlap(run(tracker, [image] * 20)[-1], Box.around((240, 105), 56, 70)) > 0.75


def test_yaw_is_continuous_and_a_mirror_turns_it_round():
    yaws, mirrored = (
        np.array([head.yaw for head in run(HeadTracker(), (picture(frame)[:, ::way] for frame in range(75)))])
        for way in (1, -1)
    )
    assert yaws[15:30].mean() > yaws[60:].mean() + 10  # the signer looks to the picture's left, and then its right
    assert np.corrcoef(yaws, mirrored)[0, 1] < -0.8
    assert len(set(yaws.round(1))) > 30


def test_the_neighbourhood_surrounds_the_pose_and_grows_with_its_radius():
    sizes = []
    for radius in 1, 3:
        tracker = HeadTracker(HeadSettings(radius_steps=radius))
        head = tracker.update(picture(0), 0)
        chart = json.loads(json.dumps(tracker.pose_map()))
        near = np.array(chart["points"])[chart["near"]]
        assert np.abs(near.mean(axis=0) - (head.yaw, head.pitch)).max() < 15
        sizes.append(len(near))
    assert sizes[0] == 5 < sizes[1] < len(chart["points"]) == 93


def test_a_still_head_under_noise_has_a_still_box():
    random = np.random.default_rng(0)
    noisy = (cv2.add(picture(0), random.integers(0, 14, WALL.shape, np.uint8)) for _ in range(45))
    boxes = np.array([head.box for head in run(HeadTracker(), noisy)[FPS:]])
    assert boxes.std(axis=0).max() < 0.01 * boxes[0, 2]


def test_the_same_pictures_give_the_same_heads():
    assert run(HeadTracker(), map(picture, range(20))) == run(HeadTracker(), map(picture, range(20)))


@pytest.mark.parametrize("code", [cv2.COLOR_BGR2GRAY, cv2.COLOR_BGR2BGRA])
def test_grey_and_transparent_pictures(code):
    heads = run(HeadTracker(), (cv2.cvtColor(picture(frame), code) for frame in range(10)))
    assert overlap(heads[-1], truth(9)) > 0.85


def test_a_change_of_frame_size(following):
    assert overlap(following.update(demo_picture(1), 1), truth(FPS, zoom=2)) > 0.85
    assert overlap(following.update(picture(16)[:, 60:420], 1.07), truth(16, -60)) > 0.85
    padded = cv2.copyMakeBorder(picture(17), 0, 200, 0, 300, cv2.BORDER_REPLICATE)
    assert overlap(run(following, [padded] * 8, 17)[-1], truth(17)) > 0.8


def test_a_clock_that_stops_jumps_or_goes_back(following):
    for time in 1, 1, 0, 1e9, 1e9 + 1e-6:
        assert overlap(following.update(picture(FPS), time), truth(FPS)) > 0.85
    with pytest.raises(SigncamError, match="seconds"):
        following.update(picture(FPS), math.nan)


@pytest.mark.parametrize(
    ("box", "cause"),
    [
        ((500, 10, 40, 40), "outside the 480×270 picture"),
        ((-1e9, -1e9, 2e9, 2e9), "outside"),
        ((10, 10, 0, 40), "width and height"),
        ((10, 10, -5, -5), "width and height"),
        ((math.nan, 10, 40, 40), "must have a place"),
        ((1, 2, 3), "four numbers"),
        (None, "four numbers"),
    ],
)
def test_a_bad_box_is_refused(box, cause):
    with pytest.raises(SigncamError, match=cause):
        HeadTracker().start(picture(0), box)


@pytest.mark.parametrize("changes", [{"filters": "haar"}, {"radius_steps": -1}, {"manifold_weight": math.nan}])
def test_bad_settings_are_refused(changes):
    with pytest.raises(SigncamError, match=next(iter(changes))):
        replace(CLASSIC, **changes)


@pytest.mark.filterwarnings("error")
@given(
    settings=st.sampled_from([HeadSettings(), CLASSIC]),
    box=st.tuples(st.floats(-2, 20), st.floats(-2, 20), st.floats(6, 60), st.floats(6, 60)),
    shapes=st.lists(st.tuples(st.integers(1, 90), st.integers(1, 90)), min_size=1, max_size=4),
    brightest=st.sampled_from([1, 256]),
)
def test_any_pictures_give_a_sound_head_or_none(settings, box, shapes, brightest):
    random, tracker = np.random.default_rng(0), HeadTracker(settings)
    tracker.start(random.integers(0, brightest, (64, 64, 3), np.uint8), box)
    for head in filter(None, run(tracker, (random.integers(0, brightest, (*shape, 3), np.uint8) for shape in shapes))):
        assert np.isfinite([*head.box, head.yaw, head.pitch]).all()
        assert min(head.box[2:]) > 0
        assert 0 <= head.confidence <= 1
