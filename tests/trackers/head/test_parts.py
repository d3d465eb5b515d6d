"""Filters, manifold, anchor and regressions, each against a plain reference."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcam.core.errors import SigncamError
from signcam.stream.sources.demo import demo_head_box, demo_picture
from signcam.trackers.head import CLASSIC, HeadTracker
from signcam.trackers.head.anchor import MAX_VIEWS, Anchor
from signcam.trackers.head.building.pictures import HEAD_SHARE
from signcam.trackers.head.correlation import CELLS, MIDDLE, CorrelationFilter, Fourier
from signcam.trackers.head.dense import HEAD
from signcam.trackers.head.filters import NOISE_LEVELS, IntegralImage
from signcam.trackers.head.geometry import change_between, gain, moved, unmoved
from signcam.trackers.head.model import HeadModel, shipped_model
from signcam.trackers.head.outline import fit_outline
from signcam.trackers.head.sparse import MAX_FRAMES, Views, search_windows
from signcam.trackers.scores import dice

MODEL = shipped_model()
PICTURE, BOX = demo_picture(0), demo_head_box(0)


@given(x=st.integers(0, 800), y=st.integers(0, 390), size=st.integers(1, 3))
def test_haar_responses_match_sums_of_pixels(x, y, size):
    side = 48 * size
    window = cv2.cvtColor(PICTURE, cv2.COLOR_BGR2GRAY)[y : y + side, x : x + side].astype(float)
    means = [
        [window[top:bottom, left:right].mean() for left, top, right, bottom in rectangles]
        for rectangles in (MODEL.filters * side).round().astype(int)
    ]
    responses = IntegralImage(PICTURE).responses(MODEL.filters, np.array([[x, y, side, side]]))[0]
    assert responses == pytest.approx(-np.diff(means).ravel() / (window.std() + NOISE_LEVELS), abs=1e-4)


def test_the_views_are_ten_upright_filters_and_ten_flat_ones():
    first, second = MODEL.filters[:, 0], MODEL.filters[:, 1]
    assert (first[:, 1::2] == second[:, 1::2]).all(axis=1).tolist() == [True] * 10 + [False] * 10
    assert (first[10:, ::2] == second[10:, ::2]).all()


def test_neighbourhoods_follow_the_grid_of_poses():
    manifold = MODEL.sparse

    def around(pose, radius):
        near = manifold.neighbourhood(manifold.nearest_pose(pose * HEAD_SHARE), radius)
        return set(map(tuple, (manifold.poses[near] / HEAD_SHARE).round().tolist()))

    assert around((2, -3), 0) == {(0, 0)}
    assert around((90, 30), 1) == {(90, 30), (75, 30), (90, 15), (90, 60)}
    assert around((0, 90), 1) == {(0, 90), *((yaw, 60) for yaw in range(-90, 91, 15))}
    assert len(around((0, 0), 10**9)) == 93


@given(weight=st.floats(0, 5), index=st.integers(0, 92), seed=st.integers(0, 99))
def test_the_cost_is_the_papers(weight, index, seed):
    last, *windows = np.random.default_rng(seed).normal(size=(6, 20))
    anchor = Anchor(MODEL.sparse, replace(CLASSIC, manifold_weight=weight), last, [])
    anchor.move_to(index)
    near = MODEL.sparse.points[MODEL.sparse.neighbourhood(index, CLASSIC.radius_steps)]
    costs = [sum((w - last) ** 2) + weight * min(sum((w - p) ** 2) for p in near) for w in windows]
    assert anchor.costs(np.array(windows), np.array(windows)) == pytest.approx(costs, rel=1e-5)


def test_views_are_bounded_and_each_poses_first_one_lasts():
    views = []
    anchor = Anchor(MODEL.sparse, CLASSIC, np.zeros(20), views)
    for number in range(200):
        anchor.move_to(number % 10)
        anchor.add_view(np.full(20, number))
    assert len(views) == MAX_VIEWS
    assert {*range(10), *range(190, 200)} <= {view[0] for _, view in views}


def test_the_neighbourhood_chooses_among_the_views_and_strangers_fill_only_unseen_poses():
    front, side = (MODEL.sparse.nearest_pose(pose) for pose in ((0, 0), (75, 0)))
    own = np.random.default_rng(0).normal(size=(2, 20))
    settings = replace(CLASSIC, radius_steps=1, manifold_weight=1, personal_weight=1)
    anchor = Anchor(MODEL.sparse, settings, np.zeros(20), [(front, own[0]), (side, own[1])])
    anchor.move_to(front)
    personal = anchor.costs(own, None) - (own**2).sum(axis=1)
    assert personal == pytest.approx([0, sum((own[1] - own[0]) ** 2)], abs=1e-6)
    points = MODEL.sparse.points[anchor.near]
    by_strangers = anchor.costs(points, points) - anchor.costs(points, None)
    assert (by_strangers > 1e-4).tolist() == (anchor.near == front).tolist()


def test_both_views_learn_a_new_head_and_forget_it_once_the_training_set_has_turned_over():
    views, fresh = Views(MODEL), Views(MODEL)
    odd, usual = MODEL.others[:5], np.vstack([MODEL.faces[:1], MODEL.others[5:9]])
    for _ in range(MAX_FRAMES):
        views.add(odd)
    assert (views(odd[:1]) > fresh(odd[:1])).all()
    for _ in range(MAX_FRAMES):
        views.add(usual)
        fresh.add(usual)
    assert views(odd) == pytest.approx(fresh(odd))


def test_the_classic_search_finds_a_head_that_has_jumped():
    tracker, elsewhere = HeadTracker(CLASSIC), np.roll(PICTURE, 300, axis=1)
    tracker.start(PICTURE, BOX)
    head = [tracker.update(elsewhere, frame / 30) for frame in range(15)][-1]
    assert dice(np.array(head.box), np.add(BOX, (300, 0, 0, 0))) > 0.7
    assert search_windows(MODEL, Views(MODEL), np.zeros_like(PICTURE), None, MODEL.sparse.points, 0.2) is None


def test_the_matrix_transform_is_the_fft():
    maps, fourier = np.random.default_rng(0).normal(size=(2, CELLS, CELLS)).astype(np.float32), Fourier(np.ones(CELLS))
    assert fourier.forward(maps) == pytest.approx(np.fft.rfft2(maps), abs=1e-3)
    assert fourier.inverse(fourier.forward(maps)) == pytest.approx(maps, abs=1e-4)


@given(right=st.integers(-6, 6), down=st.integers(-4, 4))
def test_each_dense_view_peaks_where_the_head_is(right, down):
    box = moved(BOX, (-right / HEAD.box_cells, -down / HEAD.box_cells, 0, 0))
    for response in CorrelationFilter(HEAD, PICTURE, BOX).look(PICTURE, box).responses:
        assert divmod(response.argmax(), CELLS) == (MIDDLE + down, MIDDLE + right)


def test_the_outline_network_centres_a_head_and_sees_none_in_a_wall():
    outline, odds, _ = fit_outline(MODEL.outline, PICTURE, moved(BOX, (0.4, 0, 0.2, 0.2)))
    assert abs(outline.centre[0] - BOX.centre[0]) < 0.15 * BOX.width
    assert odds > 0 > fit_outline(MODEL.outline, PICTURE, BOX._replace(x=20))[1]


@given(st.tuples(*[st.floats(-2, 2)] * 4), st.floats(0, 3))
def test_changes_undo_and_rates_do_not_depend_on_the_step(change, step_s):
    assert change_between(BOX, moved(BOX, change)) == pytest.approx(change, abs=1e-9)
    assert unmoved(moved(BOX, change), change) == pytest.approx(BOX)
    assert 1 - gain(step_s, 0.5) == pytest.approx((1 - gain(step_s / 2, 0.5)) ** 2)


def test_a_model_from_a_later_release_is_refused(tmp_path):
    np.savez(tmp_path / "model.npz", version=99)
    with pytest.raises(SigncamError, match="this release"):
        HeadModel.load(tmp_path / "model.npz")
