import gc
from itertools import permutations
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hand_scenes import count_calls, gap, scene
from hypothesis import given
from hypothesis import strategies as st

from signcam.stream.sources.demo_brush import SKIN
from signcam.trackers import Box, Head
from signcam.trackers.hands import FILE_SETTINGS, PeopleHands
from signcam.trackers.hands.assignment import assign
from signcam.trackers.hands.signer import Signer
from signcam.trackers.hands.track import Claim


def head(x, y=110, width=100, yaw=0):
    return Head(Box.around((x, y), width, 1.25 * width), yaw, 0, 1)


PAIR = {1: head(260), 2: head(700)}


def sides(people):
    return {number: [hand.right for hand in hands] for number, hands in people.items()}


def test_each_person_has_their_own_hands_and_their_own_choice():
    image, truths = scene((150, 300, True), (380, 420, False), (590, 420, True), (810, 300, False))
    for face in PAIR.values():
        cv2.circle(image, face.box.centre.astype(int), 50, SKIN, cv2.FILLED)
    tracker = PeopleHands()
    people = tracker.update(image, 0, PAIR)
    for hand, index in zip([*people[1], *people[2]], (0, 1, 3, 2), strict=True):
        assert gap(hand, truths[index]) < 20
    tracker.use_hand(1, "left")
    tracker.dominant = "right"
    assert sides(tracker.update(image, 0.03, PAIR)) == {1: [False, True], 2: [True, False]}


@pytest.mark.parametrize(("roll", "owner"), [(70, 1), (-70, 2)])
def test_a_hand_midway_between_two_people_goes_to_the_one_whose_arm_it_is_on(roll, owner):
    image, _ = scene((480 - roll / 2, 300, True), roll=roll, shape="L")
    people = PeopleHands().update(image, 0, {1: head(260, yaw=-60), 2: head(700, yaw=60)})
    assert [number for number, hands in people.items() if hands] == [owner]


def test_in_profile_a_hand_may_be_far_on_the_other_side_of_the_head():
    image, _ = scene((540, 300, True), roll=50, shape="L")
    assert sides(PeopleHands().update(image, 0, {1: head(330, yaw=-70)})) == {1: [True]}
    assert sides(PeopleHands().update(image, 0, {1: head(330)})) == {1: []}


def test_an_inset_is_searched_at_its_own_scale():
    image, (truth,) = scene((850, 470, True), pixels_per_cm=1.8)
    people = PeopleHands().update(image, 0, {1: head(400, 200, 250), 2: head(880, 420, 26)})
    assert sides(people) == {1: [], 2: [True]}
    assert gap(people[2][0], truth) < 3


@pytest.mark.parametrize(("apart", "searches"), [(110, 1), (400, 2)])
def test_people_close_together_share_one_search(monkeypatch, apart, searches):
    calls = count_calls(monkeypatch)
    PeopleHands().update(scene()[0], 0, {1: head(350), 2: head(350 + apart)})
    assert calls == {192: searches}


def test_a_dominant_hand_is_read_in_every_frame_unless_it_travels_fast_in_live_video():
    def measured(step, settings=None):
        tracker, images = PeopleHands(settings=settings), (scene((120 + step * i, 300, True))[0] for i in range(8))
        return [tracker.update(image, index / 30, PAIR)[1][0].measured for index, image in enumerate(images)]

    assert all(measured(3)) and all(measured(12, FILE_SETTINGS))
    assert measured(12)[2:] == [False, True] * 3


def test_hands_stay_with_a_hidden_head_until_a_head_in_view_fits_them():
    tracker, (image, _) = PeopleHands(), scene((150, 300, True), shape="L")
    tracker.update(image, 0, PAIR)
    assert all(sides(tracker.update(image, time, {})) == {1: [True]} for time in np.arange(0.5, 4, 0.5))
    assert sides(tracker.update(image, 4, {2: PAIR[2]})) == {1: [True], 2: []}
    assert sides(tracker.update(image, 4.5, {3: PAIR[1]})) == {3: [True]}


@pytest.mark.parametrize(("hand_x", "size", "later_s", "owner"), [(150, 7, 0.6, 1), (150, 7, 5, 0), (600, 20, 0.6, 0)])
def test_a_new_hand_goes_to_a_head_just_lost_only_if_plainly_its_own(hand_x, size, later_s, owner):
    tracker, (image, _) = PeopleHands(), scene((hand_x, 160 + 16 * size, True), pixels_per_cm=size, shape="L")
    tracker.update(scene()[0], 0, {1: PAIR[1]})
    assert sides(tracker.update(image, later_s, {})) == {owner: [True]}
    if size == 7:
        assert sides(tracker.update(image, later_s + 0.03, {1: PAIR[1]})) == {1: [True]}


def test_few_of_the_people_who_have_left_are_remembered(monkeypatch):
    monkeypatch.setattr("signcam.trackers.hands.search.PalmSearch.find", lambda *_: [])
    tracker, image = PeopleHands(), scene()[0]
    for number in range(1000, 1200):
        tracker.update(image, number, {number: PAIR[1]})
    assert 0 < sum(type(thing) is Signer and thing.number >= 1000 for thing in gc.get_objects()) < 40


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_the_deal_is_the_best_there_is(seed, count):
    rng, places = np.random.default_rng(seed), [(number, right) for number in (1, 2) for right in (False, True)]
    claims = [{number: Claim(-rng.exponential(3), rng.uniform(-1, 1)) for number in (1, 2)} for _ in range(count)]
    tracks = [SimpleNamespace(owner=None, right=True, chirality=0, claims=each) for each in claims]

    def worth(deal):
        return sum(c[p[0]].fit + c[p[0]].side * (p[1] - 0.5) for c, p in zip(claims, deal, strict=True) if p)

    assign(tracks, [SimpleNamespace(number=number) for number in (1, 2)])
    best = max(permutations(places + [None] * (count - 4), count), key=worth)
    assert tuple((track.owner, track.right) if track.owner else None for track in tracks) == best
