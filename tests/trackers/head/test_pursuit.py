"""What holds the box on a head and brings it back: co-training, the anchor, the clothes and the face."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from drawn_people import FPS, WALL, overlap, picture, run, truth, zoomed

from signcam.core.values import Box, Head
from signcam.trackers.head import DEFAULT, HeadTracker
from signcam.trackers.head.geometry import moved
from signcam.trackers.head.model import shipped_model
from signcam.trackers.head.person import Person
from signcam.trackers.head.presence import Presence
from signcam.trackers.head.pursuit import Pursuit

STEP_S, BOX = 1 / FPS, truth(0)


def pursuit_of(image, settings=DEFAULT, box=BOX):
    pursuit = Pursuit(shipped_model(), settings, Person(box), image, box)
    pursuit.follower.anchor.move_to(shipped_model().dense.nearest_pose(np.zeros(2)))
    pursuit.follower.place_first_view()
    return pursuit


def certainty(pursuit, image):
    pursuit.follower.rehearse(image, BOX)
    return pursuit.follower.certainty.copy()


def taught(pursuit, image, box=BOX, frames=FPS):
    for _ in range(frames):
        pursuit.rehearse(image, box)
        pursuit.learn(box, STEP_S, trusted=False)
    return pursuit


def test_a_frame_that_neither_view_is_sure_of_teaches_nothing():
    pursuit, inverted = pursuit_of(picture(0)), cv2.GaussianBlur(255 - picture(0), (0, 0), 12)
    before = certainty(pursuit, picture(0))
    assert certainty(pursuit, inverted).max() < DEFAULT.margin
    assert certainty(taught(pursuit, inverted), picture(0)) == pytest.approx(before)


def test_what_one_view_is_sure_of_teaches_the_other():
    smeared = cv2.blur(picture(0), (1, 45))
    flat, upright = np.sort(certainty(pursuit_of(picture(0)), smeared))
    pursuit = pursuit_of(picture(0), replace(DEFAULT, margin=(flat + upright) / 2))
    assert upright > flat + 0.05
    assert certainty(taught(pursuit, smeared), smeared).min() > 0.8


@pytest.mark.parametrize(("weights", "recovers"), [({}, True), ({"personal_weight": 0, "manifold_weight": 0}, False)])
def test_the_anchor_undoes_a_drift_that_the_filters_have_learned(weights, recovers):
    box = moved(BOX, (0.06, 0.05, 0.14, 0.14))
    pursuit = taught(pursuit_of(picture(0), replace(DEFAULT, **weights)), picture(0), box, 2 * FPS)
    for _ in range(3 * FPS):
        box = pursuit.settle(pursuit.follower.locate(picture(0), box, STEP_S, True), STEP_S)
        pursuit.learn(box, STEP_S, trusted=False)
    assert (overlap(Head(box, 0, 0, 1), BOX) > 0.9) == recovers


def test_a_box_that_swells_while_the_filters_are_in_doubt_springs_back():
    pursuit, box = pursuit_of(picture(0)), moved(BOX, (0, 0, 0.4, 0.4))
    for _ in range(FPS // 2):
        pursuit.follower.locate(WALL, box, STEP_S, True)
        box = pursuit.settle(box, STEP_S)
    assert box.width * box.height == pytest.approx(BOX.width * BOX.height, rel=0.3)


def back_view(x):
    image = cv2.ellipse(WALL.copy(), (x, 165), (45, 60), 0, 0, 360, (60, 200, 40), cv2.FILLED)
    return cv2.ellipse(image, (x, 90), (16, 20), 0, 0, 360, (30, 40, 60), cv2.FILLED)


def test_a_head_lost_far_from_its_box_is_found_above_its_clothes():
    box, presence = Box.around((200, 90), 32, 40), Presence()
    pursuit = pursuit_of(back_view(200), box=box)
    for _ in range(6):
        pursuit.without_face(back_view(200), box, STEP_S, presence)
    presence.leave()
    assert pursuit.without_face(back_view(330), box, STEP_S, presence).centre == pytest.approx((330, 90), abs=6)


def test_a_face_that_shows_late_brings_back_the_place_and_size_of_a_swollen_box():
    """The head shrinks while it is out of focus, so the box is half as large again by the time there is a face."""
    tracker, small = HeadTracker(), zoomed(picture(0), 0.66)
    blurred = cv2.GaussianBlur(picture(0), (0, 0), 9)
    tracker.start(blurred, BOX)
    heads = run(tracker, [blurred] * FPS + [small] * 2 * FPS)
    assert overlap(heads[-1], Box.around(BOX.centre, 0.66 * BOX.width, 0.66 * BOX.height)) > 0.82
