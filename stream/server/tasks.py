"""The work that the pages ask for, as values that a worker process can run."""

import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from signcam.core.errors import SigncamError
from signcam.sessions.formats.words import words_in
from signcam.sessions.models import Models
from signcam.sessions.session import Session
from signcam.sessions.store import SessionStore
from signcam.sessions.suggestions import Suggestions, suggestions
from signcam.sessions.understanding import Choices, Question, Reading, read_label_file, understand
from signcam.stream.offline.corpus_import import held_in, holder
from signcam.stream.offline.export.corpus import export_sessions
from signcam.stream.offline.export.files import Exporter
from signcam.stream.offline.export.spans import spans_file
from signcam.stream.offline.importing import Import, import_video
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
class Importing:
    """The `order` file goes the moment that the session is there, so that no restart imports it twice."""

    models: Models
    job: Import
    words: str
    once: bool
    order: Path

    def __str__(self) -> str:
        return str(self.job)

    def run(self, report: Report) -> Outcome:
        store = self.models.store
        if self.once and (session := holder(str(self.job.video), held_in(store))):
            note = "Left out, as a session holds it already. Outside its folder, it would be imported again."
            return {"session": session, "notes": [note], "skipped": True}
        imported = import_video(self.models, replace(self.job, words=words_in(self.words)), report)
        self.order.unlink(missing_ok=True)
        return {"session": imported.session, "notes": imported.notes}


@dataclass(frozen=True)
class Previewing:
    labels: Path
    choices: Choices
    video_name: str

    def __str__(self) -> str:
        return self.labels.name

    def run(self, report: Report) -> Outcome:
        file, question = read_label_file(self.labels, self.video_name, fps=25), None  # any rate shows the tiers
        choices = replace(self.choices, complete=False)
        try:
            understanding = understand(file, choices, self.video_name)
        except Question as doubt:
            understanding = replace(understand(file, replace(choices, force=True), self.video_name), notes=[])
            question = doubt.sentence
        spelled = sum(label.present for label in understanding.confirmed)
        return {
            "tiers": [_tier(reading) for reading in understanding.readings if reading.source.spans],
            "spelled": spelled,
            "not_spelled": len(understanding.confirmed) - spelled,
            "can_be_complete": not file.tiers or any(each.marks_spelling for each in understanding.readings),
            "question": question,
            "notes": understanding.notes,
        }


def _tier(reading: Reading) -> dict[str, Any]:
    """`status` is set where the file says what the tier is, and `participant` where it gives no person's number."""
    tier, meaning = reading.source, reading.source.meaning
    named = reading.labels and not (meaning and meaning.person)
    return {
        "name": tier.name,
        "participant": tier.participant if named else None,
        "status": meaning and meaning.status,
        "way": reading.way,
        "sentence": reading.sentence,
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
class OnSession:
    models: Models
    session: str

    def __str__(self) -> str:
        return f"Session {self.session}"


@dataclass(frozen=True)
class ExportingSpans(OnSession):
    suffix: str
    suggested: bool | None = None

    def run(self, report: Report) -> bytes:
        return spans_file(self.models.store.finished(self.session), self.models.load(), self.suffix, self.suggested)


@dataclass(frozen=True)
class Suggesting(OnSession):
    def run(self, report: Report) -> Suggestions:
        return suggestions(self.models.store.finished(self.session), self.models.load(), report)


def run(task: Any, report: Report) -> Any:
    return task.run(report)
