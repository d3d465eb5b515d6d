"""A labelled corpus: a folder of videos with an `index.csv` that has one row a span."""

import csv
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.segmenters.clips import Stretch

COLUMNS = ("file", "signer", "label", "start_s", "end_s")
# Whether each label means fingerspelling; None leaves the time out of training and scoring.
LABELS = {"fingerspelling": True, "sign": False, "rest": False, "uncertain": None}
UNLABELLED = "unlabelled"
OVERLAP_S = 0.1  # edges that were marked by eye may cross by this much
MAX_BYTES = 100_000_000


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
    for place, row in _rows(index):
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
            entry.stretches.append(Stretch(start, end, LABELS[label]))
    if not entries:
        raise SigncamError(f"{index} lists no videos; add a row for each labelled span.")
    for entry in entries.values():
        _check_overlaps(entry, index)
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


def _rows(index: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Each filled row under the header, with its place for messages. The header says which separator is in use."""
    if index.stat().st_size > MAX_BYTES:
        raise SigncamError(f"{index} is larger than {MAX_BYTES // 10**6} MB; split the corpus.")
    try:
        lines = index.read_text(encoding="utf-8-sig").splitlines(keepends=True)
        top, separator, header = _header(lines, index)
        reader = csv.reader(lines[top + 1 :], delimiter=separator, skipinitialspace=True, strict=True)
        for cells in reader:
            place = f"Line {top + 1 + reader.line_num} of {index}"
            if any(cell.strip() for cell in cells[len(header) :]):
                raise SigncamError(f"{place} has more cells than the header.")
            if any(cell.strip() for cell in cells) and _names(cells) != header:
                yield place, dict.fromkeys(header, "") | dict(zip(header, map(str.strip, cells), strict=False))
    except UnicodeDecodeError:
        raise SigncamError(f"{index} is not UTF-8 text; save it as CSV UTF-8.") from None
    except csv.Error as error:
        raise SigncamError(f"{index} is not a well-formed table: {error}.") from None


def _header(lines: list[str], index: Path) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:50]):
        for separator in ",;\t|":
            names = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            if twice := [name for name in COLUMNS if names.count(name) > 1]:
                raise SigncamError(f"{index} has two columns named {twice[0]}; remove one.")
            if set(COLUMNS) <= set(names):
                return number, separator, names
    raise SigncamError(f"{index} needs a header with the columns {', '.join(COLUMNS)}.")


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
