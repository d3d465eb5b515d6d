"""OTB text: one `x,y,width,height` row for each frame. A row of zeros or NaN is a frame without a box."""

from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.core.values import Box
from signcam.sessions.formats.box_rows import box_or_none, read_rows


def read_otb(path: Path) -> dict[int, Box]:
    """Boxes by 0-based frame. Pixels are taken as they are written."""
    rows = read_rows(path)
    if len(rows[0][1]) != 4:
        raise SigncamError(f"{path} has {len(rows[0][1])} numbers in a row; an OTB file has 4, a MOT file 6 or more.")
    boxes = (box_or_none(numbers, line, path) for line, numbers in rows)
    return {frame: box for frame, box in enumerate(boxes) if box}
