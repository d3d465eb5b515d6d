"""The work that the pages ask for, as values that a worker process can run."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from signcam.core.errors import SigncamError
from signcam.sessions.formats.words import words_in
from signcam.sessions.models import Models
from signcam.sessions.session import Session
from signcam.sessions.store import SessionStore
from signcam.sessions.suggestions import Suggestions, suggestions
from signcam.stream.offline.export.corpus import export_sessions
from signcam.stream.offline.export.files import Exporter
from signcam.stream.offline.jobs import Report

Outcome = dict[str, Any]


@dataclass(frozen=True)
class Training:
    models: Models

    def __str__(self) -> str:
        return "Training"

    def run(self, report: Report) -> Outcome:
        from signcam.stream.offline.retraining import retrain  # scikit-learn takes seconds to load

        outcome = retrain(self.models, self.models.path if self.models.override else None, report)
        tiers = [
            {"tier": each.tier, "rows": each.rows(), "new": each.is_new, "passed": each.passed, "verdict": each.verdict}
            for each in outcome.comparisons
        ]
        return {
            "model": outcome.model.name,
            "adopted": outcome.adopted == outcome.model,
            "in_use": outcome.adopted and outcome.adopted.name,
            "rows": tiers[0]["rows"],
            "tiers": tiers,
            "notes": [*(each.verdict for each in outcome.comparisons), *outcome.notes],
        }


@dataclass(frozen=True)
class Exporting:
    """Into one file. Several sessions' files are zipped, unless they make one table."""

    models: Models
    sessions: tuple[str, ...]
    kind: str
    target: Path
    suggested: bool | None
    tier: str

    def __str__(self) -> str:
        return "The export"

    def run(self, report: Report) -> Outcome:
        exporter = Exporter(self.models.load(), self.suggested, tier=self.tier, portable=True)
        is_folder = len(self.sessions) > 1 and self.kind != "table"
        kind = self.kind if is_folder or self.kind == "table" else None
        target = self.target.with_suffix("") if is_folder else self.target
        done = export_sessions(exporter, self.models.store, self.sessions, kind, target, report)
        notes = [*dict.fromkeys(done.notes), *(f"Left out {name}: {why}" for name, why in done.failures.items())]
        if not done.files:
            raise SigncamError(notes[0])
        if is_folder:
            with zipfile.ZipFile(self.target, "w") as archive:
                for file in done.files:
                    archive.write(file, file.name)
                    file.unlink()
        return {"session": self.sessions[0], "notes": notes}


@dataclass(frozen=True)
class Summarising:
    store: SessionStore
    folders: tuple[Path, ...]

    def __str__(self) -> str:
        return "The list of sessions"

    def run(self, report: Report) -> list[dict[str, Any]]:
        return [self._summary(Session(folder)) for folder in self.folders]

    def _summary(self, session: Session) -> dict[str, Any]:
        try:
            in_trash = session.folder.parent != self.store.root
            return (session if in_trash else self.store.finished(session.id)).summary() | {"recording": False}
        except (SigncamError, OSError) as error:
            return session.summary(counted=False) | {"recording": False, "problem": str(error)}


@dataclass(frozen=True)
class Changing:
    """None leaves a thing as it is."""

    store: SessionStore
    session: str
    title: str | None = None
    signer: str | None = None
    hand: str | None = None
    words: str | None = None

    def __str__(self) -> str:
        return f"Session {self.session}"

    def run(self, report: Report) -> None:
        session = self.store.finished(self.session) if self.hand else self.store.open(self.session)
        words = None if self.words is None else words_in(self.words)
        session.rename(self.title, self.signer)
        if self.hand:
            session.use_hand(self.hand)
        if words is not None:
            session.expect(words)


@dataclass(frozen=True)
class Suggesting:
    models: Models
    session: str

    def __str__(self) -> str:
        return f"Session {self.session}"

    def run(self, report: Report) -> Suggestions:
        return suggestions(self.models.store.finished(self.session), self.models.load(), report)


def run(task: Any, report: Report) -> Any:
    return task.run(report)
