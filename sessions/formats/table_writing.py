"""Writes spans as CSV: of one session, of one analysed video, or of a whole corpus."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.annotations import Annotation

CORPUS_COLUMNS = "file", "length", "person", "signer", "tier", "start", "end", "value", "confidence", "hand", "status"


@dataclass(frozen=True)
class AnnotatedVideo:
    """`main` is the person whose tiers keep their plain names."""

    file: str
    length_s: float
    annotations: Sequence[Annotation]
    names: Mapping[int, str]
    main: int


def session_csv(annotations: Iterable[Annotation]) -> str:
    rows = ((a.start, a.end, a.kind, a.value, a.confidence, a.tier, a.person) for a in annotations)
    return _csv(("start", "end", "label", "text", "confidence", "tier", "person"), rows)


def spans_csv(annotations: Iterable[Annotation]) -> str:
    """A row for each spelled word."""
    words = (a for a in annotations if a.tier == FINGERSPELLING)
    rows = ((*(round(n or 0, 3) for n in (a.start, a.end, a.confidence)), a.person, a.hand, a.value) for a in words)
    return _csv(("start", "end", "confidence", "person", "hand", "word"), rows, "\n")


def corpus_csv(videos: Iterable[AnnotatedVideo]) -> str:
    """Rejected stretches are left out. A video without a span still has a row, so that its length counts."""
    rows: list[Sequence[object]] = []
    for video in videos:
        first, length, name = len(rows), round(video.length_s, 3), video.names.get
        for a in video.annotations:
            if a.status != "rejected":
                span = a.tier, a.start, a.end, a.value, a.confidence, a.hand, a.status
                rows.append((video.file, length, a.person, name(a.person), *span))
        if len(rows) == first:
            rows.append((video.file, length, video.main, name(video.main), *[None] * 7))
    return _csv(CORPUS_COLUMNS, rows)


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _guarded(cell[1:]) == cell else cell.strip()


def _guarded(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula, and the reader from trimming it."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "'")) or text != text.strip() else text


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]], line_end: str = "\r\n") -> str:
    out = io.StringIO()
    guarded = ([_guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(out, lineterminator=line_end).writerows([header, *guarded])
    text = out.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # without the mark, Excel misreads UTF-8
