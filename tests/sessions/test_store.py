import json
import shutil

import pytest
from recorded import record

from signcam.core.errors import SigncamError
from signcam.sessions.labels import Edit, Label
from signcam.sessions.store import NoSuchSession, SessionStore


@pytest.fixture
def store(tmp_path):
    return SessionStore(tmp_path / "sessions")


def test_an_empty_store_creates_nothing(store):
    assert store.mend() == store.list() == store.trash() == []
    assert not store.root.exists()


def test_a_summary_counts_overlaps_once_and_nothing_past_the_end(store):
    session = record(store, seconds=2)
    session.edit(Edit("1", add=(Label(0, 0.5), Label(0.25, 1, False), Label(1.5, 60))))
    (row,) = store.list()
    assert (row["duration"], row["labelled"], row["spans"]) == (2, 1.5, 2)


def test_delete_has_a_way_back_until_erased(store):
    session = record(store)
    store.delete(session.id)
    assert (store.list(), [row["id"] for row in store.trash()]) == ([], [session.id])
    store.restore(session.id)
    assert store.finished(session.id).details().frames == 50
    with pytest.raises(NoSuchSession):
        store.erase(session.id)
    store.delete(session.id)
    store.erase(session.id)
    assert not list(store.root.rglob("*.mp4"))


def test_an_id_cannot_reach_outside(store, tmp_path):
    inside = record(store, seconds=0.2)
    outside = shutil.copytree(inside.folder, tmp_path / "outside")
    shutil.copy(inside.details_path, tmp_path)
    shutil.copy(inside.details_path, store.root)
    (store.root / "link").symlink_to(outside)
    for name in ("", ".", "..", "../outside", str(outside), "link", f"{inside.id}/", "a\0b", "x" * 5000):
        with pytest.raises(NoSuchSession):
            store.open(name)
    assert [row["id"] for row in store.list()] == [inside.id]


def test_names_are_one_line_of_text(store):
    session = record(store, seconds=0.2, signer="Ana")
    session.rename(title=" a/b\n\x1b[2J ")
    assert (session.details().title, session.details().signer) == ("a/b [2J", "Ana")
    assert session.file_name(".eaf") == "a-b [2J.eaf"
    for title in (" ", "x" * 201):
        with pytest.raises(SigncamError):
            session.rename(title=title)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("labels.json", '{"format": 1, "spa', "damaged"),
        ("labels.json", '{"format": 1, "spans": [{"start": "x"}]}', "damaged"),
        ("session.json", "[]", "damaged"),
        ("session.json", json.dumps({"format": 2}), "later release"),
    ],
)
def test_a_session_that_cannot_be_read_is_listed_and_left_alone(store, name, content, message):
    good, bad = record(store, seconds=0.2), record(store, seconds=0.2)
    (bad.folder / name).write_text(content)
    store.mend()
    with pytest.raises(SigncamError, match=message):
        store.finished(bad.id).edit(Edit("1", add=(Label(0, 1),)))
    problems = {row["id"]: row["problem"] for row in store.list()}
    assert problems[good.id] is None
    assert message in problems[bad.id]
    assert (bad.folder / name).read_text() == content


def test_only_abandoned_work_is_swept(store):
    with store.workspace() as busy:
        abandoned = busy.with_name("abandoned")
        abandoned.mkdir()
        store.mend()
        assert (busy.exists(), abandoned.exists()) == (True, False)
    assert not list(busy.parent.iterdir())


def test_suggestions_are_the_runs_of_labelled_frames(store):
    session = record(store, seconds=3, scores=[(0, 0.4, 0.5), (1, 1.04, 0.2), (2.6, 3, 1)])
    (session.folder / ".timeline.npz").write_bytes(b"a damaged cache is rebuilt")
    found = [(span.start, span.end, span.confidence) for span in session.timeline().suggestions()]
    assert found == [(0, 0.4, 0.75), (1, 1.04, 0.6), (2.6, 3, 1)]
