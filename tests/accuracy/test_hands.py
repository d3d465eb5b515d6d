"""Hands on real footage."""

import math
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest

from signcam.media.decoding import read_frames
from signcam.trackers import Box, Head
from signcam.trackers.hands import FILE_SETTINGS, HandTracker, PeopleHands, settle_hands

DATA = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.exists(), reason="../shared/data is not there")


def test_a_grey_copy_has_the_same_hands_as_the_colour():
    head, frames = Head(Box(645, 204, 94, 118), 0, 0, 1), read_frames(DATA / "bench" / "signing-720p.mp4", from_s=19)
    trackers, times, found = [HandTracker(settings=FILE_SETTINGS) for _ in range(2)], [], []
    for frame in islice(frames, 50):
        pictures = frame.image, cv2.cvtColor(frame.image, cv2.COLOR_BGR2GRAY)
        times.append(frame.time)
        found.append([one.update(image, frame.time, head) for one, image in zip(trackers, pictures, strict=True)])
    assert all(hands[0].dominant and hands[0].right for pair in found[24:] for hands in pair)
    colour, grey = (settle_hands(times, [head] * len(times), hands)[18:] for hands in zip(*found, strict=True))
    for hands in (*colour, *grey):
        assert [(hand.right, hand.dominant) for hand in hands] == [(True, True), (False, False)]
    assert np.mean([hand.measured for hands in (*colour, *grey) for hand in hands]) > 0.95
    gaps = [np.hypot(*(one[0].landmarks - two[0].landmarks)[:, :2].T) for one, two in zip(colour, grey, strict=True)]
    assert np.median(gaps) < 3


def test_a_hand_held_out_to_the_other_person_stays_its_owners():
    heads = {1: Head(Box(185, 51, 49, 62), -50, 0, 1), 2: Head(Box(446, 91, 51, 64), 60, 0, 1)}
    tracker, held_out = PeopleHands(), []
    for frame in islice(read_frames(DATA / "dialogues" / "unit3.mp4", from_s=10), 40):
        for number, hands in tracker.update(frame.image, frame.time, heads).items():
            held_out += [number for hand in hands if math.dist(hand.landmarks[0, :2], (380, 180)) < 70]
    assert len(held_out) >= 10
    assert set(held_out) == {2}
