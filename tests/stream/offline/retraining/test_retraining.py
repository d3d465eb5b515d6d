import shutil
from dataclasses import replace

import numpy as np
import pytest
from footage import write_demo
from recorded import record
from spelled import silent

from signcam.core.errors import SigncamError
from signcam.core.files import lock
from signcam.segmenters.model import Model
from signcam.sessions.edits import Edit
from signcam.sessions.labels import Label, Labels, PersonEntry, TierEntry, gaps
from signcam.sessions.models import Models
from signcam.sessions.store import SessionStore
from signcam.sessions.suggestions import suggestions
from signcam.stream.offline import retraining
from signcam.stream.offline.importing import Import, import_video
from signcam.stream.offline.retraining import comparison, footage, retrain
from signcam.stream.sources.demo import DEMO_SPANS

SECONDS = 10
SPELLED = [Label(*span) for span in DEMO_SPANS]
ALL = Labels.of([*SPELLED, *(Label(*gap, False) for gap in gaps(SPELLED, SECONDS))])


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    job = Import(write_demo(folder / "a.mp4", SECONDS, 15, size=(480, 270)))
    return SessionStore(folder).open(import_video(Models(SessionStore(folder)), job).session)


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
        return adapt.outcome | Model.of(replace(adapt.outcome.tiers["fingerspelling"], name=recipe.tier.name))

    adapt.shown, adapt.outcome = [], Model.load()
    for module in retraining, comparison:
        monkeypatch.setattr(module, "adapt", adapt)
    return adapt


def suggested(store):
    found = suggestions(store.open("demo"), Models(store).load()).spans
    return [(span.start, span.end) for span in found if span.tier == "fingerspelling"]


def test_labels_teach_a_model_that_knew_nothing(store, tmp_path):
    blind().save(tmp_path / "blind.npz")
    reported = []
    outcome = retrain(Models(store, tmp_path / "blind.npz"), tmp_path / "blind.npz", reported.append)
    (tested,) = outcome.comparisons
    assert tested.before.frame_f1 == 0 and tested.after.frame_f1 > 0.5
    assert Models(store).path == outcome.model
    assert "better" in outcome.describe() and "rough" in outcome.describe()
    assert reported == sorted(reported)
    assert suggested(store) == [pytest.approx(span, abs=0.5) for span in DEMO_SPANS]


def test_each_label_is_scored_by_a_model_that_never_saw_it(store, learner):
    (tested,) = retrain(Models(store)).comparisons
    final, *folds = learner.shown
    hidden = np.array([(clip.targets == 0) & ~clip.unlabelled for clip in folds])
    assert final.targets.all()
    assert (hidden.sum(0) == 1).all()
    assert tested.after.true_frames + tested.after.other_frames == len(final.frames)


def test_suggestions_follow_the_model_in_use_and_the_hand_that_is_set(store, learner):
    models, learner.outcome = Models(store), blind()
    outcome = retrain(models)
    assert (outcome.adopted, models.path, len(suggested(store))) == (None, None, len(DEMO_SPANS))
    assert "worse" in outcome.describe()
    models.adopt(outcome.model.name)
    assert not suggested(store)
    models.restore()
    assert len(suggested(store)) == len(DEMO_SPANS)
    store.open("demo").edit(Edit("1", add=(PersonEntry(1, hand="left"),)))
    assert not suggested(store)


def test_the_model_in_use_is_not_tested_on_labels_that_it_learned(store, learner):
    retrain(Models(store))
    learner.outcome = blind()
    (tested,) = retrain(Models(store)).comparisons
    assert (tested.before.frame_f1, tested.favoured) == (0, False)  # it was made again without them, and not loaded


@pytest.mark.parametrize("change", ["a session is deleted", "the base is another"])
def test_a_model_in_use_that_cannot_be_made_again_is_tested_as_it_is(store, learner, tmp_path, change):
    shutil.copytree(store.root / "demo", store.root / "second")
    first, learner.outcome = retrain(Models(store)).model, blind()
    blind().save(base := tmp_path / "base.npz")
    if "deleted" in change:
        base = store.delete("second")
    outcome = retrain(Models(store), base)
    assert outcome.comparisons[0].before.frame_f1 > 0.7 and "favours it" in outcome.describe()
    assert Models(store).path == first


def test_a_new_tier_is_adopted_though_fingerspelling_is_not(store, learner):
    own = TierEntry("point"), Label(3, 4, tier="point"), Label(4, 9, False, tier="point")
    store.open("demo").edit(Edit("1", add=own))
    learner.outcome = blind()
    assert "in use for point alone" in retrain(Models(store)).describe()
    assert "point" in Models(store).load().tiers and len(suggested(store)) == len(DEMO_SPANS)


def test_one_span_is_too_few_to_test_on(store):
    Labels.of([SPELLED[0], Label(2.5, 6, False)]).save(store.open("demo").labels_path)
    outcome = retrain(Models(store))
    assert (outcome.comparisons[0].after, outcome.adopted) == (None, None)
    assert "too few" in outcome.describe()


def test_unreviewed_time_is_no_negative(store):
    Labels.of(SPELLED).save(store.open("demo").labels_path)
    with pytest.raises(SigncamError, match="not fingerspelling"):
        retrain(Models(store))


def test_one_bad_session_stops_no_training(store, learner):
    record(store, seconds=0.2).labels_path.write_text("{")
    busy, gone = record(store, seconds=0.2), shutil.copytree(store.root / "demo", store.root / "gone")
    busy.details_path.write_text(busy.details_path.read_text().replace("true", "false"))
    results = store.open("demo").results_path
    results.write_bytes(results.read_bytes().replace(b'{"frame":40,', b"\0\0\0"))
    with lock(busy.recording_lock_path):
        notes = " ".join(retrain(Models(store), report=lambda _: shutil.rmtree(gone, ignore_errors=True)).notes)
    assert all(words in notes for words in ("damaged", "still being recorded", "gone could not be read"))
    assert len(learner.shown[0].frames) == 15 * SECONDS - 1


def test_only_so_much_footage_is_read_and_the_spans_come_first(store, learner, monkeypatch):
    monkeypatch.setattr(footage, "PIECE_S", 0.5)
    monkeypatch.setattr(footage, "MOST_PIECES", (8, 4, 4))
    retrain(Models(store))
    assert len(learner.shown[0].frames) <= 12 * 8
    assert (learner.shown[0].targets > 0).sum() >= 15 * 3
