"""Learns every labelled tier from the sessions, measures whether that helps, and adopts what does."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from signcam.core.errors import SigncamError
from signcam.core.files import read_json, write_json
from signcam.segmenters.clips import Stretch
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import personal
from signcam.segmenters.training.adaptation import adapt
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.models import Models
from signcam.sessions.session import Session
from signcam.sessions.suggestions import suggestions
from signcam.sessions.timeline import stamp_of
from signcam.stream.offline.jobs import Report, part_of
from signcam.stream.offline.retraining.comparison import Comparison, Learned, compare
from signcam.stream.offline.retraining.footage import gather

SESSIONS_READIED = 3


@dataclass(frozen=True)
class Outcome:
    """`model` has every new tier. `adopted` has only those that passed, so may be another file, or None."""

    model: Path
    adopted: Path | None
    comparisons: tuple[Comparison, ...]
    notes: tuple[str, ...] = ()

    def describe(self) -> str:
        lines = list(self.notes)
        for each in self.comparisons:
            lines += [f"{'Held out':<13}{'before':>7}{'after':>7}"] * bool(each.rows())
            lines += [*(f"{title:<13}{before:7.3f}{after:7.3f}" for title, before, after in each.rows()), each.verdict]
        anyway = f"`signcam train --use {self.model.name}`"
        if self.adopted is None:
            lines.append(f"It is not in use; {anyway} adopts it anyway.")
        elif self.adopted == self.model:
            lines.append("It is now in use; `signcam train --restore` goes back.")
        else:
            passed = ", ".join(each.tier for each in self.comparisons if each.passed)
            lines.append(f"It is now in use for {passed} alone; {anyway} adopts all of it.")
        return "\n".join([*lines, f"Saved as {self.model}"])


def retrain(models: Models, base: Path | None = None, report: Report = lambda _: None, force: bool = False) -> Outcome:
    """Adapt `base`, or the shipped model, to all the labels. A tier that tests worse, or cannot be tested, waits."""
    start, in_use, earlier = Model.load(base).complete(), models.load(), _learned(models.path)
    footage = gather(models.store, part_of(report, 0, 0.1))
    trained: dict[str, tuple[Model, Learned]] = {}
    comparisons, faults = [], []
    for number, tier in enumerate(footage.tiers):
        step = 0.85 / len(footage.tiers)
        share = part_of(report, 0.1 + number * step, 0.1 + (number + 1) * step)
        clips = footage.labelled(tier)
        try:
            new = adapt(start, clips, personal(tier), part_of(share, 0, 0.3)).only(tier)
        except SigncamError as error:
            faults.append(error)
            continue
        trained[tier] = (
            new,
            Learned(start.digest, {clip.name: list(clip.stretches) for clip in clips if clip.stretches}),
        )
        comparisons.append(compare(tier, start, in_use, earlier.get(tier), clips, part_of(share, 0.3, 1)))
    if not trained:
        raise faults[0]

    def save(tiers: Sequence[str]) -> Path:
        """What is in use stays, on the other tiers."""
        model, path = Model.load(models.path) if models.path else Model({}), models.new_path()
        for tier in tiers:
            model |= trained[tier][0]
        write_json(path.with_suffix(".json"), {"tiers": earlier | {tier: trained[tier][1] for tier in tiers}})
        model.save(path)
        return path

    passed = [each.tier for each in comparisons if force or each.passed]
    whole = save(list(trained))
    adopted = whole if len(passed) == len(trained) else save(passed) if passed else None
    if adopted:
        models.adopt(adopted.name)
        _ready(footage.sessions, models.load())
    report(1)
    return Outcome(whole, adopted, tuple(comparisons), (*footage.notes, *map(str, faults)))


def _learned(model: Path | None) -> dict[str, Learned]:
    """By tier. Format 1 did not say which model it started from."""
    with suppress(ValueError, OSError, TypeError, KeyError):
        record = read_json(model.with_suffix(".json")) if model else {"tiers": {}}
        if "learned" in record:
            labels = {name: [Stretch(*each) for each in stretches] for name, stretches in record["learned"].items()}
            return {FINGERSPELLING: Learned("", labels)}
        return msgspec.convert(record["tiers"], dict[str, Learned])
    return {}


def _ready(sessions: list[Session], model: Model) -> None:
    """The sessions that are being worked on get their new suggestions now, so that they open at once."""
    with suppress(SigncamError, OSError):  # one may have been deleted meanwhile
        for session in sorted(sessions, key=lambda each: stamp_of(each.labels_path)[1])[-SESSIONS_READIED:]:
            suggestions(session, model)
