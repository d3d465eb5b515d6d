import json
import shutil

import pytest
from recorded import record

from signcam.core.errors import SigncamError
from signcam.sessions.edits import Edit
from signcam.sessions.labels import Label
from signcam.sessions.store import NoSuchSession, SessionStore


@pytest.fixture
def store(tmp_path):
    return SessionStore(tmp_path / "sessions")


def test_an_empty_store_creates_nothing(store):
    assert store.recover() == store.list() == store.trash() == []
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
    session.rename(title=" a/b\n\x1b\u202e\x9b[2J ")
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
        ("session.json", '{"format": 1, "title": "", "width": 1, "height": 1, "duration": Infinity}', "damaged"),
        ("session.json", json.dumps({"format": 3}), "later release"),
    ],
)
def test_a_session_that_cannot_be_read_is_listed_and_left_alone(store, name, content, message):
    good, bad = record(store, seconds=0.2), record(store, seconds=0.2)
    (bad.folder / name).write_text(content)
    store.recover()
    with pytest.raises(SigncamError, match=message):
        store.finished(bad.id).edit(Edit("1", add=(Label(0, 1),)))
    problems = {row["id"]: row["problem"] for row in store.list()}
    assert problems[good.id] is None
    assert message in problems[bad.id]
    assert (bad.folder / name).read_text() == content


def test_only_signcams_own_abandoned_work_is_swept(store):
    with store.workspace() as busy:
        abandoned, theirs = busy.with_name("0" * 16), busy.with_name("thesis")
        for folder in abandoned, theirs:
            folder.mkdir()
            folder.with_suffix(".lock").touch()
        store.recover()
        assert (busy.exists(), abandoned.exists()) == (True, False)
    assert sorted(path.name for path in busy.parent.iterdir()) == ["thesis", "thesis.lock"]
