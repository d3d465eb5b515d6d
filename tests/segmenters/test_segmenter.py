import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spelled import demo_observations, settled, silent, without_reader

from signcam.core.values import Box
from signcam.segmenters.curvature import mirrored
from signcam.segmenters.frames import to_frames
from signcam.segmenters.model import Model
from signcam.segmenters.segmenter import Segmenter, segment
from signcam.segmenters.tiers.spans import runs_of
from signcam.segmenters.values import Contour, Observation

MODEL = Model.load()


def handless(observation):
    return replace(observation, hands=(), contour=None)


def values(scores):
    return np.array([score.value for score in scores])


@st.composite
def footage(draw, steps=(0, 1 / 60, 1 / 30, 1 / 24, 1 / 15, 0.2, 5.0)):
    """Pieces of the demo at changing rates, with pauses, and with the hands or the head lost at times."""
    observations, time, frame = [], draw(st.floats(0, 1e4)), draw(st.integers(0, 300))
    piece = st.tuples(st.sampled_from(steps), st.integers(1, 25), st.sampled_from(["all"] * 3 + ["head", "hands"]))
    for step, count, visible in draw(st.lists(piece, min_size=1, max_size=6)):
        for _ in range(count):
            time, frame = time + step, frame + 1
            seen = replace(demo_observations()[frame % 360], time=time)
            observations.append({"all": seen, "head": handless(seen), "hands": replace(seen, head=None)}[visible])
    return observations


@given(footage())
def test_live_scores_settle_to_those_of_the_whole_clip(observations):
    live, whole = settled(MODEL, observations), segment(MODEL, to_frames(observations))[0]
    assert [score.time for score in live] == [observation.time for observation in observations]
    assert [score.label for score in live] == [score.label for score in whole]
    assert values(live) == pytest.approx(values(whole), abs=1e-3)
    assert np.abs(values(live)).max() <= 1


@given(footage(steps=(1 / 60, 1 / 30, 1 / 24, 1 / 15)))
def test_provisional_is_two_frames_behind_and_settled_within_half_a_second(observations):
    segmenter, done = Segmenter(MODEL), 0
    for number, observation in enumerate(observations):
        scores = segmenter.update(observation)
        done += len(scores)
        assert segmenter.provisional()["fingerspelling"].time == observations[max(number - 2, 0)].time
        assert all(observation.time - each["fingerspelling"].time <= 0.5 for each in scores)
        assert observation.time - observations[done].time < 0.5


def test_provisional_is_what_the_frame_would_get_if_the_video_ended():
    segmenter = Segmenter(MODEL)
    for observation in demo_observations()[:45]:
        segmenter.update(observation)
    assert segmenter.provisional()["fingerspelling"].label
    assert segmenter.provisional() == segmenter.finish()[-3]


def test_no_view_looks_across_a_gap():
    seen, model = demo_observations(), without_reader(MODEL)
    gap, after = [handless(each) for each in seen[50:58]], list(seen[58:100])
    other_start = [replace(each, hands=seen[120].hands) for each in seen[:50]]
    spelled, signed = settled(model, [*seen[:50], *gap, *after]), settled(model, [*other_start, *gap, *after])
    assert spelled[49].label and spelled[60].label and not signed[49].label
    assert {(score.value, score.label) for score in spelled[50:58]} == {(-1, False)}
    assert values(spelled[58:]) == pytest.approx(values(signed[58:]), abs=1e-4)


def test_a_hand_lost_for_two_frames_does_not_split_a_word():
    seen = [handless(each) if number in (50, 51) else each for number, each in enumerate(demo_observations()[:100])]
    assert len(runs_of(np.array([score.label for score in settled(MODEL, seen)]))) == 1


def test_side_distance_and_place_in_the_picture_change_nothing():
    def moved(seen):
        x, y, width, height = seen.head.box
        head = replace(seen.head, box=Box(900 - (x + width) / 3, y / 3, width / 3, height / 3))
        hands = tuple(
            replace(hand, landmarks=hand.landmarks * (-1, 1, 1) / 3 + (900, 0, 0), right=not hand.right)
            for hand in seen.hands
        )
        contour = seen.contour and Contour(seen.contour.points, mirrored(seen.contour.curvature))
        return Observation(seen.time, head, hands, contour)

    seen = demo_observations()[:120]
    assert values(settled(MODEL, map(moved, seen))) == pytest.approx(values(settled(MODEL, seen)), abs=1e-3)


def test_spelling_is_found_with_no_head_in_view():
    scores = settled(MODEL, [replace(each, head=None) for each in demo_observations()[32:70]])
    assert np.mean([score.label for score in scores]) > 0.8


def test_the_model_can_be_switched_between_frames():
    segmenter, scores = Segmenter(MODEL), []
    for number, observation in enumerate(demo_observations()):
        segmenter.model = MODEL if number < 150 else silent(MODEL)
        scores += segmenter.update(observation)
    scores = [each["fingerspelling"] for each in scores + segmenter.finish()]
    assert len(scores) == 360 and scores[50].label and not any(score.label for score in scores[150:])


def test_memory_stays_flat():
    segmenter, sizes = Segmenter(MODEL), []
    for loop in range(3):
        for observation in demo_observations():
            segmenter.update(replace(observation, time=observation.time + 12 * loop))
        segmenter.take_spans()
        sizes.append(len(pickle.dumps(segmenter)))
    assert sizes[2] <= sizes[0] + 500


def test_long_clips_are_scored_in_pieces_with_no_seam(monkeypatch):
    frames = to_frames(demo_observations())
    whole = segment(MODEL, frames)[0]
    monkeypatch.setattr("signcam.segmenters.segmenter.PIECE_FRAMES", 50)
    assert values(segment(MODEL, frames)[0]) == pytest.approx(values(whole), abs=1e-4)


def test_no_frames_give_no_scores():
    assert Segmenter(MODEL).finish() == segment(MODEL, to_frames([]))[0] == []


def test_the_live_path_loads_no_learning_library():
    code = "import sys, signcam.segmenters.segmenter as s; s.Model.load(); print({'sklearn', 'scipy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
