from itertools import pairwise

from hand_scenes import HEAD, HELD, HELPING, RESTING, SIGNING, UNSEEN, scripted
from hypothesis import given
from hypothesis import strategies as st

from signcam.trackers.hands import FILE_SETTINGS, HandSettings
from signcam.trackers.hands.dominance import Dominance

rates = st.sampled_from([15, 24, 30, 60])


def decide(script, rate=30, head=HEAD, settings=None):
    """The dominant side in each frame."""
    dominance, sides = Dominance(settings or HandSettings()), []
    for time, hands in zip(*scripted(script, rate), strict=True):
        dominance.update(time, head, hands)
        sides.append(dominance.right)
    return sides


@given(rates, st.sampled_from([HELPING, RESTING, UNSEEN]), st.sampled_from([HEAD, None]))
def test_the_signing_hand_is_dominant_from_the_first_frame(rate, other, head):
    assert set(decide([(2, other, SIGNING)], rate, head)) == {False}


@given(rates)
def test_a_hand_that_signs_alone_takes_over_and_hands_back(rate):
    sides = decide([(10, SIGNING, HELPING), (2, RESTING, SIGNING), (2, SIGNING, HELPING)], rate)
    assert all(sides[: 10 * rate])
    assert not any(sides[round(11.4 * rate) : 12 * rate])
    assert all(sides[round(12.3 * rate) :])


@given(rates)
def test_a_short_loss_or_a_late_start_changes_nothing(rate):
    lost = [(3, SIGNING, HELPING), (0.3, UNSEEN, HELPING), (1, SIGNING, HELPING)]
    late = [(2, RESTING, RESTING), (0.1, RESTING, HELPING), (1, SIGNING, HELPING)]
    assert all(decide(lost + late, rate))


def test_a_hand_propped_up_gives_way_to_one_that_signs():
    assert decide([(10, SIGNING, HELPING), (2.5, HELD, HELPING)])[-1] is False


def test_a_long_held_letter_stays_dominant():
    assert not any(decide([(10, SIGNING, HELPING), (1, UNSEEN, SIGNING), (5, UNSEEN, HELD)])[-150:])


def test_hands_that_move_alike_do_not_flicker():
    sides = decide([(0.5, SIGNING, (125, 40)), (0.5, (125, 40), SIGNING)] * 20)
    assert sum(one != other for one, other in pairwise(sides)) == 0


def test_a_hand_that_was_only_found_first_does_not_keep_the_lead():
    assert decide([(0.4, UNSEEN, SIGNING), (0.8, SIGNING, (150, 30))])[-1]


def test_in_a_file_a_few_signs_of_the_other_hand_change_nothing():
    assert all(decide([(10, SIGNING, HELPING), (2, RESTING, SIGNING)], settings=FILE_SETTINGS))


poses = st.sampled_from([SIGNING, HELPING, HELD, RESTING, UNSEEN])


@given(st.lists(st.tuples(st.floats(0.1, 0.8), poses, poses), max_size=4), rates)
def test_swapped_hands_get_the_swapped_answer(script, rate):
    script = [(0.1, SIGNING, HELPING), *script]
    swapped = [(seconds, left, right) for seconds, right, left in script]
    assert decide(script, rate) == [not side for side in decide(swapped, rate)]
