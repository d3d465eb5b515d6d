"""Exports several sessions at once. One that cannot be exported does not stop the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.sessions.session import Session
from signcam.sessions.store import SessionStore
from signcam.stream.offline.export.files import Exporter
from signcam.stream.offline.jobs import Report, part_of


@dataclass
class Exported:
    """`failures` says why each session that was left out was, by its ID."""

    files: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)


def export_sessions(
    exporter: Exporter, store: SessionStore, ids: Sequence[str], kind: str | None, target: Path, report: Report
) -> Exported:
    """A "table" is one file. "clips", or a suffix, fills a folder. With no `kind`, `target` is one session's file."""
    done, rows, stems = Exported(), [], set[str]()
    for number, session_id in enumerate(ids):
        share = part_of(report, number / len(ids), (number + 1) / len(ids))
        try:
            session = store.finished(session_id)
            if kind == "table":
                rows.append((session_id, exporter.rows(session)))
            elif kind == "clips":
                done.files += exporter.to_clips(session, target, _stem(session, stems), share)
            else:
                file = target / f"{_stem(session, stems)}.{kind}" if kind else target
                done.notes += exporter.to_file(session, file, share)
                done.files.append(file)
        except (SigncamError, OSError) as error:
            if len(ids) == 1:
                raise
            done.failures[session_id] = str(error)
        share(1)
    if rows:
        exporter.to_table(rows, target)
        done.files.append(target)
    if not (done.files or done.failures):
        done.notes.append(f"There are no {exporter.tier} spans to make clips of.")
    return done


def _stem(session: Session, taken: set[str]) -> str:
    """The title, and the ID too if another session has that title."""
    stem = session.file_name("")
    stem = f"{stem} {session.id}" if stem.casefold() in taken else stem
    taken.add(stem.casefold())
    return stem
