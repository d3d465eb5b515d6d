import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcam.segmenters.curvature import curvature, mirrored, resample

ANGLES = np.linspace(0, 2 * np.pi, 4000, endpoint=False)


def outline(radii):
    return resample(np.column_stack([radii * np.cos(ANGLES), radii * np.sin(ANGLES)]), 100)


def steps(points):
    return np.linalg.norm(np.roll(points, -1, axis=0) - points, axis=1)


blobs = st.builds(
    lambda lobes, depth, phase: outline(1 + depth * np.sin(lobes * ANGLES + phase)),
    st.integers(2, 5),
    st.floats(0, 0.4),
    st.floats(0, 6),
)


@given(st.floats(0.01, 1e4))
def test_a_circle_of_any_size_has_curvature_one(radius):
    assert curvature(outline(radius)) == pytest.approx(1, abs=1e-3)


def test_an_ellipse_has_its_known_curvature():
    a, b = 2.0, 1.0
    points = resample(np.column_stack([a * np.cos(ANGLES), b * np.sin(ANGLES)]), 100)
    x, y = points.T
    known = (x**2 / a**4 + y**2 / b**4) ** -1.5 / (a * b) ** 2 * steps(points).sum() / (2 * np.pi)
    assert curvature(points, smoothing_points=0) == pytest.approx(known, rel=0.02)
    assert curvature(points) == pytest.approx(known, rel=0.15)


def test_sides_are_flat_corners_bulge_and_a_notch_is_hollow():
    ell = np.array([(0, 0), (10, 0), (10, 10), (25, 10), (25, 25), (0, 25)])
    expected = np.zeros(100)
    expected[[0, 10, 35, 50, 75]], expected[20] = 25, -25  # a quarter turn in a hundredth of the way round
    assert curvature(resample(ell, 100), smoothing_points=0) == pytest.approx(expected, abs=1e-6)


@given(blobs, st.floats(0.1, 100), st.floats(-4, 4))
def test_size_place_and_turn_change_nothing(points, scale, angle):
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    assert curvature(points @ turn * scale + 300) == pytest.approx(curvature(points), abs=1e-6)
    assert curvature(points).mean() == pytest.approx(1)


@given(blobs)
def test_mirrored_gives_the_curvature_of_the_mirror_image(points):
    image = points[-np.arange(100)] * (-1, 1)
    assert mirrored(curvature(points)) == pytest.approx(curvature(image), abs=1e-9)


def test_resampling_spaces_points_equally_from_the_start_asked_for():
    points = resample(np.array([(0, 0), (1, 0), (40, 0), (40, 10), (0, 10)]), 100, start=-0.5)
    assert points[:2] == pytest.approx(np.array([(0, 5), (0, 4)]))
    assert steps(points) == pytest.approx(1)
