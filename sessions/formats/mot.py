"""MOTChallenge text: `frame,track,x,y,width,height,confidence,...`, with frames and pixels counted from 1."""

from collections.abc import Iterable
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.core.values import Box
from signcam.sessions.formats.box_rows import box_or_none, read_rows


def read_mot(path: Path, track: int | None = None) -> dict[int, Box]:
    """One track's boxes by 0-based frame, in 0-based pixels. A confidence of 0 marks a row to leave out."""
    rows = read_rows(path)
    if len(rows[0][1]) < 6:
        raise SigncamError(f"{path} is not a MOT file, whose rows begin frame,track,x,y,width,height.")
    for line, numbers in rows:
        if not (numbers[0] >= 1 and numbers[0].is_integer() and numbers[1].is_integer()):
            raise SigncamError(f"Line {line} of {path} must begin with a frame counted from 1 and a track number.")
    tracks = sorted({int(numbers[1]) for _, numbers in rows})
    if (track is None and len(tracks) > 1) or (track is not None and track not in tracks):
        listed = ", ".join(map(str, tracks[:20])) + (", ..." if len(tracks) > 20 else "")
        raise SigncamError(f"Choose one of the tracks of {path} with --track: {listed}.")
    boxes: dict[int, Box] = {}
    for line, numbers in rows:
        if track not in (None, numbers[1]) or numbers[6:7] == [0]:
            continue
        if box := box_or_none(numbers[2:6], line, path):
            box = box._replace(x=box.x - 1, y=box.y - 1)
            if boxes.setdefault(int(numbers[0]) - 1, box) != box:
                raise SigncamError(f"Line {line} of {path} gives frame {numbers[0]:.0f} a second box.")
    return dict(sorted(boxes.items()))


def mot_text(boxes: Iterable[tuple[int, int, Box, float]]) -> str:
    """The text for (0-based frame, person, box, confidence)."""
    return "".join(
        # Scoring tools drop rows whose confidence is 0.
        f"{frame + 1},{person},{x + 1:.2f},{y + 1:.2f},{width:.2f},{height:.2f},{max(confidence, 0.001):.3g},-1,-1,-1\n"
        for frame, person, (x, y, width, height), confidence in boxes
    )
