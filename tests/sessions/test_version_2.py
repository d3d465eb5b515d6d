"""Every release must open what format version 2 wrote. Never make the archive again: add one for a new version."""

import shutil
from pathlib import Path

import pytest
from label_files import texts

from signcam.core.values import Box
from signcam.segmenters.model import Model
from signcam.sessions.labels import HeadKeyframe, Label, PersonEntry
from signcam.sessions.store import SessionStore
from signcam.stream.offline.export.files import Exporter


@pytest.fixture
def session(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("sessions-version-2.tar.gz"), tmp_path / "sessions", filter="data")
    return SessionStore(tmp_path / "sessions").finished("whole")


def test_its_people_tiers_and_frames_are_whole(session):
    labels = session.labels()
    assert (session.details().title, session.details().signer) == ("Two drawn signers", "Demo")
    assert {Label(0, 0.9, True, "ñ <A>", person=2), Label(0.1, 0.4, False, tier="nod")} < set(labels.spans)
    assert labels.heads == (HeadKeyframe(0.2, Box(100, 30, 40, 50.5), 2),)
    assert PersonEntry(2, "Mirror", "left") in labels.people
    last = list(session.results())[-1]
    assert last.frame == 9 and list(last.people) in ([1, 2], [2, 1])
    assert all(person.head and person.hands and person.contour for person in last.people.values())


def test_it_is_exported_onto_the_elan_file_that_came_with_it(session, tmp_path):
    Exporter(Model.load()).to_file(session, tmp_path / "a.eaf")
    tiers = texts(tmp_path / "a.eaf")
    assert (tiers["notes"], tiers["point"]) == (["two signers"], ["there"])
    assert ["ñ <A>"] in tiers.values()
