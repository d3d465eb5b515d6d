"""Reads a table with a row for each span, as spreadsheets, ELAN and people write them."""

import re
from pathlib import Path, PureWindowsPath

from signcam.core.errors import SigncamError
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.annotations import Status
from signcam.sessions.formats.elan_text import is_elan_row, read_elan_text
from signcam.sessions.formats.table_times import TIMECODES, is_time, time_reader
from signcam.sessions.formats.table_writing import unguarded
from signcam.sessions.formats.text import find_table, on_line, plain, read_text, under_header
from signcam.sessions.formats.tiers import FileTier, Interval, LabelFile, Meaning, checked, meaning_of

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
VERDICTS: dict[str, Status | None] = {
    **dict.fromkeys(("fingerspelling", "fingerspelled", "spelling", "fs", "yes", "true", "1"), "confirmed"),
    **dict.fromkeys(("notfingerspelling", "nonfingerspelling", "sign", "rest", "no", "false", "0"), "rejected"),
    **dict.fromkeys(("uncertain", "unlabelled", "unlabeled")),
    "suggested": "suggested",
}
STATUSES: dict[str, Status] = {"confirmed": "confirmed", "rejected": "rejected", "suggested": "suggested"}

Cells = dict[str, str]


def read_table(path: Path, video_name: str = "", duration: float | None = None, fps: float | None = None) -> LabelFile:
    """`duration` and `fps` are the video's. They show up numbers that cannot be seconds, and settle timecodes."""
    text = read_text(path)
    if table := find_table(text, path, lambda cells: {"start", "end"} <= _columns(cells).keys(), _is_quoted(text)):
        header, rows = table[0][1], under_header(table, path)
    elif table := find_table(
        text, path, lambda cells: _is_bare_row(cells) or is_elan_row(cells), _is_quoted(text), headed=False
    ):
        if not _is_bare_row(table[0][1]):
            return read_elan_text(table, path, video_name, fps)
        header = ["start", "end", "text"]  # as Audacity writes
        rows = under_header([(0, header), *table], path)
    else:
        raise SigncamError(f"{path.name} needs columns headed start and end, in seconds (not frames).")

    columns = _columns(header)
    by_elan = header[columns["start"]].lower().startswith("begin time -") and "tier" not in columns
    by_elan = by_elan and [name for name in map(plain, header) if not NOT_A_TIER.fullmatch(name)] != ["annotation"]
    named = [(line, {name: cells[place] for name, place in columns.items()}, cells) for line, cells in rows]
    media = (
        [] if by_elan else sorted({PureWindowsPath(unguarded(row.get("file", ""))).name for _, row, _ in named} - {""})
    )
    named = [
        each for each in _of_video(named, video_name, path) if each[1]["start"].strip() or each[1].get("tier", "-")
    ]
    spans = _times([(line, row) for line, row, _ in named], header, columns, path, duration, fps)
    if by_elan:
        tiers = []
        for place, name in enumerate(header):
            if name.strip() and not NOT_A_TIER.fullmatch(plain(name)):
                filled = (
                    span._replace(text=cells[place].strip()) for span, (_, _, cells) in zip(spans, named, strict=True)
                )
                tiers.append(FileTier(name.strip(), [span for span in filled if span.text], meaning=meaning_of(name)))
        return LabelFile(path.name, tiers)
    heading = header[columns["text"]].strip() if "text" in columns else path.stem
    return LabelFile(path.name, _tiers([(line, row) for line, row, _ in named], spans, heading, path), media)


def _is_quoted(text: str) -> bool:
    """ELAN writes an annotation's quotation marks as they are, in cells that are not quoted."""
    return not re.search(r'^[^\t\n"]+\t[^\n]*\t"[^\t\n"]*"[^\t\r\n"]', text, re.MULTILINE)


def _is_bare_row(cells: list[str]) -> bool:
    return len(cells) in (2, 3) and all(is_time(cell.strip()) for cell in cells[:2])


def _columns(header: list[str]) -> dict[str, int]:
    """Of several times, a timecode is the last choice."""
    headings = sorted(enumerate(map(plain, header)), key=lambda each: each[1].endswith(tuple(TIMECODES)))
    found = {name: [place for place, heading in headings if form.fullmatch(heading)] for name, form in COLUMNS.items()}
    return {name: places[0] for name, places in found.items() if places}


def _of_video(rows: list[tuple[int, Cells, list[str]]], video: str, path: Path) -> list[tuple[int, Cells, list[str]]]:
    """A table may cover many videos."""
    names = {row.get("file", "").strip() for _, row, _ in rows} - {""}
    if len(names) <= 1:
        return rows
    ours = [name for name in names if PureWindowsPath(unguarded(name)).stem.casefold() == Path(video).stem.casefold()]
    if len(ours) != 1:
        raise SigncamError(f"{path.name} covers several videos, and not exactly one is called {video}.")
    return [each for each in rows if each[1]["file"].strip() == ours[0]]


def _times(
    rows: list[tuple[int, Cells]],
    header: list[str],
    columns: dict[str, int],
    path: Path,
    duration: float | None,
    fps: float | None,
) -> list[Interval]:
    cells = [row[edge].strip() for _, row in rows for edge in ("start", "end") if _verdict_of(row) is not None]
    readers, units = [], []
    for edge in ("start", "end"):
        heading = COLUMNS[edge].fullmatch(plain(header[columns[edge]]))
        assert heading
        units.append(heading["code"] or heading.lastgroup or "")
        try:
            readers.append(time_reader(units[-1], cells, fps))
        except SigncamError as error:
            raise SigncamError(f"{path.name} cannot be read: {error}.") from None
    spans = []
    for line, row in rows:
        with on_line(path, line):
            skipped = _verdict_of(row) is None
            spans.append(
                Interval(0, 0) if skipped else checked(readers[0](row["start"].strip()), readers[1](row["end"].strip()))
            )
    last = max((span.end for span in spans), default=0)
    if duration and not units[1] and all(map(str.isdigit, cells)) and last > duration + 1:
        raise SigncamError(
            f"{path.name} runs to {last:.0f} in a video of {duration:.0f} s; "
            "name the unit in its headings, as start_ms and end_ms, or start_s and end_s."
        )
    return spans


def _verdict_of(row: Cells) -> Status | None:
    """None for a row that says it is to be left out."""
    return (
        VERDICTS.get(plain(row.get("label", "")), "confirmed")
        if row.get("label") != row.get("tier", "\0")
        else "confirmed"
    )


def _tiers(rows: list[tuple[int, Cells]], spans: list[Interval], heading: str, path: Path) -> list[FileTier]:
    labels = {plain(row.get("label", "")) for _, row in rows}
    if (
        rows
        and not rows[0][1].keys() & {"text", "tier"}
        and FINGERSPELLING not in labels
        and not labels <= VERDICTS.keys()
    ):
        # A column called "label" that holds the words.
        rows = [(line, {"text" if name == "label" else name: cell for name, cell in row.items()}) for line, row in rows]
    tiers: dict[tuple[str, str, Meaning | None], list[Interval]] = {}
    for (line, row), span in zip(rows, spans, strict=True):
        if _verdict_of(row) is None:
            continue
        who, name = row.get("person", "").strip(), unguarded(row.get("tier", ""))
        with on_line(path, line):
            meaning = _meaning(row, name)
            span = checked(span.start, span.end, unguarded(row.get("text", "")))
        if meaning and re.fullmatch("[0-9]{1,6}", who):
            meaning, who = meaning._replace(person=int(who)), ""
        if meaning and (not name or meaning.status == "suggested"):
            name = "suggested" if meaning.status == "suggested" else FINGERSPELLING
            name += f" {meaning.tier}" * (meaning.tier != FINGERSPELLING)
        tiers.setdefault((name, who, meaning), []).append(span)
    return [
        FileTier(name or heading, spans, who, meaning, bare=not name) for (name, who, meaning), spans in tiers.items()
    ]


def _meaning(row: Cells, tier: str) -> Meaning | None:
    if "label" not in row:
        return Meaning(FINGERSPELLING, "suggested") if "confidence" in row else meaning_of(tier) if tier else None
    label = unguarded(row["label"])
    sides: dict[str, Status] = {tier: "confirmed", f"not {tier}": "rejected", f"suggested {tier}": "suggested"}
    if tier and (status := sides.get(label) or STATUSES.get(plain(label))):
        return Meaning(tier, status)
    if (status := VERDICTS.get(plain(label))) is None or label == "-1":
        raise SigncamError(f"The label {label[:40]!r} should be 'fingerspelling' or 'not fingerspelling'.")
    return Meaning(FINGERSPELLING, status)
