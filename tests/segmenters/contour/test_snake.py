import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcam.segmenters.contour.snake import Snake, SnakeSettings

ANGLES = np.linspace(0, 2 * np.pi, 100, endpoint=False)
RING = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


@given(st.floats(17, 23), st.integers(0, 1000))
def test_a_ragged_ring_settles_in_the_valley(radius, seed):
    distance = np.hypot(*(np.mgrid[:64, :64] - 32)).astype(np.float32)
    start = 32 + RING * (radius + np.random.default_rng(seed).uniform(-1, 1, (100, 1)))
    fitted = Snake(100).fit(start, 0.25 * (distance - 20) ** 2)
    assert np.hypot(*(fitted - 32).T) == pytest.approx(20, abs=0.15)


def test_stiffness_irons_out_a_kink_where_the_picture_has_no_say():
    start = 32 + 20 * RING
    start[0, 0] += 3
    flat = np.zeros((64, 64), np.float32)
    assert Snake(100).fit(start, flat)[0, 0] < 53.2
    assert Snake(100, SnakeSettings(tension=0, stiffness=0)).fit(start, flat) == pytest.approx(start, abs=1e-4)
