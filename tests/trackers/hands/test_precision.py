import pytest

from signcam.trackers.hands import precision
from signcam.trackers.model_files import model_bytes


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(precision, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


def rounds(monkeypatch, times):
    """Whether a new process would take the 8-bit model, if a race gave these times."""
    monkeypatch.setattr(precision, "best_times", lambda *_: times)
    return precision.landmark_model.__wrapped__() != model_bytes(precision.MODEL)


@pytest.mark.parametrize(("times", "expected"), [((5, 3), True), ((5, 4.5), False)])
def test_the_rewrite_is_used_only_where_it_clearly_won_the_first_race(monkeypatch, times, expected):
    assert rounds(monkeypatch, times) == expected
    assert rounds(monkeypatch, None) == expected


def test_a_damaged_note_is_replaced(monkeypatch, cache):
    rounds(monkeypatch, (5, 3))
    (note,) = cache.glob("*/*")
    note.write_bytes(b"\xff")
    assert not rounds(monkeypatch, (5, 6))
    assert not rounds(monkeypatch, None)


def test_a_cache_that_cannot_be_written_is_no_error(monkeypatch, cache):
    cache.touch()
    assert rounds(monkeypatch, (5, 3))
