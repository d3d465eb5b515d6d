"""Who is who: numbers, returns, cuts, limits and memory, on drawn people."""

import io

import cv2
import numpy as np
import pytest
from drawn_people import FPS, WALL, overlap, picture, run, shifted, stranger, truth, with_person, with_stranger

from signcam.core.errors import SigncamError
from signcam.core.values import Box
from signcam.trackers import HeadSettings, HeadTracker, PeopleTracker
from signcam.trackers.head.faces import Faces
from signcam.trackers.head.person import Person
from signcam.trackers.head.roster import MAX_REMEMBERED, Roster


def signer(frame=0, right=-110, zoom=1):
    return with_person(WALL, picture(frame), right, zoom)


def both(frame=0, zoom=0.8):
    return with_stranger(signer(frame), frame, 110, zoom)


def other(frame=0, right=110):
    return with_stranger(WALL, frame, right)


def numbers(seen):
    return [list(heads) for heads in seen]


@pytest.mark.parametrize(("zoom", "left"), [(0.8, 1), (1.25, 2)])
def test_both_are_followed_from_the_first_frame_and_the_larger_face_is_first(zoom, left):
    seen = run(PeopleTracker(), (both(frame, zoom) for frame in range(FPS)))
    assert numbers(seen) == [[1, 2]] * FPS
    assert overlap(seen[-1][left], truth(FPS - 1, -110)) > 0.85


def test_those_who_return_get_their_numbers_back_even_in_each_others_places():
    swapped = with_stranger(signer(20, 110), 20, -110)
    seen = run(PeopleTracker(), [both()] * 5 + [WALL] * 40 + [swapped] * 8)
    assert seen[44] == {}
    assert overlap(seen[-1][1], truth(20, 110)) > 0.8
    assert list(seen[-1]) == [1, 2]


@pytest.mark.parametrize(
    "shots",
    [(picture, stranger), (lambda frame: signer(frame, 0), lambda frame: other(frame, 0))],
    ids=["whole", "same room"],
)
def test_a_cut_carries_no_number_to_the_next_person_in_the_same_place(shots):
    first, second = shots
    seen = run(PeopleTracker(), [*map(first, range(8)), *map(second, range(12)), *map(first, range(20, 32))])
    assert not any(1 in heads for heads in seen[8:20])
    assert numbers(seen[19::12]) == [[2], [1]]


def test_numbers_survive_one_person_crossing_before_the_other():
    seen = run(
        PeopleTracker(), (with_stranger(picture(frame), frame, min(9 * frame - 310, 160)) for frame in range(55))
    )
    assert set().union(*seen) == {1, 2}
    assert overlap(seen[-1][1], truth(54)) > 0.8
    assert seen[-1][2].box.x > 340


@pytest.mark.parametrize("corner", [(0, 0), (1080, 540)])
def test_a_face_a_fortieth_of_the_picture_wide_is_found_and_found_again_after_a_cutaway(corner):
    host = cv2.resize(stranger(0), (1280, 720))
    with_inset, (x, y) = host.copy(), corner
    with_inset[y : y + 170, x : x + 200] = cv2.resize(picture(0)[:, 81:399], (200, 170), interpolation=cv2.INTER_AREA)
    tracker = PeopleTracker()
    first = tracker.update(with_inset, 0)
    assert first[2].box.width == pytest.approx(1280 / 40, rel=0.15)
    assert list([tracker.update(host, time) for time in np.arange(0.25, 12, 0.25)][-1]) == [1]
    back = run(tracker, [with_inset] * 9, 12 * FPS)[-1]
    assert overlap(back[2], first[2].box) > 0.8


def test_a_chosen_person_is_never_swapped_for_a_stranger():
    tracker = HeadTracker()
    tracker.start(signer(), truth(0, -110))
    assert not any([tracker.update(other(0, -110), time) for time in range(100)][1:])
    assert overlap(run(tracker, [both()] * 8, 100 * FPS)[-1], truth(0, -110)) > 0.8


def test_the_limit_keeps_the_largest_but_never_shuts_out_a_chosen_person():
    tracker = PeopleTracker(HeadSettings(max_people=1))
    assert numbers(run(tracker, [both()] * 3)) == [[1]] * 3
    assert tracker.choose(both(), 350, 70) == 2
    seen = run(tracker, [both()] * 3 + [signer()] * 40 + [both()] * 10, 3)
    assert numbers([seen[2], seen[42], seen[-1]]) == [[2], [1], [2]]


def test_a_followed_person_who_is_clicked_or_boxed_keeps_their_number():
    tracker, (x, y, width, height) = PeopleTracker(), truth(0, -110)
    run(tracker, [both()] * 3)
    assert [tracker.choose(both(), *point) for point in ((350, 70), (130, 70), (240, 20), (-5, 70))] == [
        2,
        1,
        None,
        None,
    ]
    assert tracker.start(both(), (x - 8, y - 12, width + 16, height + 20)) == 1
    last = run(tracker, [both()] * FPS, 3)[-1]
    assert list(last) == [1, 2]
    assert last[1].box[2:] == pytest.approx((width + 16, height + 20), rel=0.08)


def test_a_click_on_a_back_boxes_the_head_on_it():
    image = WALL.copy()
    cv2.ellipse(image, (240, 160), (58, 74), 0, 0, 360, (110, 110, 120), cv2.FILLED)
    cv2.ellipse(image, (240, 62), (25, 31), 0, 0, 360, (30, 40, 60), cv2.FILLED)
    for y in 60, 160:
        tracker = PeopleTracker()
        assert tracker.choose(image, 240, y) == 1
        assert overlap(tracker.update(image, 0)[1], Box.around((240, 66), 42, 52)) > 0.7


def test_a_doubtful_face_that_never_gets_clearer_uses_up_no_number(monkeypatch):
    """The detector's scores are capped at what it gives a fist, and the mesh is off."""
    around = Faces.around

    def doubtfully(*arguments):
        return [type(face)(face.box, face.points, 0.722) for face in around(*arguments)]

    tracker = PeopleTracker(HeadSettings(mesh=False))
    with monkeypatch.context() as patch:
        patch.setattr(Faces, "around", doubtfully)
        assert not any(run(tracker, [other()] * 40))
    assert list(run(tracker, [signer()] * 8, 40)[-1]) == [1]


def test_a_still_empty_room_is_seldom_searched_and_a_newcomer_is_found_in_half_a_second(monkeypatch):
    tracker, searched, search = PeopleTracker(), [], Faces.search
    run(tracker, [WALL])
    monkeypatch.setattr(Faces, "search", lambda *arguments: searched.extend(arguments[2]) or search(*arguments))
    run(tracker, [WALL] * 10 * FPS, 1)
    assert len(searched) <= 10
    assert list(run(tracker, [signer()] * (FPS // 2), 1 + 10 * FPS)[-1]) == [1]


def test_a_new_tracker_resumes_with_the_same_numbers_and_the_users_choice():
    first, file = PeopleTracker(), io.BytesIO()
    run(first, [signer()] * 3 + [both()] * 12)
    first.choose(both(), 350, 70)
    np.savez(file, allow_pickle=False, **first.memory())
    file.seek(0)
    second = PeopleTracker(HeadSettings(max_people=1))
    second.recall(dict(np.load(file)))
    assert numbers(run(second, [both(5)] * 2)) == [[2]] * 2
    assert list(run(second, [signer(5)] * 40, 2)[-1]) == [1]


def test_an_empty_memory_is_recalled_and_a_damaged_one_is_refused():
    tracker = PeopleTracker()
    tracker.recall(tracker.memory())
    assert list(tracker.update(signer(), 0)) == [1]
    memory = tracker.memory()
    for damaged in {}, memory | {"version": np.array(99)}, memory | {"gallery": memory["gallery"][:, :5]}:
        with pytest.raises(SigncamError, match="memory"):
            tracker.recall(damaged)
    assert list(tracker.update(shifted(signer(), 3), 0.1)) == [1]


def test_hundreds_of_passers_by_push_out_neither_the_chosen_nor_whoever_stayed_long():
    roster = Roster()
    for second in range(500):
        roster.enrol(Person(truth(0), chosen=second == 3, seen_s=600 if second == 7 else 2, last_seen_s=second))
        roster.trim(set(), second)
    assert len(roster.people) == MAX_REMEMBERED
    assert {4, 8, 500} <= set(roster.people)


def test_poses_are_learned_as_the_head_turns():
    tracker = PeopleTracker()
    run(tracker, [picture(0)])
    (first,) = tracker.pose_map(1)["learned"]
    yaws = [heads[1].yaw for heads in run(tracker, map(picture, range(1, 75)), 1)]
    chart = tracker.pose_map(1)
    learned = np.array(chart["points"])[chart["learned"]]
    assert first in chart["learned"]
    assert learned[:, 0].min() < 0 < learned[:, 0].max() < max(yaws) + 7
    assert tracker.pose_map(2) | {"points": 0} == {"points": 0, "near": [], "learned": []}
