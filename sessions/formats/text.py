"""What the readers of text files share: their limit, clock times, and finding a table however it was saved."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from signcam.core.errors import SigncamError

MAX_FILE_BYTES = 200 << 20
SEPARATORS = ",;\t|"
HEADER_ROWS = 50
CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d)(?:[.,](\d{1,9}))?")

Row = tuple[int, list[str]]  # a line's number, and its cells


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise SigncamError(f"{path.name} is past the limit of {MAX_FILE_BYTES >> 20} MB for a text file.")
    return content


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise SigncamError(f"{path.name} is not UTF-8 text; save it again with the encoding UTF-8.") from None


@contextmanager
def on_line(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except SigncamError as error:
        raise SigncamError(f"Line {line} of {path.name}: {error}") from None


def clock_seconds(text: str) -> float | None:
    """The value of h:mm:ss.fff or m:ss.fff."""
    if not (clock := CLOCK.fullmatch(text)):
        return None
    hours, minutes, seconds, fraction = clock.groups("0")
    return float(f"{int(hours) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction}")


def plain(text: str) -> str:
    """Only the letters and digits, in one case: what is compared of a heading."""
    return re.sub(r"[\W_]", "", text).casefold()


def find_table(
    text: str, path: Path, is_first: Callable[[list[str]], bool], quoted: bool = True, headed: bool = True
) -> list[Row] | None:
    """The rows from the first that `is_first` knows, under the separator with which it knows one near the top.

    Empty rows and `#` comments are left out. Unless the table is `quoted`, a quotation mark is a letter like any other.
    """
    try:
        for separator in SEPARATORS:
            for place, (_, cells) in enumerate(islice(_rows(text, separator, quoted, strict=False), HEADER_ROWS)):
                if is_first(cells):
                    return list(islice(_rows(text, separator, quoted, strict=True), place, None))
                if not headed and sum(bool(cell.strip()) for cell in cells) > 1:
                    break  # these are headings, and not the ones that were looked for
    except csv.Error as error:
        raise SigncamError(f"{path.name} is not valid CSV ({error}); look for a stray quotation mark.") from None
    return None


def under_header(rows: list[Row], path: Path) -> list[Row]:
    """The rows after the first, each as wide as it. Where the header is repeated, it is left out."""
    header = list(map(plain, rows[0][1]))
    for line, cells in rows:
        if any(map(str.strip, cells[len(header) :])):
            raise SigncamError(
                f"Line {line} of {path.name} has more cells than headings; quote text that has a separator."
            )
    body = ((line, cells + [""] * (len(header) - len(cells))) for line, cells in rows[1:])
    return [(line, cells) for line, cells in body if plain(cells[0]) != header[0] or list(map(plain, cells)) != header]


def _rows(text: str, separator: str, quoted: bool, strict: bool) -> Iterator[Row]:
    file, mark = io.StringIO(text, newline=""), '"' if quoted else None
    reader = csv.reader(file, delimiter=separator, quotechar=mark, skipinitialspace=True, strict=strict)
    for row in reader:
        if any(map(str.strip, row)) and not (row[0].lstrip('"').startswith("#") and not any(row[1:])):
            yield reader.line_num, row
