"""The work of an import from a page, as values that a worker process can run."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from signcam.sessions.formats.words import words_in
from signcam.sessions.models import Models
from signcam.sessions.understanding import Choices, Question, Reading, read_label_file, understand
from signcam.stream.offline.corpus_import import held_in, holder
from signcam.stream.offline.importing import Import, import_video
from signcam.stream.offline.jobs import Report
from signcam.stream.server.tasks import Outcome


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
