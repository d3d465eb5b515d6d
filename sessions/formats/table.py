"""CSV: one row for each span, as spreadsheets, ELAN and people write them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PureWindowsPath

from signcam.core.errors import SigncamError
from signcam.segmenters.values import Span
from signcam.sessions.formats.glosses import (
    CLOCK,
    NOT_SPELLING,
    SPELLING,
    SUGGESTED,
    Reading,
    TierNeeded,
    by_gloss,
    clock_seconds,
    is_spelled,
    on_line,
    read_text,
)
from signcam.sessions.labels import Label

HEADER_ROWS = 50
UNIT = r"(?P<ms>ms|msec|millis|milliseconds)|(?P<s>s|secs?|seconds|ssmsec|hhmmss\w*)"
TIME = f"(?:time)?(?:{{}})(?:time)?(?:in)?(?:{UNIT})?"
COLUMNS = {  # matched against a heading's letters alone
    "start": re.compile(TIME.format("start|begin|onset|from")),
    "end": re.compile(TIME.format("end|stop|offset|to")),
    "label": re.compile("label|status|kind|type|class|category|(?:is)?(?:finger)?spelling"),
    "text": re.compile("text|words?|annotation|value|transcript(?:ion)?|(?P<gloss>(?:id)?gloss)"),
    "tier": re.compile("tier(?:name|id)?"),
    "file": re.compile("(?:file|video)(?:name)?"),
}
VERDICTS: dict[str, bool | None] = {
    **dict.fromkeys(("fingerspelling", "fingerspelled", "spelling", "fs", "yes", "true", "1"), True),
    **dict.fromkeys(("notfingerspelling", "nonfingerspelling", "sign", "rest", "no", "false", "0"), False),
    **dict.fromkeys((SUGGESTED, "uncertain", "unlabelled", "unlabeled"), None),
}
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)

Row = tuple[int, list[str]]


def to_csv(labels: Iterable[Label], suggestions: Iterable[Span] = ()) -> str:
    rows: list[tuple[float, float, str, str, float | str]] = [
        (label.start, label.end, SPELLING if label.spelling else NOT_SPELLING, _guarded(label.text), "")
        for label in labels
    ]
    rows += [(span.start, span.end, SUGGESTED, "", span.confidence) for span in suggestions]
    out = io.StringIO()
    csv.writer(out).writerows([("start", "end", "label", "text", "confidence"), *sorted(rows, key=lambda r: r[:2])])
    text = out.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # without the mark, Excel misreads UTF-8


def _guarded(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula, and the reader from trimming it."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "'")) or text != text.strip() else text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _guarded(cell[1:]) == cell else cell.strip()


@dataclass(frozen=True)
class Column:
    index: int
    heading: re.Match[str] | None = None

    def says(self, group: str) -> bool:
        return bool(self.heading and self.heading[group])


def read_csv(path: Path, tier: str | None = None, video_name: str = "", duration: float | None = None) -> Reading:
    """`duration` is the video's, and shows up whole numbers that cannot be seconds."""
    try:
        columns, rows = _table(read_text(path), path)
    except csv.Error as error:
        raise SigncamError(f"{path.name} is not valid CSV ({error}); look for a stray quotation mark.") from None
    cells = {name: {line: row[column.index] for line, row in rows} for name, column in columns.items()}
    lines = _chosen_lines(cells, tier, video_name, path)
    kinds = set(map(_plain, cells.get("label", {}).values()))
    if "text" not in cells and SPELLING not in kinds and not kinds <= VERDICTS.keys():
        cells["text"] = cells.pop("label")  # a column called "label" that holds the words

    times = [cells[edge][line].strip() for edge in ("start", "end") for line in lines]
    if any("," in time for time in times) and any("." in time for time in times):
        raise SigncamError(f"The times in {path.name} use both commas and points; write them all like 1234.5.")
    labels = []
    for line in lines:
        with on_line(path, line):
            verdict = _verdict(cells["label"][line]) if "label" in cells else True
            if verdict is not None:
                start, end = (_seconds(cells[edge][line].strip(), columns[edge]) for edge in ("start", "end"))
                labels.append(Label(start, end, verdict, _unguarded(cells["text"][line]) if "text" in cells else ""))

    unitless = not (columns["end"].says("s") or columns["end"].says("ms")) and all(map(str.isdigit, times))
    if duration and unitless and (last := max((label.end for label in labels), default=0)) > duration + 1:
        raise SigncamError(
            f"{path.name} runs to {last:.0f} in a video of {duration:.0f} s; "
            "name the unit in its headings, as start_ms and end_ms, or start_s and end_s."
        )
    if "label" in cells:
        return Reading(labels)
    if tier is None and "text" in columns and columns["text"].says("gloss") and any(is_spelled(s.text) for s in labels):
        return Reading(by_gloss(labels), "Read the glosses.")
    return Reading(labels, "Took every row as fingerspelling.")


def _table(text: str, path: Path) -> tuple[dict[str, Column], list[Row]]:
    """The separator is the one under which a row near the top has headings for a start and an end."""
    for delimiter in ",;\t|":
        for place, (_, header) in enumerate(islice(_rows(text, delimiter, strict=False), HEADER_ROWS)):
            if {"start", "end"} <= (columns := _columns(header)).keys():
                rows = islice(_rows(text, delimiter), place + 1, None)
                return columns, [_fitted(row, len(header), path) for row in rows if row[1] != header]
    for delimiter in "\t;,|":  # no headings, as Audacity writes: start, end and perhaps a text
        _, first = next(_rows(text, delimiter, strict=False), (0, []))
        if len(first) in (2, 3) and all(NUMBER.fullmatch(c.strip()) or CLOCK.fullmatch(c.strip()) for c in first[:2]):
            columns = {"start": Column(0), "end": Column(1), "text": Column(2)}
            return columns, [_fitted(row, 3, path) for row in _rows(text, delimiter)]
    raise SigncamError(f"{path.name} needs columns headed start and end, in seconds (not frames).")


def _rows(text: str, delimiter: str, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    for row in reader:
        if any(map(str.strip, row)) and not (row[0].startswith("#") and not any(row[1:])):
            yield reader.line_num, row


def _columns(header: list[str]) -> dict[str, Column]:
    headings = [_plain(heading) for heading in header]
    found = {name: [Column(i, m) for i, m in enumerate(map(p.fullmatch, headings)) if m] for name, p in COLUMNS.items()}
    return {name: columns[0] for name, columns in found.items() if columns}


def _fitted(row: Row, width: int, path: Path) -> Row:
    line, cells = row
    if any(map(str.strip, cells[width:])):
        raise SigncamError(f"Line {line} of {path.name} has more cells than headings; quote text that has a separator.")
    return line, cells + [""] * (width - len(cells))


def _chosen_lines(cells: dict[str, dict[int, str]], tier: str | None, video_name: str, path: Path) -> list[int]:
    """A table may cover many videos, or many tiers."""
    lines = list(cells["start"])
    files = {line: PureWindowsPath(name.strip()).stem for line, name in cells.get("file", {}).items()}
    if len(set(files.values()) - {""}) > 1:
        lines = [line for line in lines if files[line] == Path(video_name).stem]
        if len({cells["file"][line].strip() for line in lines}) != 1:
            raise SigncamError(f"{path.name} covers several videos, and not exactly one is called {video_name}.")
    tiers: dict[str, list[int]] = {}
    for line in lines if "tier" in cells else ():
        tiers.setdefault(cells["tier"][line].strip(), []).append(line)
    if tier is not None and not tiers:
        raise SigncamError(f"{path.name} has no tiers to choose from.")
    if tier in tiers:
        return tiers[tier]
    if tier is not None or len(tiers) > 1:
        raise TierNeeded(f"It is not clear which tier of {path.name} marks fingerspelling", tiers)
    return lines


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _verdict(cell: str) -> bool | None:
    if _plain(cell) not in VERDICTS or cell.strip() == "-1":
        raise SigncamError(f"The label {cell[:40]!r} should be {SPELLING!r} or {NOT_SPELLING!r}.")
    return VERDICTS[_plain(cell)]


def _seconds(cell: str, column: Column) -> float:
    if (seconds := clock_seconds(cell)) is not None:
        return seconds
    grouped = column.says("ms") and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell)
    if not NUMBER.fullmatch(cell) or grouped:
        raise SigncamError(f"The time {cell[:40]!r} should look like 83.5 or 1:23.5, with no thousands separator.")
    return float(cell.replace(",", ".")) / (1000 if column.says("ms") else 1)
