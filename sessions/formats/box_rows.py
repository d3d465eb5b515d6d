"""Reads the rows of numbers that box files hold, however a spreadsheet or an editor saved them."""

import math
import re
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.core.values import Box
from signcam.sessions.formats.text import read_text

BOX_COLUMNS = (
    ("x", "left", "bb_left"),
    ("y", "top", "bb_top"),
    ("w", "width", "bb_width"),
    ("h", "height", "bb_height"),
)


def read_rows(path: Path) -> list[tuple[int, list[float]]]:
    """Each row's line number and numbers. Empty rows, `#` comments, and titles above the first row are passed over."""
    rows: list[tuple[int, list[float]]] = []
    for line, content in enumerate(read_text(path).splitlines(), 1):
        cells = _cells(content)
        if not cells or content.startswith("# "):
            continue
        numbers = [_number(cell) for cell in cells]
        if not rows and _is_title(cells, numbers):
            _check_header(cells, path)
        elif None in numbers:
            raise SigncamError(f"Line {line} of {path} has {cells[numbers.index(None)][:30]!r} where a number belongs.")
        elif rows and len(cells) != len(rows[0][1]):
            raise SigncamError(
                f"Line {line} of {path} has {len(cells)} numbers, but line {rows[0][0]} has {len(rows[0][1])}."
            )
        else:
            rows.append((line, [number for number in numbers if number is not None]))
    if not rows:
        raise SigncamError(f"{path} holds no boxes.")
    return rows


def box_or_none(numbers: list[float], line: int, path: Path) -> Box | None:
    """Benchmarks mark a frame that has no box with NaN, or with a size of 0 or -1."""
    box = Box(*numbers)
    if any(map(math.isnan, box)) or box[2:] in ((0, 0), (-1, -1)):
        return None
    if min(box[2:]) <= 0 or max(map(abs, box)) > 1e6:
        raise SigncamError(f"Line {line} of {path} has a box of impossible size or place.")
    return box


def _cells(line: str) -> list[str]:
    """Where semicolons, tabs or bars part the cells, a comma is a decimal mark."""
    line = line.replace('"', "").replace("−", "-").strip()
    if re.search(r"[;|]|[^,]\t", line):
        cells = re.split(r"[;|\t]", line.replace(",", "."))
    else:
        cells = line.split(",") if "," in line else line.split()
    filled = [index for index, cell in enumerate(cells) if cell.strip()]
    return [cell.strip() for cell in cells[filled[0] : filled[-1] + 1]] if filled else []


def _number(cell: str) -> float | None:
    try:
        return float(cell)
    except ValueError:
        return None


def _is_title(cells: list[str], numbers: list[float | None]) -> bool:
    """A damaged row must not pass for a title, or every later box would move up by a frame."""
    damaged = any(re.fullmatch(r"#[A-Z/0]+[!?]|#?N/?A|NULL|NONE", cell.upper()) for cell in cells)
    return None in numbers and len(numbers) - numbers.count(None) < 3 and not damaged


def _check_header(cells: list[str], path: Path) -> None:
    if {"x2", "xmax", "right"} & {cell.lower() for cell in cells}:
        raise SigncamError(f"{path} gives each box's two corners; it must give x, y, width and height.")
    order = [column for cell in cells for column, names in enumerate(BOX_COLUMNS) if cell.lower() in names]
    if len(order) == 4 and order != sorted(order):
        raise SigncamError(f"The box columns of {path} must come in the order x, y, width, height.")
