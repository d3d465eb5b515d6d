import logging

from signcam import logs


def test_a_flood_is_cut_short_and_counted_and_hides_no_other_line(monkeypatch):
    def line(number):
        return logging.LogRecord("asyncio", logging.ERROR, "a.py", number, "100%% %s", ("full",), None)

    now, limit = 0.0, logs.FloodLimit()
    monkeypatch.setattr(logs.time, "monotonic", lambda: now)
    assert sum(limit.filter(line(1)) for _ in range(1000)) == logs.LINES_A_MINUTE
    assert limit.filter(line(2))
    now, later = 60.0, line(1)
    assert limit.filter(later) and later.getMessage() == "100% full (970 lines of this kind were left out)"
