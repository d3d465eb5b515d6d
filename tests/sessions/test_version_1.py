"""Every release must open what format version 1 wrote. Never make the archive again: add one for a new version."""

import shutil
from pathlib import Path

import pytest

from signcam.analysis.codec import read_observations
from signcam.core.values import Box
from signcam.media.decoding import read_frames
from signcam.segmenters.clips import Clip
from signcam.segmenters.model import Model
from signcam.sessions.labels import Edit, HeadKeyframe, Label
from signcam.sessions.models import current_model
from signcam.sessions.store import SessionStore
from signcam.stream.offline.exporting import export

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
    assert [(span.start, span.end) for span in session.timeline().suggestions()] == [(0.5, 1.4)]
    assert len(session.edit(Edit("new", add=(Label(0.5, 0.6),))).spans) == 3


def test_it_can_be_trained_on_and_exported(store, tmp_path):
    assert Clip.of(read_observations(store.open("whole").results_path)).frames["seen"].sum() == 14
    export(store, "whole", tmp_path / "out.mp4")
    assert len(list(read_frames(tmp_path / "out.mp4"))) == 14


def test_a_session_that_was_cut_short_is_mended(store):
    assert store.mend() == ["cut-short"]
    assert store.open("cut-short").details().frames == 12


def test_the_adopted_model_is_found(store):
    assert Model.load(current_model(store)).members
    assert current_model(store).name == "first.npz"
