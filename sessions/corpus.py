"""A labelled corpus: a folder of videos with an `index.csv` that has one row a span."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.segmenters.clips import Stretch
from signcam.sessions.formats.text import find_table, read_text, under_header

COLUMNS = ("file", "signer", "label", "start_s", "end_s")
WORD_COLUMNS = ("file", "start_s", "end_s", "word")
# Whether each label means fingerspelling; None leaves the time out of training and scoring.
LABELS = {"fingerspelling": True, "sign": False, "rest": False, "uncertain": None}
UNLABELLED = "unlabelled"
OVERLAP_S = 0.1  # edges that were marked by eye may cross by this much


@dataclass
class Entry:
    """One video of a corpus. `name` is its path inside the corpus, and `labels` the set of those it has."""

    name: str
    video: Path
    signer: str
    stretches: list[Stretch] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    picked_by_motion: bool = False

    @property
    def labelled(self) -> bool:
        return any(stretch.present is not None for stretch in self.stretches)


def read_corpus(path: Path) -> list[Entry]:
    """The videos that an index lists, in its order. `path` is the index or its folder."""
    index = path / "index.csv" if path.is_dir() else path
    if not index.is_file():
        raise SigncamError(f"{path} has no index.csv; it needs one with the columns {', '.join(COLUMNS)}.")
    entries: dict[str, Entry] = {}
    for place, row in _rows(index, COLUMNS):
        name, signer, label = row["file"].replace("\\", "/"), row["signer"], row["label"].lower()
        if not name or not signer:
            raise SigncamError(f"{place} needs both a file and a signer.")
        if label not in LABELS and label != UNLABELLED:
            raise SigncamError(f"{place} has the label {row['label']!r}; use {', '.join(LABELS)} or {UNLABELLED}.")
        if name not in entries:
            if not (index.parent / name).is_file():
                raise SigncamError(f"{place} names {name!r}, which is not a file in {index.parent}.")
            entries[name] = Entry(name, index.parent / name, signer)
        entry = entries[name]
        if entry.signer != signer:
            raise SigncamError(f"{place} gives {name} a second signer, {signer!r}; a video has only one.")
        entry.labels.add(label)
        entry.picked_by_motion |= row.get("picked_by_motion", "").lower() in ("yes", "true", "1")
        if label in LABELS:
            start, end = _seconds(row["start_s"], place), _seconds(row["end_s"], place)
            if end <= start:
                raise SigncamError(f"{place} ends at {end} s, which is not after its start at {start} s.")
            entry.stretches.append(Stretch(start, end, LABELS[label], row.get("word", "") if LABELS[label] else ""))
    if not entries:
        raise SigncamError(f"{index} lists no videos; add a row for each labelled span.")
    for entry in entries.values():
        _check_overlaps(entry, index)
    if (words := index.with_name("words.csv")).is_file() and words != index:
        _add_words(entries, words)
    return list(entries.values())


def _check_overlaps(entry: Entry, index: Path) -> None:
    reach = {True: 0.0, False: 0.0}
    for stretch in sorted(entry.stretches, key=lambda stretch: stretch.start):
        if stretch.present is not None:
            if stretch.start < reach[not stretch.present] - OVERLAP_S:
                raise SigncamError(
                    f"{entry.name} is labelled in {index} as both fingerspelling and not at {stretch.start:g} s."
                )
            reach[stretch.present] = max(reach[stretch.present], stretch.end)


def _rows(index: Path, columns: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each filled row under the header, with its place for messages."""
    table = find_table(read_text(index), index, lambda cells: set(columns) <= set(_names(cells)))
    if table is None:
        raise SigncamError(f"{index} needs a header with the columns {', '.join(columns)}.")
    header = _names(table[0][1])
    if twice := [name for name in columns if header.count(name) > 1]:
        raise SigncamError(f"{index} has two columns named {twice[0]}; remove one.")
    for line, cells in under_header(table, index):
        yield f"Line {line} of {index}", dict(zip(header, map(str.strip, cells), strict=False))


def _add_words(entries: dict[str, Entry], path: Path) -> None:
    """Each word goes to the spelled span that its middle lies in."""
    for place, row in _rows(path, WORD_COLUMNS):
        middle = (_seconds(row["start_s"], place) + _seconds(row["end_s"], place)) / 2
        entry = entries.get(row["file"].replace("\\", "/"))
        for number, stretch in enumerate(entry.stretches if entry else ()):
            if entry and stretch.present and stretch.start <= middle < stretch.end:
                entry.stretches[number] = replace(stretch, text=row["word"])


def _names(cells: list[str]) -> list[str]:
    return ["_".join(cell.lower().replace("-", " ").split()) for cell in cells]


def _seconds(text: str, place: str) -> float:
    try:
        seconds = float(text.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise SigncamError(f"{place} has {text!r} where a number of seconds belongs.")
    return seconds
