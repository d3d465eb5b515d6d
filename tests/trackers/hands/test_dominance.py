from itertools import pairwise
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from signcam.trackers import Box, Head
from signcam.trackers.hands.dominance import Dominance

HEAD = Head(Box(-50, -60, 100, 120), 0, 0, 1)
# A hand's height below the head's centre and its swing, in pixels.
SIGNING, HELPING, HELD, RESTING, UNSEEN = (120, 40), (180, 15), (120, 0), (400, 0), None
rates = st.sampled_from([15, 24, 30, 60])


def decide(script, rate=30, head=HEAD):
    """The dominant side in each frame of a script of (seconds, right hand, left hand)."""
    dominance, sides = Dominance(), []
    tracks = {right: SimpleNamespace(right=right, length=60) for right in (True, False)}
    for seconds, *poses in script:
        for _ in range(round(seconds * rate)):
            time, seen = len(sides) / rate, []
            for track, pose in zip(tracks.values(), poses, strict=True):
                if pose:
                    track.centre = np.array([pose[1] * np.cos(9 * time), pose[0] + pose[1] * np.sin(9 * time)])
                    track.landmarks = np.tile([*track.centre, 0], (21, 1))
                    seen.append(track)
            dominance.update(seen, time, head)
            sides.append(dominance.right)
    return sides


@given(rates, st.sampled_from([HELPING, RESTING, UNSEEN]), st.sampled_from([HEAD, None]))
def test_the_signing_hand_is_dominant_from_the_first_frame(rate, other, head):
    assert set(decide([(2, other, SIGNING)], rate, head)) == {False}


@given(rates)
def test_a_hand_that_signs_alone_takes_over_and_hands_back(rate):
    sides = decide([(10, SIGNING, HELPING), (2, RESTING, SIGNING), (2, SIGNING, HELPING)], rate)
    assert all(sides[: 10 * rate])
    assert not any(sides[round(10.7 * rate) : 12 * rate])
    assert all(sides[round(12.3 * rate) :])


@given(rates)
def test_a_short_loss_or_a_late_start_changes_nothing(rate):
    lost = [(3, SIGNING, HELPING), (0.3, UNSEEN, HELPING), (1, SIGNING, HELPING)]
    late = [(2, RESTING, RESTING), (0.1, RESTING, HELPING), (1, SIGNING, HELPING)]
    assert all(decide(lost + late, rate))


def test_a_hand_propped_up_gives_way_to_one_that_signs():
    assert decide([(10, SIGNING, HELPING), (2, HELD, HELPING)])[-1] is False


def test_a_long_held_letter_stays_dominant():
    assert not any(decide([(10, SIGNING, HELPING), (1, UNSEEN, SIGNING), (5, UNSEEN, HELD)])[-150:])


def test_hands_that_move_alike_do_not_flicker():
    sides = decide([(0.5, SIGNING, (125, 40)), (0.5, (125, 40), SIGNING)] * 20)
    assert sum(one != other for one, other in pairwise(sides)) == 0


poses = st.sampled_from([SIGNING, HELPING, HELD, RESTING, UNSEEN])


@given(st.lists(st.tuples(st.floats(0.1, 1.5), poses, poses), max_size=5), rates)
def test_swapped_hands_get_the_swapped_answer(script, rate):
    script = [(0.1, SIGNING, HELPING), *script]
    swapped = [(seconds, left, right) for seconds, right, left in script]
    assert decide(script, rate) == [not side for side in decide(swapped, rate)]
