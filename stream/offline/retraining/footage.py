"""The footage that the sessions have to teach, read from their stored results within a fixed budget of memory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from signcam.core.errors import SigncamError
from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.values import FINGERSPELLING, Observation
from signcam.sessions.formats.glosses import Conventions
from signcam.sessions.labels import Label, Labels
from signcam.sessions.session import Session
from signcam.sessions.store import SessionStore
from signcam.sessions.suggestions import as_labelled
from signcam.stream.offline.jobs import Report
from signcam.stream.offline.retraining.folds import Window, inside

PIECE_S = 30.0
# The most pieces to read: with a confirmed span, with only other labels, and with none. Each frame takes a kilobyte.
MOST_PIECES = 120, 40, 60


@dataclass
class Footage:
    """A clip for each person in each session, and each trainable tier's labels on them, by the clip's name."""

    clips: list[Clip] = field(default_factory=list)
    tiers: dict[str, dict[str, tuple[Stretch, ...]]] = field(default_factory=dict)
    sessions: list[Session] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def labelled(self, tier: str) -> list[Clip]:
        return [replace(clip, stretches=self.tiers[tier].get(clip.name, ())) for clip in self.clips]


@dataclass(frozen=True, eq=False)
class _Source:
    session: Session
    labels: Labels
    person: int
    duration: float
    signer: str

    @property
    def name(self) -> str:
        return self.session.id if self.person == 1 else f"{self.session.id}@{self.person}"


def gather(store: SessionStore, report: Report) -> Footage:
    """A session that cannot be read is left out, with a note."""
    footage, sources = Footage(), []
    for listed in store.sessions():
        try:
            sources += _sources(store.finished(listed.id))
        except (SigncamError, OSError) as error:
            footage.notes.append(f"Left out: {error}")
    own = {source: [span for span in source.labels.spans if span.person == source.person] for source in sources}
    tiers = _trainable([span for spans in own.values() for span in spans], footage.notes)
    own = {source: [span for span in spans if span.tier in tiers] for source, spans in own.items()}
    footage.tiers, word = {tier: {} for tier in tiers}, Conventions().word
    for number, (source, windows) in enumerate((chosen := _chosen(own)).items()):
        report(number / len(chosen))
        try:
            footage.clips.append(Clip.of(_observations(source, windows), (), source.name, source.signer))
        except (SigncamError, OSError) as error:
            footage.notes.append(f"Left out: session {source.session.id} could not be read ({error}).")
            continue
        if not (footage.clips[-1].frames["head"].any() or footage.clips[-1].frames["seen"].any()):
            footage.clips.pop()  # a participant who has not been matched with anyone in the picture
            continue
        footage.sessions += [source.session] * bool(own[source])
        for tier in tiers:
            spans = (span for span in own[source] if span.tier == tier)
            stretches = [Stretch(s.start, s.end, s.present, (word(s.text) or s.text) * s.present) for s in spans]
            footage.tiers[tier][source.name] = inside(stretches, windows)
    return footage


def _sources(session: Session) -> list[_Source]:
    details, labels, names = session.details(), session.labels(), session.names()
    people = {details.person, *(span.person for span in labels.spans)} - labels.ignored
    return [_Source(session, labels, person, details.duration, names.get(person, "")) for person in sorted(people)]


def _trainable(spans: Sequence[Label], notes: list[str]) -> list[str]:
    """The tiers that have labels of both kinds."""
    present, absent = ({span.tier for span in spans if span.present == kind} for kind in (True, False))
    advice = "Confirm some stretches as not {} too: unreviewed time does not count as that."
    if not present:
        raise SigncamError("There is nothing to learn from yet: confirm some fingerspelling in a session first.")
    if not present & absent:
        raise SigncamError(advice.format(FINGERSPELLING if FINGERSPELLING in present else min(present)))
    notes += [advice.format(FINGERSPELLING)] * (FINGERSPELLING in present - absent)
    return sorted(present & absent, key=lambda tier: (tier != FINGERSPELLING, tier))


def _chosen(own: dict[_Source, list[Label]]) -> dict[_Source, list[Window]]:
    """All the footage, or where there is too much, evenly spread pieces of it. A tier with few spans keeps them all."""
    kinds: dict[tuple[int, str], list[tuple[_Source, int]]] = defaultdict(list)
    for source, spans in own.items():
        count = int(source.duration / PIECE_S) + 1
        labelled: dict[tuple[int, str], set[int]] = defaultdict(set)
        for span in spans:
            pieces = range(int(span.start / PIECE_S), min(int(span.end / PIECE_S) + 1, count))
            labelled[0 if span.present else 1, span.tier].update(pieces)
        labelled[2, ""] = set(range(count)).difference(*labelled.values())
        for kind, numbers in labelled.items():
            kinds[kind] += ((source, piece) for piece in sorted(numbers))
    taken: dict[_Source, set[int]] = defaultdict(set)
    for (rank, _), found in kinds.items():
        most = max(MOST_PIECES[rank] // sum(other == rank for other, _ in kinds), 4)
        for place in np.linspace(0, len(found), min(most, len(found)), endpoint=False).astype(int):
            taken[found[place][0]].add(found[place][1])
    return {source: _joined(sorted(taken[source]), source.duration) for source in own if source in taken}


def _joined(pieces: list[int], duration: float) -> list[Window]:
    starts = [piece for piece in pieces if piece - 1 not in pieces]
    ends = [piece + 1 for piece in pieces if piece + 1 not in pieces]
    return [(start * PIECE_S, min(end * PIECE_S, duration)) for start, end in zip(starts, ends, strict=True)]


def _observations(source: _Source, windows: Sequence[Window]) -> Iterator[Observation]:
    timeline = source.session.timeline()
    frames = (
        frame for window in windows for frame in timeline.frames_between(*window) if timeline.shown[frame] == frame
    )
    for result in as_labelled(filter(None, source.session.results_on(timeline, frames)), source.labels):
        yield result.people.get(source.person) or Observation(result.time, None, (), None)
