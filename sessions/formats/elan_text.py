"""ELAN's tab-delimited export with a row for each annotation, which has no headings.

A row holds a tier, perhaps a participant, the start in each chosen format, the end and perhaps the length in the same,
the text, and perhaps the file's name and path.
"""

from pathlib import Path, PureWindowsPath

from signcam.core.errors import SigncamError
from signcam.sessions.formats.table_times import TIMECODE, is_time, time_reader
from signcam.sessions.formats.text import Row, on_line
from signcam.sessions.formats.tiers import Interval, LabelFile, checked, table_tier

MOST_FORMATS = 4


def is_elan_row(cells: list[str]) -> bool:
    times = [is_time(cell.strip()) for cell in cells]
    return len(cells) >= 3 and not times[0] and (times[1:3] == [True] * 2 or times[2:4] == [True] * 2)


def read_elan_text(rows: list[Row], path: Path, video_name: str, fps: float | None) -> LabelFile:
    width = max(len(cells) for _, cells in rows) + 1
    rows = [(line, [cell.strip() for cell in cells] + [""] * (width - len(cells))) for line, cells in rows]
    columns = list(zip(*(cells for _, cells in rows), strict=True))
    first = 1 if is_time(columns[1][0]) else 2
    for line, cells in rows:
        if not (is_time(cells[first]) and is_time(cells[first + 1])):
            raise SigncamError(f"Line {line} of {path.name} lacks a start or an end.")
    forms = [_form(column) for column in columns[first:]]
    count = next((n for n in range(1, MOST_FORMATS + 1) if forms[:n] == forms[n : 2 * n]), None)
    if count is None:
        raise SigncamError(f"{path.name} does not give each start and end in the same format.")
    best = min(range(count), key=lambda place: forms[place] == "timecode")
    starts, ends = columns[first + best], columns[first + count + best]
    seconds = time_reader("ms" if forms[best] == "ms" else "", starts + ends, fps, path)

    text = first + 2 * count
    if forms[2 * count : 3 * count] == forms[:count]:
        lengths = zip(starts, ends, columns[text + best], strict=True)
        text += count * all(
            abs(seconds(end) - seconds(start) - seconds(length)) < 0.1 for start, end, length in lengths
        )
    files = next((c for c in columns[text + 1 :] if c[0].lower().endswith(".eaf")), [""] * len(rows))
    stems = [PureWindowsPath(name).stem.casefold() for name in files]
    wanted = {Path(video_name).stem.casefold()} if len(set(stems)) > 1 else set(stems)
    if not wanted & set(stems):
        raise SigncamError(f"{path.name} covers several files, and none is named like {video_name}.")

    tiers: dict[tuple[str, str], list[Interval]] = {}
    for (line, cells), start, end, stem in zip(rows, starts, ends, stems, strict=True):
        if stem in wanted:
            with on_line(path, line):
                span = checked(seconds(start), seconds(end), cells[text])
            tiers.setdefault((cells[0], cells[1] * (first == 2)), []).append(span)
    return LabelFile(
        path.name, [table_tier(name.strip() or path.stem, spans, who) for (name, who), spans in tiers.items()]
    )


def _form(column: tuple[str, ...]) -> str | None:
    """ELAN gives seconds a decimal point, so whole numbers are milliseconds."""
    if not all(map(is_time, column)):
        return None
    if TIMECODE.fullmatch(column[0]):
        return "timecode"
    return "clock" if ":" in column[0] else "ms" if all(map(str.isdigit, column)) else "s"
