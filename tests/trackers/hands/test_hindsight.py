import sys
from dataclasses import replace

import numpy as np
import pytest
from hand_scenes import HEAD, HELPING, RESTING, SIGNING, UNSEEN, scripted
from hypothesis import given
from hypothesis import strategies as st

from signcam.core.errors import SigncamError
from signcam.trackers.hands import Hindsight, settle_hands


def settle(times, hands, head=HEAD, dominant="auto"):
    return settle_hands(times, [head] * len(times), hands, dominant)


def leaders(frames):
    return {hand.right for hands in frames for hand in hands if hand.dominant}


def miscalled(frames, start, stop):
    wrong = [tuple(replace(hand, right=not hand.right) for hand in hands) for hands in frames[start:stop]]
    return [*frames[:start], *wrong, *frames[stop:]]


def sides(frames):
    return [{hand.right: hand.landmarks[0, 0] for hand in hands} for hands in frames]


@given(st.booleans(), st.sampled_from([HEAD, None]), st.sampled_from([12, 30, 60]))
def test_the_hand_that_signs_most_is_dominant_throughout(right, head, rate):
    script = [(1, RESTING, SIGNING), (4, SIGNING, HELPING), (0.5, UNSEEN, SIGNING), (1, UNSEEN, UNSEEN)]
    times, hands = scripted(script if right else [(s, b, a) for s, a, b in script], rate)
    frames = settle(times, hands, head)
    assert leaders(frames) == {right}
    assert all(hands[0].dominant for hands in frames if len(hands) == 2)
    assert sides(frames) == sides(hands)


def test_doubt_goes_to_the_right_hand_but_one_sign_of_the_left_is_enough():
    assert leaders(settle(*scripted([(1, (130, 35), SIGNING)]))) == {True}
    assert leaders(settle(*scripted([(0.3, RESTING, SIGNING)]))) == {False}


def test_a_hand_that_covers_the_other_gains_nothing_by_it():
    times, hands = scripted([(3, (120, 20), (130, 10))])
    near = [(right, replace(left, landmarks=left.landmarks - (140, 0, 0))) for right, left in hands]
    assert leaders(settle(times, [*near[:15], *(pair[1:] for pair in near[15:])], head=None)) == {True}


def test_the_users_choice_stands():
    assert leaders(settle(*scripted([(1, SIGNING, RESTING)]), dominant="left")) == {False}
    with pytest.raises(SigncamError, match="auto, left or right"):
        settle([], [], dominant="both")


@given(st.integers(0, 80), st.integers(1, 15), st.sampled_from([HELPING, UNSEEN]), st.sampled_from([HEAD, None]))
def test_sides_that_were_briefly_called_wrong_are_mended(start, length, other, head):
    times, hands = scripted([(3, SIGNING, other)])
    length = length if head else min(length, 6)
    assert sides(settle(times, miscalled(hands, start, start + length), head)) == sides(hands)


def test_the_arm_shows_which_of_two_long_stretches_was_wrong():
    times, hands = scripted([(3, SIGNING, UNSEEN)])
    assert sides(settle(times, miscalled(hands, 0, 60))) == sides(hands)


def test_one_hand_after_the_other_is_no_mistake():
    times, hands = scripted([(2, SIGNING, UNSEEN), (0.1, UNSEEN, SIGNING), (2, SIGNING, UNSEEN)])
    assert sides(settle(times, hands, head=None)) == sides(hands)


def test_landmarks_without_depth_or_without_numbers_do_no_harm():
    times, hands = scripted([(2, HELPING, SIGNING)])
    hands = [tuple(replace(hand, landmarks=hand.landmarks * (1, 1, 0)) for hand in pair) for pair in hands]
    hands[20] = tuple(replace(hand, landmarks=hand.landmarks * np.nan) for hand in hands[20])
    assert leaders(settle(times, hands)) == {False}


def test_the_first_pass_keeps_no_frames():
    times, hands = scripted([(2, SIGNING, HELPING)])
    hindsight, landmarks = Hindsight(), hands[0][0].landmarks
    before = sys.getrefcount(landmarks)
    for time, pair in zip(times, hands, strict=True):
        hindsight.add(time, HEAD, pair)
    assert sys.getrefcount(landmarks) == before
