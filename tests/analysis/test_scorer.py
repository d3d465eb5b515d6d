from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spelled import demo_observations

from signcam.analysis.people import Attention
from signcam.analysis.results import Person, Result
from signcam.analysis.scorer import Scorer, with_scores
from signcam.segmenters.model import Model
from signcam.segmenters.segmenter import Segmenter
from signcam.segmenters.values import Score


def scene(frame, starts):
    """Each person plays the demo from a frame of their own."""
    seen = {number: demo_observations()[(frame + start) % 360] for number, start in starts.items()}
    people = {number: Person(frame / 30, s.head, s.hands, s.contour, number) for number, s in seen.items()}
    return Result.of(frame, frame / 30, people, 1)


def spans(scorer, person):
    return [(s.tier, round(s.start, 3), round(s.end, 3), s.value) for s in scorer.spans if s.person == person]


@given(st.integers(0, 60), st.integers(1, 50), st.integers(1, 40))
def test_each_person_is_scored_as_if_alone_however_the_frames_come(leaves, away, step):
    def starts(frame):
        return {1: 20} | ({} if leaves <= frame < leaves + away else {2: 190})

    together, alone, settled = Scorer(Model.load()), Scorer(Model.load()), []
    frames = [scene(frame, starts(frame)) for frame in range(80)]
    for first in range(0, 80, step):
        settled += together.update(*frames[first : first + step])
    settled += together.finish()
    list(alone.run(scene(frame, {n: s for n, s in starts(frame).items() if n == 2}) for frame in range(80)))
    assert [(each.frame, each.people.keys()) for each in settled] == [
        (each.frame, each.people.keys()) for each in frames
    ]
    assert spans(together, 2) == spans(alone, 2) and spans(together, 1)


@pytest.mark.parametrize(("rate", "share"), [(15, 1), (24, 0.6), (30, 0.4), (60, 0.4)])
def test_frames_are_scored_together_but_no_score_is_late(rate, share, monkeypatch):
    calls, update, scorer = [], Segmenter.update, Scorer(Model.load())
    monkeypatch.setattr(Segmenter, "update", lambda *arguments: calls.append(1) or update(*arguments))
    for frame in range(3 * rate):
        seen = demo_observations()[frame * 30 // rate]
        result = Result.of(frame, frame / rate, {1: Person(frame / rate, seen.head, seen.hands, seen.contour, 1)}, 1)
        assert all(result.time - each.time < 0.5 for each in scorer.update(result))
        assert scorer.provisional(result).fingerspelling.time == max(frame - 2, 0) / rate
    assert len(calls) <= 3 * rate * share + 5


def test_the_head_says_which_gesture_its_tiers_mark():
    scores = {"nod": Score(0, 0.2, 0.2, True), "shake": Score(0, 0.6, 0.6, True)}
    assert with_scores(scene(0, {1: 0}), scores).head.gesture == "shake"


@pytest.mark.parametrize(("chosen", "followed"), [(None, [1, 2, 2]), (1, [1, 1, 1])])
def test_attention_goes_to_the_signer_unless_someone_is_chosen(chosen, followed):
    attention, seen = Attention(chosen), []
    for frame in range(150):
        people = scene(frame, {1: 0, 2: 20}).people
        people[1] = replace(people[1], hands=())
        seen.append(attention.update({n: p for n, p in people.items() if n == 2 or frame < 60}, frame / 30))
    assert [seen[0], seen[50], seen[-1]] == followed
