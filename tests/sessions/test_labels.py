import json
import math
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from recorded import record

from signcam.core.errors import SigncamError
from signcam.core.values import Box
from signcam.sessions.edits import Conflict, Edit, edited
from signcam.sessions.labels import HeadKeyframe, Label, Labels, PersonEntry, TierEntry
from signcam.sessions.store import SessionStore

FIRST, BOX = Label(1, 2, text="ONE"), Box(1, 2, 3, 4)
spans = st.builds(lambda start, length: Label(start, start + length), st.integers(0, 30), st.integers(1, 6))


def test_an_edit_sent_twice_is_applied_once():
    once = edited(Labels(), Edit("a", add=(FIRST,)))
    assert edited(once, Edit("a", add=(FIRST,))) == once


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
        edited(labels, edit)
    forced = edited(labels, Edit(edit.id, edit.remove, edit.add, force=True))
    assert edit.add[0] in forced.spans + forced.heads
    assert len(forced.heads) == 1 and all(a.end <= b.start for a, b in pairwise(forced.spans))


def test_a_forced_edit_replaces_only_the_overlap():
    forced = edited(Labels.of([Label(0, 9, text="LONG")]), Edit("a", add=(Label(4, 5, False),), force=True))
    assert forced.spans == (Label(0, 4, text="LONG"), Label(4, 5, False), Label(5, 9, text="LONG"))


def test_tiers_and_people_do_not_clash_with_each_other():
    others = Label(1, 2, tier="nod"), Label(1, 2, person=2), TierEntry("point"), Label(1, 2, tier="point")
    assert len(edited(Labels.of([FIRST]), Edit("a", add=others)).spans) == 4


@pytest.mark.parametrize(
    "edit",
    [
        Edit("a", add=(Label(1, 2, tier="unheard of"),)),
        Edit("a", add=(TierEntry("Nod"),)),
        Edit("a", add=(TierEntry("not this"),)),
        Edit("a", remove=(TierEntry("words", True),)),
        Edit("a", remove=(Label(1, 2, tier="words"),), add=(Label(1, 3, tier="words"),)),
    ],
)
def test_an_edit_that_would_spoil_a_tier_is_refused(edit):
    with pytest.raises(SigncamError, match="tier"):
        edited(Labels.of([TierEntry("words", True), Label(1, 2, tier="words")]), edit)


def test_an_edit_keeps_the_fields_that_signcam_does_not_know(tmp_path):
    session = record(SessionStore(tmp_path), seconds=0.2)
    spans = [{"start": n, "end": n + 1, "spelling": True, "note": n} for n in (1, 3)]
    session.labels_path.write_text(json.dumps({"format": 1, "project": "x", "spans": spans}))
    session.edit(Edit("a", remove=(Label(1, 2),), add=(Label(1.5, 2.5, text="MOVED"),)))
    stored = json.loads(session.labels_path.read_text())
    assert (stored["format"], stored["project"], [span["note"] for span in stored["spans"]]) == (2, "x", [1, 3])


def test_the_main_persons_name_is_the_sessions_signer(tmp_path):
    session = record(SessionStore(tmp_path), seconds=0.2)
    session.edit(Edit("a", add=(PersonEntry(1, "Ana"), PersonEntry(2, "Bo"))))
    assert session.details().signer == "Ana"
    session.rename(signer="Anna")
    assert session.names() == {1: "Anna", 2: "Bo"}


@given(st.lists(spans, max_size=8), st.lists(spans, max_size=3))
def test_additions_conflict_exactly_when_they_overlap_something_unseen(present, added):
    labels = Labels.of(present)
    under = tuple(old for old in present if any(old.start < new.end and new.start < old.end for new in added))
    assert list(edited(labels, Edit("a", add=tuple(added), seen=under)).spans) == sorted(present + added)
    if under:
        with pytest.raises(Conflict):
            edited(labels, Edit("a", add=tuple(added)))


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
