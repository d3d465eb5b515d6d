"""The work that the pages ask for, as values that a worker process can run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from signcam.sessions.models import Models
from signcam.sessions.suggestions import Suggestions, suggestions
from signcam.sessions.understanding import Choices, read_label_file, understand
from signcam.stream.offline.export.files import Exporter
from signcam.stream.offline.export.spans import spans_file
from signcam.stream.offline.importing import Import, import_video, preview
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
        return {
            "model": outcome.model.name,
            "adopted": outcome.adopted == outcome.model,
            "in_use": outcome.adopted and outcome.adopted.name,
            "rows": [row for each in outcome.comparisons[:1] for row in each.rows()],
            "tiers": [{"tier": each.tier, "rows": each.rows(), "passed": each.passed} for each in outcome.comparisons],
            "notes": [*(each.verdict for each in outcome.comparisons), *outcome.notes],
        }


@dataclass(frozen=True)
class Importing:
    models: Models
    job: Import

    def __str__(self) -> str:
        return str(self.job)

    def run(self, report: Report) -> Outcome:
        understood = preview(self.job).describe() if self.job.labels else []
        imported = import_video(self.models, self.job, report)
        return {"session": imported.session, "notes": understood + imported.notes}


@dataclass(frozen=True)
class Previewing:
    labels: Path
    choices: Choices
    video_name: str

    def __str__(self) -> str:
        return self.labels.name

    def run(self, report: Report) -> Outcome:
        file = read_label_file(self.labels, self.video_name, fps=25)  # any rate shows what the tiers are
        understanding = understand(file, self.choices, self.video_name)
        tiers = {tier.name: len(tier.spans) for tier in file.tiers}
        return {"tiers": None if understanding.confirmed else tiers, "understood": understanding.describe()}


@dataclass(frozen=True)
class OnSession:
    models: Models
    session: str

    def __str__(self) -> str:
        return f"Session {self.session}"


@dataclass(frozen=True)
class Exporting(OnSession):
    target: Path

    def run(self, report: Report) -> Outcome:
        notes = Exporter(self.models.load()).to_file(self.models.store.finished(self.session), self.target, report)
        return {"session": self.session, "notes": notes}


@dataclass(frozen=True)
class ExportingSpans(OnSession):
    suffix: str

    def run(self, report: Report) -> bytes:
        return spans_file(self.models.store.finished(self.session), self.models.load(), self.suffix)


@dataclass(frozen=True)
class Suggesting(OnSession):
    def run(self, report: Report) -> Suggestions:
        return suggestions(self.models.store.finished(self.session), self.models.load(), report)


def run(task: Any, report: Report) -> Any:
    return task.run(report)
