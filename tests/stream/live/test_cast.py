"""What the live stream remembers of people and words."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from recorded import result_at

from signcam.analysis.events import Event
from signcam.analysis.overlay import SPELLING, UNSURE, shapes
from signcam.analysis.results import Result
from signcam.core.errors import SigncamError
from signcam.core.values import Hand
from signcam.segmenters.values import Reading, Score, Span
from signcam.stream.live import transcript
from signcam.stream.live.captions import Captions
from signcam.stream.live.cast import MOST_ENTRIES, Cast


def pass_by(cast, number, time):
    cast.note(Event("person_came", time, number))
    cast.note(Event("person_went", time + 1, number))


def test_only_those_who_were_described_or_chosen_stay_listed():
    cast = Cast("left")
    for number in (1, 2, 3, 4):
        pass_by(cast, number, 0)
    cast.describe(1, name="Ana")
    cast.choose(2)
    cast.describe(3, ignored=True)
    for number in range(5, 3000):
        pass_by(cast, number, 60 * number)
    assert [(row["person"], row["hand"]) for row in cast.rows(1e6)] == [(1, "left"), (2, "left"), (3, "left")]
    assert len(cast.seen_since(-1)) == 4
    with pytest.raises(SigncamError, match="no person 4"):
        cast.choose(4)
    for number in range(3000, 3500):
        pass_by(cast, number, 60 * number)
        cast.describe(number, name="Someone")
    assert len(cast.entries) == MOST_ENTRIES and cast.entries[3].ignored and cast.rows(1e6)[0]["person"] == 2


def test_nobody_is_both_chosen_and_ignored():
    cast = Cast("auto")
    pass_by(cast, 1, 0)
    cast.choose(1)
    cast.describe(1, ignored=True)
    assert cast.chosen is None
    cast.choose(1)
    assert not cast.entries[1].ignored


@given(st.lists(st.sampled_from(["add"] * 6 + ["read", "read", "rename", "clear"]), max_size=40))
def test_a_reader_who_keeps_up_by_marks_has_what_a_newcomer_gets(steps):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(transcript, "MOST_WORDS", 4)
        words, kept, mark = transcript.Transcript(), [], None
    for index, step in enumerate([*steps, "read"]):
        if step == "add":
            words.add(Span(0, 1, 1, reading=Reading(f"W{index}", 1)), "", index)
        elif step == "rename":
            words.rename({1: f"Name {index}"})
        elif step == "clear":
            words.clear()
        else:
            news, mark = words.since(mark), words.mark
            kept = ([] if news["whole"] else kept) + [dict(word) for word in news["words"]]
    assert kept[-4:] == words.since(None)["words"]


def test_letters_stay_where_they_were_spelled_for_a_while_and_look_unsure_if_they_are():
    captions = Captions()

    def tags(time, hand_x, marked, ended=(), under_way=()):
        hand = Hand(np.full((21, 3), hand_x, np.float32), True, True, 1)
        scores = {tier: Score(time, 1, 1, True) for tier in marked}
        result = Result(time, result_at(time).head, (hand,), None, 1, scores)
        captions.update(result, ended, list(under_way))
        drawn = shapes(result, (320, 180), captions.tags)["label"]
        return {shape["text"]: (shape["points"][0], shape["colours"][0]) for shape in drawn}

    assert tags(0, 50, ["fingerspelling"]) == {"…": (50, SPELLING)}
    forming, nod = Span(0, 0.1, 1, reading=Reading("CA", 0.1)), Span(0, 0.1, 1, "nod")
    assert tags(0.1, 50, ["fingerspelling", "nod"], under_way=[forming]) == {"CA": (50, SPELLING)}
    begun = tags(0.3, 50, ["fingerspelling"], under_way=[forming, nod])
    assert begun["CA?"] == (50, UNSURE) and begun["nod"][0] == result_at(0).head.box.centre[0]
    words = [Span(0, 0.2, 1, reading=Reading(word, 0.9)) for word in ("CAT", "NAP")]
    assert tags(0.5, 90, [], ended=[*words, nod]).keys() == {"CAT NAP", "nod"}
    assert tags(1.5, 140, []) == {"CAT NAP": (50, SPELLING)}
    assert tags(2.5, 140, []) == {}
