import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from recorded import record

from signcam.core.errors import SigncamError
from signcam.core.values import Box
from signcam.sessions.labels import Conflict, Edit, HeadKeyframe, Label, Labels
from signcam.sessions.store import SessionStore

FIRST, BOX = Label(1, 2, text="ONE"), Box(1, 2, 3, 4)
spans = st.builds(lambda start, length: Label(start, start + length), st.integers(0, 30), st.integers(1, 6))


def test_an_edit_sent_twice_is_applied_once():
    once = Labels().edited(Edit("a", add=(FIRST,)))
    assert once.edited(Edit("a", add=(FIRST,))) == once


@pytest.mark.parametrize(
    "edit",
    [
        Edit("b", add=(Label(1.5, 3),)),
        Edit("b", remove=(Label(1, 2, text="OLD"),), add=(Label(1, 2, text="NEW"),)),
        Edit("b", add=(HeadKeyframe(5, Box(9, 9, 9, 9)),)),
    ],
)
def test_an_edit_over_unseen_work_is_refused_unless_forced(edit):
    labels = Labels.of([FIRST, HeadKeyframe(5, BOX)])
    with pytest.raises(Conflict):
        labels.edited(edit)
    forced = labels.edited(Edit(edit.id, edit.remove, edit.add, force=True))
    assert edit.add[0] in forced.spans + forced.heads
    assert len(forced.spans) == len(forced.heads) == 1


@given(st.lists(spans, max_size=8), st.lists(spans, max_size=3))
def test_additions_conflict_exactly_when_they_overlap_something_unseen(present, added):
    labels = Labels.of(present)
    under = tuple(old for old in present if any(old.start < new.end and new.start < old.end for new in added))
    assert list(labels.edited(Edit("a", add=tuple(added), seen=under)).spans) == sorted(present + added)
    if under:
        with pytest.raises(Conflict):
            labels.edited(Edit("a", add=tuple(added)))


def test_edits_at_the_same_moment_are_all_kept(tmp_path):
    session = record(SessionStore(tmp_path), seconds=0.2)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: session.edit(Edit(str(n), add=(Label(n, n + 1),))), range(8)))
    assert [span.start for span in session.labels().spans] == list(range(8))


@pytest.mark.parametrize(
    "mark",
    [
        {"start": 2, "end": 1, "spelling": True},
        {"start": math.nan, "end": 1, "spelling": True},
        {"start": "0", "end": 1, "spelling": True},
        {"start": 0, "end": 10**400, "spelling": True},
        {"start": 0, "end": 1, "spelling": "no"},
        {"start": 0, "end": 1, "spelling": True, "text": ["x"]},
        {"start": 0, "end": 1, "spelling": True, "text": "\ud800"},
        {"time": 0, "box": [0, 0, 0, 5]},
        {"time": 0, "box": [0, 0, math.inf, 5]},
        {"time": 0, "box": [0, 0]},
        None,
    ],
)
def test_a_bad_mark_is_refused(mark):
    with pytest.raises(SigncamError):
        Edit.from_record({"id": "a", "add": [mark]})
