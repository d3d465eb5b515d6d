"""Learns from the sessions' labels, measures whether that helps, and adopts the result if it does."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import numpy as np

from signcam.analysis.codec import read_observations
from signcam.core.errors import SigncamError
from signcam.core.files import read_json, replacing, write_json
from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.metrics import Figures, assess
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import personal
from signcam.segmenters.segmenter import segment
from signcam.segmenters.training.adaptation import adapt
from signcam.sessions.folds import Fold, deal, inside, outside
from signcam.sessions.models import adopt_model, current_model, new_model_path
from signcam.sessions.session import Session
from signcam.sessions.store import SessionStore

ENOUGH_SPANS = 30  # once this many are held out, further folds add time and little certainty

Progress = Callable[[float], None]
Lessons = dict[str, Sequence[Stretch]]  # by session


@dataclass(frozen=True)
class Report:
    """`before` and `after` are on held-out labels, and None if there were too few to hold any out."""

    model: Path
    before: Figures | None
    after: Figures | None
    adopted: bool
    notes: tuple[str, ...] = ()

    @property
    def verdict(self) -> str:
        if self.before is None or self.after is None:
            return "There are too few labels to test the new model on: confirm more spans, in separate places."
        gain = round(self.after.frame_f1, 3) - round(self.before.frame_f1, 3)
        judgement = "better" if gain > 0 else "worse" if gain < 0 else "just as well"
        return f"The new model does {judgement} on held-out labels (spelled spans: {self.after.spans})."

    def rows(self) -> list[tuple[str, float, float]]:
        names = {"frame_f1": "Frame F1", "precision": "Precision", "recall": "Recall", "span_f1": "Span F1"}
        if self.before is None or self.after is None:
            return []
        return [(title, getattr(self.before, name), getattr(self.after, name)) for name, title in names.items()]

    def describe(self) -> str:
        lines = [f"{title:<10}{before:7.3f}{after:7.3f}" for title, before, after in self.rows()]
        heading = [f"{'Held out':<10}{'before':>7}{'after':>7}"] if lines else []
        advice = "It is not in use; `signcam train --force` adopts it anyway."
        if self.adopted:
            advice = "It is now in use; `signcam train --restore` goes back."
        return "\n".join([*self.notes, *heading, *lines, self.verdict, advice, f"Saved as {self.model}"])


def retrain(
    store: SessionStore, base: Path | None = None, progress: Progress = lambda done: None, force: bool = False
) -> Report:
    """Adapt `base`, or the shipped model, to all the labels. Adopted unless it tests worse or cannot be tested."""
    sessions, lessons, notes = _gather(store)
    start, clips = Model.load(base), []
    for number, session in enumerate(sessions):
        progress(0.1 * number / len(sessions))
        observations, signer = read_observations(session.results_path), session.details().signer
        clips.append(Clip.of(observations, lessons[session.id], session.id, signer))

    model = adapt(start, clips, personal("fingerspelling"), lambda done: progress(0.1 + 0.25 * done))
    before, after = _compare(start, current_model(store), clips, lambda done: progress(0.35 + 0.6 * done))
    path = new_model_path(store)
    with replacing(path) as part:
        model.save(part)
    learned = {name: [astuple(stretch) for stretch in stretches] for name, stretches in lessons.items()}
    write_json(path.with_suffix(".json"), {"learned": learned})
    for session, clip in zip(sessions, clips, strict=True):
        if session.folder.exists():  # it may have been deleted meanwhile
            _rescore(session, clip, model, path)
    adopted = force or bool(before and after and round(after.frame_f1, 3) >= round(before.frame_f1, 3))
    if adopted:
        adopt_model(store, path)
    progress(1)
    return Report(path, before, after, adopted, tuple(notes))


def _gather(store: SessionStore) -> tuple[list[Session], Lessons, list[str]]:
    sessions, notes = [], []
    lessons: Lessons = {}
    for listed in store.sessions():
        try:
            session = store.finished(listed.id)
            duration, spans = float(session.timeline().edges[-1]), session.labels().spans
        except (SigncamError, OSError) as error:
            notes.append(f"Left out: {error}")
            continue
        sessions.append(session)
        lessons[session.id] = inside([Stretch(s.start, s.end, s.spelling) for s in spans], [(0, duration)])
    kinds = {stretch.present for stretches in lessons.values() for stretch in stretches}
    if True not in kinds:
        raise SigncamError("There is nothing to learn from yet: confirm some fingerspelling in a session first.")
    if False not in kinds:
        raise SigncamError("Confirm some stretches as not fingerspelling too: unreviewed time does not count as that.")
    return sessions, lessons, notes


def _compare(
    start: Model, current: Path | None, clips: list[Clip], progress: Progress
) -> tuple[Figures, Figures] | tuple[None, None]:
    """Cross-validates the model in use against the new one."""
    lessons: Lessons = {clip.name: clip.stretches for clip in clips}
    folds, before, after = deal(lessons), Figures(), Figures()
    for number, fold in enumerate(folds):
        progress(number / len(folds))
        if after.spans < ENOUGH_SPANS and (new := _adapt_without(fold, start, clips, lessons)):
            progress((number + 0.5) / len(folds))
            held = [replace(clip, stretches=inside(clip.stretches, fold.get(clip.name, []))) for clip in clips]
            before += assess(_rival(current, fold, start, clips), held)
            after += assess(new, held)
    return (before, after) if after.true_frames else (None, None)


def _rival(current: Path | None, fold: Fold, start: Model, clips: list[Clip]) -> Model:
    """The model in use; or, as it would win unfairly on labels that it learned, that model trained without them."""
    if current is None:
        return start
    record = current.with_suffix(".json")
    learned = read_json(record)["learned"] if record.exists() else {}
    lessons: Lessons = {name: [Stretch(*stretch) for stretch in stretches] for name, stretches in learned.items()}
    if not any(inside(lessons.get(name, ()), windows) for name, windows in fold.items()):
        return Model.load(current)
    return _adapt_without(fold, start, clips, lessons) or start


def _adapt_without(fold: Fold, start: Model, clips: list[Clip], lessons: Lessons) -> Model | None:
    rest = []
    for clip in clips:
        windows = fold.get(clip.name, [])
        hidden = (Stretch(start, end, None) for start, end in windows)  # from self-training too
        rest.append(replace(clip, stretches=(*outside(lessons.get(clip.name, ()), windows), *hidden)))
    try:
        return adapt(start, rest, personal("fingerspelling"))
    except SigncamError:  # too few labels are left
        return None


def _rescore(session: Session, clip: Clip, model: Model, path: Path) -> None:
    """So that the session's suggestions come from the new model whenever it is in use."""
    timeline, scores = session.timeline(), segment(model, clip.frames)[0]
    source = np.where(timeline.offsets < 0, -1, clip.frames["time"].searchsorted(timeline.times + 1e-5) - 1)
    values = np.array([*(score.value for score in scores), np.nan], np.float32)
    spelling = np.array([*(score.label for score in scores), False])
    with replacing(session.scores_path(path)) as part:
        np.savez(part, scores=values[source], spelling=spelling[source])
