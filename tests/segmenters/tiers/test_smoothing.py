import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter1d

from signcam.segmenters.recipes import CLASSIC, DEFAULT
from signcam.segmenters.tiers.smoothing import Latch, Smoothing
from signcam.segmenters.views.ticks import Ticks

votes = st.lists(st.floats(-1, 1), min_size=10, max_size=80).map(np.array)


def smoothed(smoothing, votes, sides=None):
    sides = np.ones(len(votes)) if sides is None else np.array(sides)
    values, coming = smoothing.apply(np.array(votes), Ticks(np.zeros((len(sides), 0)), sides), np.arange(len(sides)))
    return values, np.array(Latch().run(smoothing, values, coming, sides))


@given(votes)
def test_classic_is_the_sign_of_a_gaussian_of_sigma_2_and_support_4(votes):
    values, labels = smoothed(CLASSIC.tier.smoothing, votes)
    assert values[4:-4] == pytest.approx(gaussian_filter1d(votes, 2, radius=4)[4:-4])
    assert (labels == (values > 0)).all()


@given(votes)
def test_no_span_or_pause_is_shorter_than_the_hold(votes):
    changes = np.flatnonzero(np.diff(smoothed(DEFAULT.tier.smoothing, votes)[1], prepend=False))
    assert (np.diff(changes) >= DEFAULT.tier.smoothing.hold_ticks).all()


def test_a_lone_wrong_vote_is_put_right_only_with_smoothing():
    votes = [1.0] * 5 + [-1.0] + [1.0] * 5
    assert smoothed(CLASSIC.tier.smoothing, votes)[1].all()
    assert smoothed(Smoothing(0, 0, 0), votes)[0].tolist() == votes


def test_neither_the_ends_nor_a_gap_nor_the_other_hand_pull_on_a_value():
    votes = [0.8] * 3 + [-1.0] + [0.4] * 3 + [-0.5] * 3
    assert smoothed(CLASSIC.tier.smoothing, votes, [1] * 3 + [0] + [1] * 3 + [-1] * 3)[0] == pytest.approx(votes)
