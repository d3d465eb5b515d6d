"""What a model makes of a session's stored results. It is cached under all that it depends on, so is never stale."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np

from signcam.analysis.people import Census, Presence
from signcam.analysis.results import Result
from signcam.analysis.scorer import Scorer, with_scores
from signcam.analysis.survey import with_hands
from signcam.core.code import code_digest
from signcam.core.files import replacing
from signcam.core.values import Array
from signcam.segmenters.model import Model
from signcam.segmenters.values import Score, Span
from signcam.sessions.labels import Labels
from signcam.sessions.session import Session
from signcam.sessions.timeline import CACHE_FAULTS, Timeline, stamp_of
from signcam.trackers.hands import Settlement

CACHES_KEPT = 3
Header = tuple[tuple[str, ...], list[Span], dict[int, Presence]]


@dataclass(frozen=True, eq=False)
class Suggestions:
    """`scores` has a row for each frame that a person is in: the frame, then each tier's vote, value and label."""

    tiers: tuple[str, ...]
    spans: list[Span]
    people: dict[int, Presence]
    scores: dict[int, Array]

    def save(self, path: Path) -> None:
        header = np.frombuffer(msgspec.json.encode((self.tiers, self.spans, self.people)), np.uint8)
        with replacing(path) as part:
            np.savez(part, allow_pickle=False, header=header, **{str(n): rows for n, rows in self.scores.items()})

    def values(self, tier: str, person: int, timeline: Timeline) -> Array:
        """The smoothed score to show on each frame, or NaN."""
        values = np.full(len(timeline.times) + 1, np.nan, np.float32)
        if tier in self.tiers and person in self.scores:
            rows = self.scores[person]
            rows = rows[rows[:, 0] < len(timeline.times)]
            values[rows[:, 0].astype(int)] = rows[:, 2 + 3 * self.tiers.index(tier)]
        return values[timeline.shown]

    def applied(self, result: Result, labels: Labels) -> Result:
        """A stored result as it stands today: with these scores, and what the user has said of its people."""
        people = {}
        for number, person in with_hands(result.people, _hands(labels)).items():
            if number in self.scores and number not in labels.ignored:
                rows = self.scores[number]
                row = rows[min(int(rows[:, 0].searchsorted(result.frame)), len(rows) - 1), 1:].reshape(-1, 3).tolist()
                scores = (Score(result.time, raw, value, bool(label)) for raw, value, label in row)
                people[number] = with_scores(person, dict(zip(self.tiers, scores, strict=True)))
        return Result.of(result.frame, result.time, people, result.person)


def suggestions(session: Session, model: Model, progress: Callable[[float], None] = lambda _: None) -> Suggestions:
    """Working them out takes about a hundredth of the session's length."""
    path = cache_path(session, model)
    if found := _load(path):
        return found
    found = _derive(session, model, progress)
    with suppress(OSError):
        found.save(path)
        for old in sorted(session.folder.glob(".suggestions-*.npz"), key=lambda old: stamp_of(old)[1])[:-CACHES_KEPT]:
            old.unlink()
    return found


def cached_suggestions(session: Session, model: Model) -> Suggestions | None:
    return _load(cache_path(session, model))


def as_labelled(results: Iterable[Result], labels: Labels) -> Iterator[Result]:
    """The results, with each dominant hand that the user has set."""
    hands = _hands(labels)
    for result in results:
        yield Result.of(result.frame, result.time, with_hands(result.people, hands), result.person) if hands else result


def _hands(labels: Labels) -> dict[int, Settlement]:
    return {entry.person: Settlement(entry.hand == "right") for entry in labels.people if entry.hand != "auto"}


def cache_path(session: Session, model: Model) -> Path:
    causes = code_digest("segmenters", "analysis"), model.digest, stamp_of(session.results_path)
    key = hashlib.sha256(repr((causes, session.words(), _hands(session.labels()))).encode())
    return session.folder / f".suggestions-{key.hexdigest()[:16]}.npz"


def _load(path: Path) -> Suggestions | None:
    with suppress(*CACHE_FAULTS), path.open("rb") as file, np.load(file) as saved:
        header = msgspec.json.decode(saved["header"].tobytes(), type=Header)
        return Suggestions(*header, {int(name): saved[name] for name in saved if name != "header"})
    return None


def _derive(session: Session, model: Model, progress: Callable[[float], None]) -> Suggestions:
    scorer, census, edges = Scorer(model, session.words()), Census(), session.timeline().edges
    rows: dict[int, array[float]] = defaultdict(lambda: array("d"))
    for result in scorer.run(as_labelled(session.results(), session.labels())):
        census.add(people := result.people)
        for number, person in people.items():
            rows[number].append(result.frame)
            for score in person.tiers.values():
                rows[number].extend((score.raw, score.value, score.label))
        if not result.frame % 256:
            progress(result.frame / len(edges))
    spans = [replace(rounded(span), end=round(min(span.end, float(edges[-1])), 3)) for span in scorer.spans]
    scores = {number: np.reshape(each, (-1, 1 + 3 * len(model.tiers))) for number, each in rows.items()}
    return Suggestions(tuple(model.tiers), sorted(spans, key=lambda span: span.start), census.people, scores)


def rounded(span: Span) -> Span:
    """In whole milliseconds, which ELAN and WebVTT hold exactly."""
    return replace(span, start=round(span.start, 3), end=round(span.end, 3), confidence=round(span.confidence, 3))
