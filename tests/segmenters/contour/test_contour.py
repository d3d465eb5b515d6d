from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcam.segmenters.contour import ContourSettings, ContourTracker, contour_of
from signcam.segmenters.curvature import mirrored
from signcam.stream.sources.demo_brush import SKIN
from signcam.stream.sources.demo_hand import SHAPES, draw_hand, handshape, joints
from signcam.trackers import Hand

SIZE, WALL = 320, (120, 110, 100)
LIGHT, BROWN, DARK = (190, 205, 240), (70, 105, 150), (30, 42, 62)


def drawn(shape="5", roll=0, skin=BROWN, behind=WALL, pixels_per_cm=7):
    """A picture of a right hand, its true joints, and the pixels that it covers."""
    points = joints(handshape(shape), roll, 10, 0) * pixels_per_cm + (SIZE / 2, SIZE / 2, 0)
    layer = np.zeros((SIZE, SIZE, 3), np.uint8)
    draw_hand(layer, points, points[0, :2], pixels_per_cm)
    covered = layer[..., 2] > SKIN[2] / 2
    return np.where(covered[..., None], layer / SKIN * skin, behind).clip(0, 255).astype(np.uint8), points, covered


def outline(image, points, right=True, tracker=None, time=0):
    return (tracker or ContourTracker()).update(image, time, [Hand(points, right, True, 1)], None)


def overlap(contour, covered):
    filled = cv2.fillPoly(np.zeros(covered.shape, np.uint8), [np.int32((contour.points - 0.5) * 16)], 1, shift=4) > 0
    return (filled & covered).sum() / (filled | covered).sum()


def noisy(image, points, rng):
    """As a camera and the landmark model would give them."""
    grain = rng.normal(0, 2, image.shape)
    return (image + grain).clip(0, 255).astype(np.uint8), points + rng.normal(0, 1.2, points.shape)


@given(st.sampled_from(sorted(SHAPES)), st.floats(-180, 180), st.floats(3, 7.5))
def test_points_run_clockwise_from_the_wrist_at_equal_steps(shape, roll, pixels_per_cm):
    image, points, covered = drawn(shape, roll, pixels_per_cm=pixels_per_cm)
    contour = outline(image, points)
    steps = np.linalg.norm(np.roll(contour.points, -1, axis=0) - contour.points, axis=1)
    assert contour.points.shape == (100, 2)
    assert np.percentile(steps, 10) > 0.9 * steps.max()  # chords are shorter round a tight bend
    assert cv2.contourArea(contour.points.astype(np.float32), oriented=True) > 0
    assert np.linalg.norm(contour.points[0] - points[0, :2]) < 3 * pixels_per_cm
    assert overlap(contour, covered) > 0.78


@pytest.mark.parametrize("skin", [LIGHT, BROWN, DARK])
@pytest.mark.parametrize("setting", ["wall", "skin", "other hand", "dim"])
def test_the_outline_holds(skin, setting):
    beside = np.roll(drawn("flat", skin=skin)[0], 55, axis=1)
    image, points, covered = drawn("W", skin=skin, behind={"skin": skin, "other hand": beside}.get(setting, WALL))
    image = image // 6 if setting == "dim" else image
    assert overlap(outline(*noisy(image, points, np.random.default_rng(0))), covered) > 0.8


def test_the_picture_corrects_misplaced_landmarks():
    image, points, covered = drawn("L")
    points = points + np.array([5, 0, 0])
    assert overlap(outline(image, points), covered) > overlap(outline(image * 0, points), covered) + 0.07


def test_an_open_hand_bulges_at_its_fingertips_and_is_hollow_between():
    image, points, _ = drawn("5")
    contour = outline(image, points)
    tips = [np.linalg.norm(contour.points - tip, axis=1).argmin() for tip in points[4::4, :2]]
    assert all(contour.curvature[tip - 2 : tip + 3].max() > 5 for tip in tips)
    tips.sort()
    assert all(contour.curvature[one:other].min() < -3 for one, other in pairwise(tips))


def test_a_left_hand_has_the_mirrored_outline():
    image, points, _ = drawn("L", roll=20)
    right, left = outline(image, points), outline(cv2.flip(image, 1), points * (-1, 1, 1) + (SIZE, 0, 0), right=False)
    assert mirrored(left.curvature) == pytest.approx(right.curvature, abs=0.1)
    assert SIZE - mirrored(left.points[:, 0]) == pytest.approx(right.points[:, 0], abs=0.2)


def test_a_still_hand_is_steady_and_a_new_letter_shows_at_once():
    def changes(settings):
        tracker, rng = ContourTracker(settings), np.random.default_rng(0)
        frames = [noisy(*drawn(shape)[:2], rng) for shape in "L" * 15 + "Y"]
        contours = [outline(*frame, tracker=tracker, time=index / 30) for index, frame in enumerate(frames)]
        return np.linalg.norm(np.diff([contour.curvature for contour in contours], axis=0), axis=1), contours[-1]

    (*still, letter), last = changes(ContourSettings())
    assert np.median(still) < letter / 8
    assert np.median(still) < np.median(changes(ContourSettings(steady_s=1e-9))[0]) / 2
    assert overlap(last, drawn("Y")[2]) > 0.8


def test_there_is_no_outline_without_a_dominant_hand():
    image, points, _ = drawn()
    tracker = ContourTracker()
    assert outline(image, points, tracker=tracker) is not None
    assert tracker.update(image, 0.1, [Hand(points, True, False, 1)], None) is None


@given(st.integers(0, 1000), st.sampled_from([0, 0.5, 20, 500]), st.floats(-1000, 1000), st.sampled_from([0, 1, 255]))
def test_any_landmarks_give_a_finite_outline_or_none(seed, spread, offset, brightness):
    rng = np.random.default_rng(seed)
    image = rng.integers(brightness + 1, size=(50, 70, 3), dtype=np.uint8)
    contour = outline(image, rng.normal(offset, spread, (21, 3)))
    assert contour is None or np.isfinite([*contour.points.ravel(), *contour.curvature]).all()


def test_carried_landmarks_carry_the_outline():
    image, points, _ = drawn("L")
    tracker = ContourTracker()
    first = outline(image, points, tracker=tracker)
    moved = tracker.update(image * 0, 0.03, [Hand(points + np.array([7, 0, 0]), True, True, 1, measured=False)])
    assert moved.points == pytest.approx(first.points + np.array([7, 0]))
    assert moved.curvature.tolist() == first.curvature.tolist()


@given(st.sampled_from(sorted(SHAPES)), st.floats(-180, 180), st.booleans())
def test_landmarks_alone_give_much_the_same_outline(shape, roll, right):
    image, points, covered = drawn(shape, roll)
    if not right:
        image, points, covered = cv2.flip(image, 1), points * (-1, 1, 1) + (SIZE, 0, 0), covered[:, ::-1]
    sketched, seen = contour_of(Hand(points, right, True, 1)), outline(image, points, right)
    assert overlap(sketched, covered) > 0.72
    assert np.median(np.linalg.norm(sketched.points - seen.points, axis=1)) < 20  # three centimetres
    assert sketched.curvature.mean() == pytest.approx(1)


@given(st.integers(0, 1000), st.sampled_from([0, 0.5, 20, 1e6]), st.sampled_from([0, 1, 1000]))
def test_any_landmarks_alone_give_a_finite_outline(seed, spread, depth):
    contour = contour_of(Hand(np.random.default_rng(seed).normal(0, spread, (21, 3)) * (1, 1, depth), True, True, 1))
    assert np.isfinite([*contour.points.ravel(), *contour.curvature]).all()
