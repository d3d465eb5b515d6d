import pytest
from spelled import silent

from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.sessions.models import Models
from signcam.sessions.store import SessionStore


@pytest.fixture
def models(tmp_path):
    models = Models(SessionStore(tmp_path))
    for name in "ab":
        silent(Model.load()).save(models.new_path().with_name(f"{name}.npz"))
        models.adopt(f"{name}.npz")
    return models


def test_any_earlier_model_can_be_chosen_and_a_double_click_goes_back_only_one(models):
    for _ in range(2):
        models.restore(leaving="b.npz")
    assert models.name == "a.npz"
    for name in "shipped", "b.npz":
        models.adopt(name)
        assert models.name == name


def test_a_model_that_is_named_is_in_use_until_another_is_adopted(models):
    named = Models(models.store, "shipped")
    assert named.load().digest == Model.load().digest != models.load().digest
    named.adopt("a.npz")
    assert named.name == models.name == "a.npz"


@pytest.mark.parametrize("content", ["", '{"format": 1, "models": 5}'])
def test_a_damaged_history_has_a_way_out(models, content, caplog):
    (models.store.root / ".models" / "adopted.json").write_text(content)
    assert models.load() is Model.load()
    assert "train --use" in caplog.text
    models.restore()
    models.adopt("a.npz")
    assert models.name == "a.npz"


def test_a_damaged_model_names_the_way_back(models):
    models.path.write_bytes(b"")
    with pytest.raises(SigncamError, match="--restore"):
        models.load()
    models.restore()
    assert models.load()
