"""Times in a table's cells, as people and ELAN write them."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.sessions.formats.text import clock_seconds

NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)
TIMECODE = re.compile(r"(\d{1,3}):([0-5]\d):([0-5]\d)[:;](\d\d)")
TIMECODES = {"pal": 25, "ntsc": 30, "pal50": 50}


def is_time(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or TIMECODE.fullmatch(cell)) or clock_seconds(cell) is not None


def time_reader(unit: str, cells: Sequence[str], fps: float | None, path: Path) -> Callable[[str], float]:
    """For a column in "ms", "s", a kind of timecode, or no stated unit. `fps` is the video's."""
    if any("," in cell for cell in cells) and any("." in cell for cell in cells):
        raise SigncamError(f"The times in {path.name} use both commas and points; write them all like 1234.5.")
    frames = [int(code[4]) for code in map(TIMECODE.fullmatch, cells) if code]
    if not frames:
        return partial(_seconds, milliseconds=unit == "ms")
    rates = [TIMECODES[unit]] if unit in TIMECODES else [rate for rate in TIMECODES.values() if rate > max(frames)]
    fitting = [rate for rate in rates if fps and abs(rate - fps) < 0.1]
    if len(fitting or rates) != 1:
        raise SigncamError(
            f"The timecodes in {path.name} may be PAL's or NTSC's; export it from ELAN with times in msec."
        )
    return partial(_timecode, rate=(fitting or rates)[0])


def _seconds(cell: str, milliseconds: bool) -> float:
    if (seconds := clock_seconds(cell)) is not None:
        return seconds
    if not NUMBER.fullmatch(cell) or (milliseconds and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell)):
        raise SigncamError(f"The time {cell[:40]!r} should look like 83.5 or 1:23.5, with no thousands separator.")
    return float(cell.replace(",", ".")) / (1000 if milliseconds else 1)


def _timecode(cell: str, rate: int) -> float:
    if not (code := TIMECODE.fullmatch(cell)):
        raise SigncamError(f"The time {cell[:40]!r} should be a timecode like the others.")
    hours, minutes, seconds, frames = map(int, code.groups())
    minutes += 60 * hours
    frames += (60 * minutes + seconds) * rate
    if rate == TIMECODES["ntsc"]:  # it drops two numbers a minute, except in each tenth minute
        return round((frames - 2 * (minutes - minutes // 10)) * 1.001 / rate, 3)
    return frames / rate
