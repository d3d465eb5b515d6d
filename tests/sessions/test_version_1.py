"""Every release must open what format version 1 wrote. Never make the archive again: add one for a new version."""

import shutil
from pathlib import Path

import pytest

from signcam.core.values import Box
from signcam.media.decoding import read_frames
from signcam.segmenters.clips import Clip
from signcam.segmenters.model import Model
from signcam.sessions.edits import Edit
from signcam.sessions.labels import HeadKeyframe, Label
from signcam.sessions.models import Models
from signcam.sessions.store import SessionStore
from signcam.sessions.suggestions import suggestions
from signcam.stream.offline.export.files import Exporter

HERE = Path(__file__).parent


@pytest.fixture
def store(tmp_path):
    shutil.unpack_archive(HERE / "sessions-version-1.tar.gz", tmp_path / "sessions", filter="data")
    shutil.copy(HERE.parent / "segmenters" / "model-version-1.npz", tmp_path / "sessions" / ".models" / "first.npz")
    return SessionStore(tmp_path / "sessions")


def test_a_session_opens_and_takes_edits(store):
    session = store.finished("whole")
    assert (session.details().title, session.details().signer) == ("Drawn signer", "Demo")
    assert session.labels().spans == (Label(0, 0.5, False), Label(0.6, 1.4, True, "ñ <A>"))
    assert session.labels().heads == (HeadKeyframe(0.2, Box(140, 30, 40, 50.5)),)
    assert suggestions(session, Model.load()).people[1].hand == "right"
    assert len(session.edit(Edit("new", add=(Label(0.5, 0.6),))).spans) == 3


def test_reading_changes_nothing_and_writing_keeps_the_originals(store, tmp_path):
    session = store.finished("whole")
    before = {path: path.read_bytes() for path in session.folder.glob("[!.]*")}
    Exporter(Model.load()).to_file(session, tmp_path / "a.eaf")
    assert {path: path.read_bytes() for path in session.folder.glob("[!.]*")} == before
    for name in "ab":
        session.edit(Edit(name, add=(Label(0, 1, tier="nod"),), force=True))
        session.rename(title=name)
    for path in session.labels_path, session.details_path:
        assert path.with_suffix(".v1.json").read_bytes() == before[path] != path.read_bytes()


def test_it_can_be_trained_on_and_exported(store, tmp_path):
    assert Clip.of(store.open("whole").results()).frames["seen"].sum() == 14
    Exporter(Model.load()).to_file(store.open("whole"), tmp_path / "out.mp4")
    assert len(list(read_frames(tmp_path / "out.mp4"))) == 14


def test_a_session_that_was_cut_short_is_recovered(store):
    assert store.recover() == ["Recovered cut-short, which was cut short."]
    assert store.open("cut-short").details().frames == 12


def test_the_adopted_model_is_found(store):
    assert Models(store).load().tiers["fingerspelling"].about["expected"]
    assert Models(store).name == "first.npz"
