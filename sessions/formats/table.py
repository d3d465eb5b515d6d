"""Reads a table with a row for each span, as spreadsheets, ELAN and people write them."""

import re
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from signcam.core.errors import SigncamError
from signcam.core.text import clean_name, same_stem
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.annotations import Annotation, Status
from signcam.sessions.formats.elan_text import is_elan_row, read_elan_text
from signcam.sessions.formats.table_times import TIMECODES, is_time, time_reader
from signcam.sessions.formats.table_writing import unguarded
from signcam.sessions.formats.text import find_table, on_line, plain, read_text, under_header
from signcam.sessions.formats.tiers import FileTier, Interval, LabelFile, Meaning, checked, meaning_of, table_tier

UNIT = r"(?P<ms>ms|msec|millis|milliseconds)|(?P<s>s|secs?|seconds|ssmsec|hhmmss\w*)|(?P<code>pal|pal50|ntsc)"
TIME = f"(?:time)?(?:{{}})(?:time)?(?:in)?(?:{UNIT})?"
COLUMNS = {  # matched against a heading's letters alone
    "start": re.compile(TIME.format("start|begin|onset|from")),
    "end": re.compile(TIME.format("end|stop|offset|to")),
    "label": re.compile("label|status|kind|type|class|category|(?:is)?(?:finger)?spelling"),
    "text": re.compile("text|words?|annotation|value|transcript(?:ion)?|(?:id)?gloss"),
    "tier": re.compile("tier(?:name|id)?"),
    "file": re.compile("(?:file|video)(?:name)?"),
    "person": re.compile("person|participant"),
    "confidence": re.compile("confidence"),
}
NOT_A_TIER = re.compile("(?:begin|end)time.*|duration.*|file(?:path)?")
VERDICTS: dict[str, Status] = {
    **dict.fromkeys(("fingerspelling", "fingerspelled", "spelling", "fs", "yes", "true", "1"), "confirmed"),
    **dict.fromkeys(("notfingerspelling", "nonfingerspelling", "sign", "rest", "no", "false", "0"), "rejected"),
    "suggested": "suggested",
}
LEFT_OUT = "uncertain", "unlabelled", "unlabeled"
EDGES = "start", "end"
# ELAN writes an annotation's quotation marks as they are, in cells that are not quoted.
QUOTES_IN_TEXT = re.compile(r'^[^\t\n"]+\t[^\n]*\t"[^\t\n"]*"[^\t\r\n"]', re.MULTILINE)
STATUSES: dict[str, Status] = {"confirmed": "confirmed", "rejected": "rejected", "suggested": "suggested"}


class Line(NamedTuple):
    """`named` has the cells of the columns that are known."""

    number: int
    named: dict[str, str]
    cells: list[str]


def read_table(path: Path, video_name: str = "", duration: float | None = None, fps: float | None = None) -> LabelFile:
    """`duration` and `fps` are the video's. They show up numbers that cannot be seconds, and settle timecodes."""
    text = read_text(path)
    quoted = not QUOTES_IN_TEXT.search(text)
    table = find_table(text, path, lambda cells: {"start", "end"} <= _columns(cells).keys(), quoted)
    if table is None:
        table = find_table(text, path, lambda cells: _is_bare_row(cells) or is_elan_row(cells), quoted, headed=False)
        if table is None:
            raise SigncamError(f"{path.name} needs columns headed start and end, in seconds (not frames).")
        if not _is_bare_row(table[0][1]):
            return read_elan_text(table, path, video_name, fps)
        table = [(0, ["start", "end", "text"]), *table]  # as Audacity writes

    header, columns = table[0][1], _columns(table[0][1])
    lines = [
        Line(n, {name: cells[at].strip() for name, at in columns.items()}, cells)
        for n, cells in under_header(table, path)
    ]
    media = sorted({_file_name(line) for line in lines if not _file_name(line).lower().endswith(".eaf")} - {""})
    lines = [line for line in _of_video(lines, video_name, path) if not _is_left_out(line)]
    spans = _times(lines, [header[columns[edge]] for edge in EDGES], path, duration, fps)
    if places := _tier_columns(header, columns, lines):
        tiers = []
        for place in places:
            values = (line.cells[place].strip() for line in lines)
            filled = [checked(span.start, span.end, value) for span, value in zip(spans, values, strict=True) if value]
            tiers.append(table_tier(header[place], filled))
        return LabelFile(path.name, tiers, media)
    return LabelFile(path.name, _tiers(lines, spans, header, columns, path), media)


def _is_bare_row(cells: list[str]) -> bool:
    return len(cells) in (2, 3) and all(is_time(cell.strip()) for cell in cells[:2])


def _columns(header: list[str]) -> dict[str, int]:
    """Of several times, a timecode is the last choice."""
    headings = sorted(enumerate(map(plain, header)), key=lambda each: each[1].endswith(tuple(TIMECODES)))
    found = {name: [place for place, heading in headings if form.fullmatch(heading)] for name, form in COLUMNS.items()}
    return {name: places[0] for name, places in found.items() if places}


def _tier_columns(header: list[str], columns: dict[str, int], lines: list[Line]) -> list[int]:
    """Where a table has a column for each tier, as ELAN can write it: their places."""
    others = [place for place, name in enumerate(map(plain, header)) if name and not NOT_A_TIER.fullmatch(name)]
    if header[columns["start"]].lower().startswith("begin time -") and "tier" not in columns:
        return [] if [plain(header[place]) for place in others] == ["annotation"] else others
    if columns.keys() & {"text", "label", "tier", "confidence"}:
        return []
    unknown = (place for place in others if place not in columns.values())
    return [
        place
        for place in unknown
        if any(cell and not is_time(cell) for cell in (line.cells[place].strip() for line in lines))
    ]


def _file_name(line: Line) -> str:
    return PureWindowsPath(unguarded(line.named.get("file", ""))).name


def _of_video(lines: list[Line], video: str, path: Path) -> list[Line]:
    """A table may cover many videos."""
    names = {line.named["file"]: _file_name(line) for line in lines if line.named.get("file")}
    if len(names) <= 1:
        return lines
    ours = [written for written, name in names.items() if same_stem(name, video)]
    if len(ours) != 1:
        raise SigncamError(f"{path.name} covers several videos, and not exactly one is called {video}.")
    return [line for line in lines if line.named["file"] == ours[0]]


def _is_left_out(line: Line) -> bool:
    """A row that says so, or that stands for a video with no spans."""
    label, tier = line.named.get("label", ""), line.named.get("tier")
    return (plain(label) in LEFT_OUT and label != tier) or (tier == "" and not line.named["start"])


def _times(
    lines: list[Line], headings: list[str], path: Path, duration: float | None, fps: float | None
) -> list[Interval]:
    cells = [line.named[edge] for line in lines for edge in EDGES]
    matches = (COLUMNS[edge].fullmatch(plain(heading)) for edge, heading in zip(EDGES, headings, strict=True))
    units = [match["code"] or match.lastgroup or "" for match in matches if match]
    start_of, end_of = (time_reader(unit, cells, fps, path) for unit in units)
    spans = []
    for line in lines:
        with on_line(path, line.number):
            spans.append(checked(start_of(line.named["start"]), end_of(line.named["end"])))
    last = max((span.end for span in spans), default=0)
    if duration and not units[1] and all(map(str.isdigit, cells)) and last > duration + 1:
        raise SigncamError(
            f"{path.name} runs to {last:.0f} in a video of {duration:.0f} s; "
            "name the unit in its headings, as start_ms and end_ms, or start_s and end_s."
        )
    return spans


def _tiers(
    lines: list[Line], spans: list[Interval], header: list[str], columns: dict[str, int], path: Path
) -> list[FileTier]:
    labels = {plain(line.named.get("label", "")) for line in lines}
    # A column called "label" may hold the words.
    worded = (
        "label" in columns
        and not columns.keys() & {"text", "tier"}
        and FINGERSPELLING not in labels
        and not labels <= VERDICTS.keys()
    )
    text = columns["label"] if worded else columns.get("text")
    tiers: dict[tuple[str, str, Meaning | None], list[Interval]] = {}
    for line, span in zip(lines, spans, strict=True):
        with on_line(path, line.number):
            who, name = line.named.get("person", ""), clean_name(unguarded(line.named.get("tier", "")))
            meaning = None if worded else _meaning(line.named, name)
            span = checked(span.start, span.end, "" if text is None else unguarded(line.cells[text]))
        if meaning and re.fullmatch("[0-9]{1,6}", who):
            meaning, who = meaning._replace(person=int(who)), ""
        if meaning and (not name or meaning.status == "suggested"):
            name = Annotation(0, 0, meaning.tier, status=meaning.status).kind.removeprefix("not ")
        tiers.setdefault((name, who, meaning), []).append(span)
    heading = header[columns["text"]] if "text" in columns else path.stem
    return [
        FileTier(name, own, who, meaning) if name else replace(table_tier(heading, own, who), bare=True)
        for (name, who, meaning), own in tiers.items()
    ]


def _meaning(row: dict[str, str], tier: str) -> Meaning | None:
    if "label" not in row:
        return Meaning(FINGERSPELLING, "suggested") if "confidence" in row else meaning_of(tier)
    label = unguarded(row["label"])
    sides: dict[str, Status] = {tier: "confirmed", f"not {tier}": "rejected", f"suggested {tier}": "suggested"}
    if tier and (status := sides.get(label) or STATUSES.get(plain(label))):
        return Meaning(tier, status)
    if plain(label) not in VERDICTS or label == "-1":
        raise SigncamError(f"The label {label[:40]!r} should be 'fingerspelling' or 'not fingerspelling'.")
    return Meaning(FINGERSPELLING, VERDICTS[plain(label)])
