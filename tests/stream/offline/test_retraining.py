import shutil

import numpy as np
import pytest
from footage import write_demo
from recorded import record
from spelled import silent

from signcam.core.errors import SigncamError
from signcam.core.files import lock
from signcam.segmenters.model import Model
from signcam.sessions.labels import Label, Labels, gaps
from signcam.sessions.models import current_model, restore_model
from signcam.sessions.store import SessionStore
from signcam.stream.offline import retraining
from signcam.stream.offline.importing import Import, import_video
from signcam.stream.offline.retraining import retrain
from signcam.stream.sources.demo import DEMO_SPANS

SECONDS = 10
SPELLED = [Label(*span) for span in DEMO_SPANS]
ALL = Labels.of([*SPELLED, *(Label(*gap, False) for gap in gaps(SPELLED, SECONDS))])


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return import_video(SessionStore(folder), Import(write_demo(folder / "a.mp4", SECONDS, 15, size=(480, 270))))[0]


@pytest.fixture
def store(tmp_path, analysed):
    shutil.copytree(analysed.folder, tmp_path / "sessions" / "demo")
    store = SessionStore(tmp_path / "sessions")
    ALL.save(store.open("demo").labels_path)
    return store


def blind():
    """A model that never sees fingerspelling."""
    shipped = Model.load()
    return silent(shipped)


@pytest.fixture
def learner(monkeypatch):
    """Stands in for the learning, to control its outcome and to see what it was shown."""

    def adapt(model, clips, recipe, progress=None):
        adapt.shown.append(clips[0])
        return adapt.outcome

    adapt.shown, adapt.outcome = [], Model.load()
    monkeypatch.setattr(retraining, "adapt", adapt)
    return adapt


def test_labels_teach_a_model_that_knew_nothing(store, tmp_path):
    blind().save(tmp_path / "blind.npz")
    reported = []
    report = retrain(store, tmp_path / "blind.npz", reported.append)
    assert report.before.frame_f1 == 0
    assert report.after.frame_f1 > 0.5
    assert current_model(store) == report.model
    assert "better" in report.describe()
    assert reported == sorted(reported)
    found = store.open("demo").timeline(report.model).suggestions()
    assert [(span.start, span.end) for span in found] == [pytest.approx(span, abs=0.5) for span in DEMO_SPANS]


def test_each_label_is_scored_by_a_model_that_never_saw_it(store, learner):
    report = retrain(store)
    final, *folds = learner.shown
    hidden = np.array([(clip.targets == 0) & ~clip.unlabelled for clip in folds])
    assert final.targets.all()
    assert (hidden.sum(0) == 1).all()
    assert report.after.true_frames + report.after.other_frames == len(final.frames)


def test_a_worse_model_is_adopted_only_by_force_and_can_be_given_up(store, learner):
    session, learner.outcome = store.open("demo"), blind()
    report = retrain(store)
    assert (report.adopted, current_model(store)) == (False, None)
    assert "worse" in report.describe()
    assert retrain(store, force=True).model == current_model(store)
    assert not session.timeline(current_model(store)).suggestions()
    assert restore_model(store) is None
    assert len(session.timeline(current_model(store)).suggestions()) == len(DEMO_SPANS)


def test_the_model_in_use_is_not_tested_on_labels_that_it_learned(store, learner):
    first = retrain(store).model
    learner.outcome = blind()
    report = retrain(store)
    assert report.before.frame_f1 == 0  # it was made again without them, and not loaded
    assert restore_model(store) == first


def test_one_span_is_too_few_to_test_on(store):
    Labels.of([SPELLED[0], Label(2.5, 6, False)]).save(store.open("demo").labels_path)
    report = retrain(store)
    assert (report.after, report.adopted) == (None, False)
    assert "too few" in report.describe()


def test_unreviewed_time_is_no_negative(store):
    Labels.of(SPELLED).save(store.open("demo").labels_path)
    with pytest.raises(SigncamError, match="not fingerspelling"):
        retrain(store)


def test_sessions_that_cannot_be_read_are_left_out_aloud(store, learner):
    record(store, seconds=0.2).labels_path.write_text("{")
    busy = record(store, seconds=0.2)
    busy.details_path.write_text(busy.details_path.read_text().replace("true", "false"))
    with lock(busy.recording_lock_path):
        notes = " ".join(retrain(store).notes)
    assert "damaged" in notes
    assert "still being recorded" in notes
