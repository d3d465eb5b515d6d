import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spelled import demo_clip

from signcam.segmenters.tiers.spans import runs_of
from signcam.segmenters.training.augment import Take, splice, vary
from signcam.segmenters.training.synthesis import gesture, slow_word
from signcam.segmenters.views.poses import SHAPE, to_poses

rngs = st.integers(0, 10**6).map(np.random.default_rng)


def demo():
    return Take(demo_clip().frames, demo_clip().targets)


@given(rngs)
def test_a_varied_take_keeps_its_words_and_its_handshapes_and_spares_the_original(rng):
    before = demo_clip().frames.copy()
    frames, targets = vary(demo(), rng)
    shapes = [to_poses(each)[kind > 0, SHAPE].mean(0) for each, kind in ((frames, targets), demo())]
    assert len(runs_of(targets > 0)) == 2 and (np.diff(frames["time"]) > 0).all()
    assert np.corrcoef(shapes)[0, 1] > 0.9 and not np.allclose(*shapes)
    assert (demo_clip().frames == before).all()


@given(rngs)
def test_a_spliced_word_stays_whole(rng):
    word = demo().part(slice(30, 72))
    frames, targets = splice(demo().part(slice(90, 190)), word, rng)
    assert len(runs_of(targets > 0)) == 1 and (np.diff(frames["time"]) > 0).all()
    assert (frames["hands"][targets > 0, 0] == word.frames["hands"][:, 0]).all()


@given(rngs)
def test_an_invented_word_changes_shape_and_a_gesture_does_not(rng):
    letters = demo_clip().frames[[33, 39, 45, 51]]
    word, held = slow_word(letters, rng), gesture(letters[:1], rng)
    assert (word.targets == 1).all() and np.ptp(to_poses(word.frames)[:, SHAPE], 0).max() > 0.5
    assert (held.targets == -1).all() and np.ptp(to_poses(held.frames)[:, SHAPE], 0) == pytest.approx(0, abs=1e-3)
