"""What a label file means. Every tier is kept, and nothing is confirmed unless the file or the user plainly says so."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from signcam.core.errors import SigncamError
from signcam.core.text import counted, same_stem
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.edits import BUILT_IN
from signcam.sessions.formats.elan.document import Document
from signcam.sessions.formats.glosses import GLOSS_TIER, OTHER_TIER, SPELLING_TIER, Conventions, are_words
from signcam.sessions.formats.table import read_table
from signcam.sessions.formats.tiers import FileTier, Interval, LabelFile, meaning_of
from signcam.sessions.formats.webvtt import read_webvtt
from signcam.sessions.labels import Label, TierEntry

LABEL_SUFFIXES = ".eaf", ".csv", ".tsv", ".txt", ".vtt", ".srt"
CONFIDENCE = re.compile(r"[01]\.\d\d")
EXAMPLES = 3

Place = Literal["main", "left", "right"]  # whoever signs most, or is on that side of the picture
Way = Literal["own", "spelling", "glosses"]


class Question(SigncamError):
    """The labels may be for another video. The user can insist."""


@dataclass(frozen=True)
class Choices:
    """What the user says of a file. `tiers` mark fingerspelling: with `glosses`, only where a gloss is like fs-WORD.

    `spelled_as` are further such conventions. With `complete`, the rest of the video is not fingerspelling. `people`
    gives each participant a number or a place. With `force`, labels that seem to be for another video are taken.
    `read_as` decides for single tiers, and leaves the others as they would be read.
    """

    tiers: tuple[str, ...] = ()
    glosses: bool = False
    spelled_as: tuple[str, ...] = ()
    complete: bool = False
    people: Mapping[str, int | Place] = field(default_factory=dict)
    force: bool = False
    read_as: Mapping[str, Way] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """How one of the file's tiers was read. Its labels do not have their person yet."""

    source: FileTier
    sentence: str
    labels: list[Label] = field(default_factory=list)
    doubtful: list[Interval] = field(default_factory=list)
    kept: TierEntry | None = None
    way: Way = "own"

    @property
    def marks_spelling(self) -> bool:
        return self.way != "own"


@dataclass(frozen=True)
class Understanding:
    readings: list[Reading] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def confirmed(self) -> list[Label]:
        return [label for reading in self.readings for label in reading.labels if label.tier == FINGERSPELLING]

    def describe(self) -> list[str]:
        lines = [f"{each.source.name!r}: {each.sentence}." for each in self.readings if each.source.spans]
        if not self.confirmed:
            lines.append("Nothing is confirmed as fingerspelling. --tier NAME or --spelled-as PATTERN says what is.")
        return lines + self.notes


def read_label_file(
    path: Path, video_name: str = "", duration: float | None = None, fps: float | None = None
) -> LabelFile:
    match path.suffix.lower():
        case ".eaf":
            return Document.read(path, video_name).label_file()
        case ".csv" | ".tsv" | ".txt":
            return read_table(path, video_name, duration, fps)
        case ".vtt" | ".srt":
            return read_webvtt(path)
    raise SigncamError(f"Labels come from an .eaf, .csv, .txt or .vtt file, not {path.name}.")


def understand(file: LabelFile, choices: Choices, video_name: str = "", duration: float | None = None) -> Understanding:
    conventions, chosen = (
        Conventions(choices.spelled_as),
        {name for each in choices.tiers for name in _find(file, each)},
    )
    # Where signcam's own tiers say what is spelled, they have been checked against the rest already.
    settled = any(t.meaning and t.meaning[:2] == (FINGERSPELLING, "confirmed") and t.spans for t in file.tiers)
    readings = [_read(tier, choices, conventions, tier.name in chosen, bool(chosen) or settled) for tier in file.tiers]
    readings = [
        each for each in readings if not chosen or each.source.name in chosen or not _is_row_verdict(each.source)
    ]
    if choices.complete and not any(reading.marks_spelling for reading in readings) and file.tiers:
        raise SigncamError(f"No tier of {file.name} marks fingerspelling, so it is not complete.", "--tier names one.")
    understanding = Understanding(readings)
    if doubt := _doubt(file, understanding, video_name, duration):
        if (understanding.confirmed or choices.complete) and not choices.force:
            raise Question(doubt, "Add --force if they are for this one.")
        return replace(understanding, notes=[doubt])
    return understanding


def _is_row_verdict(tier: FileTier) -> bool:
    """A table's rows that are marked as fingerspelling or not, on a tier of another name."""
    return tier.meaning is not None and tier.meaning.tier == FINGERSPELLING and meaning_of(tier.name) is None


def _find(file: LabelFile, name: str) -> list[str]:
    names = list(dict.fromkeys(tier.name for tier in file.tiers))
    alike = [name] if name in names else [each for each in names if each.strip().casefold() == name.strip().casefold()]
    if len(alike) != 1:
        raise SigncamError(f"{file.name} has no tier {name!r}; it has {', '.join(map(repr, names)) or 'none'}.")
    return alike


def _read(tier: FileTier, choices: Choices, conventions: Conventions, chosen: bool, settled: bool) -> Reading:
    values, count = [span.text for span in tier.spans], counted(len(tier.spans), "span")
    glossed, way = conventions.marks_spelling(tier.name, values), choices.read_as.get(tier.name)
    by_gloss = choices.glosses or bool(glossed and GLOSS_TIER.search(tier.name) and not SPELLING_TIER.search(tier.name))
    if way:
        chosen, by_gloss, settled = way != "own", way == "glosses", True
    if tier.meaning and tier.meaning.status == "suggested":
        if not chosen:
            return Reading(tier, f"{count}, left out as suggestions")
        spans = [span._replace(text="") if CONFIDENCE.fullmatch(span.text) else span for span in tier.spans]
        return _as_meant(replace(tier, spans=spans, meaning=tier.meaning._replace(status="confirmed")))
    if tier.meaning:
        return _as_meant(tier)

    own = [Label(span.start, span.end, True, span.text, tier.name) for span in tier.spans]
    kept = Reading(tier, f"{count}, kept as your own tier", own, kept=TierEntry(tier.name, tier.locked))
    if chosen:
        spelling = _by_gloss(tier, conventions) if by_gloss else _whole(tier, conventions)
    elif settled:
        return kept
    elif SPELLING_TIER.search(tier.name) and not (tier.bare or by_gloss or OTHER_TIER.search(tier.name)):
        spelling = _whole(tier, conventions)
    elif glossed or (choices.glosses and tier.bare):
        spelling = _by_gloss(tier, conventions)
    elif tier.bare and are_words(values) and not GLOSS_TIER.search(tier.name):
        spelling = _whole(tier, conventions)
    else:
        return kept
    return spelling if tier.bare else replace(spelling, labels=own + spelling.labels, kept=kept.kept)


def _as_meant(tier: FileTier) -> Reading:
    assert tier.meaning
    name, present = tier.meaning.tier, tier.meaning.status == "confirmed"
    labels = [Label(span.start, span.end, present, span.text, name) for span in tier.spans]
    sentence = f"{counted(len(labels), 'span')} confirmed as {'' if present else 'not '}{name}"
    kept = None if name in BUILT_IN else TierEntry(name)
    return Reading(tier, sentence, labels, [], kept, "spelling" if name == FINGERSPELLING else "own")


def _whole(tier: FileTier, conventions: Conventions) -> Reading:
    labels = [Label(span.start, span.end, True, conventions.word(span.text) or span.text) for span in tier.spans]
    return Reading(
        tier, f"{counted(len(labels), 'span')} confirmed as fingerspelling{_some(labels)}", labels, way="spelling"
    )


def _by_gloss(tier: FileTier, conventions: Conventions) -> Reading:
    """An empty gloss says nothing, and nor does one in a form that is not known."""
    spelled, signs, doubtful = [], [], []
    for span in tier.spans:
        if word := conventions.word(span.text):
            spelled.append(Label(span.start, span.end, True, word))
        elif conventions.is_sign(span.text):
            signs.append(Label(span.start, span.end, False, span.text))
        elif span.text.strip():
            doubtful.append(span)
    sentence = f"read as glosses: {len(spelled):,} spelled{_some(spelled)}, {len(signs):,} not{_some(signs)}"
    sentence += f", {len(doubtful):,} left unreviewed{_some(doubtful)}" * bool(doubtful)
    return Reading(tier, sentence, spelled + signs, doubtful, way="glosses")


def _some(spans: Iterable[Label | Interval]) -> str:
    texts = list(dict.fromkeys(" ".join(span.text.split())[:24] for span in spans if span.text.strip()))
    return f" ({', '.join(texts[:EXAMPLES])}{', …' * (len(texts) > EXAMPLES)})" * bool(texts)


def _doubt(file: LabelFile, understanding: Understanding, video_name: str, duration: float | None) -> str:
    # A session's own copy of a video is always called video.mp4.
    if (
        video_name
        and file.media
        and not any(same_stem(name, ours) for name in file.media for ours in (video_name, "video"))
    ):
        return f"The labels in {file.name} are for {file.media[0]}, not {video_name}."
    labels = understanding.confirmed or [label for reading in understanding.readings for label in reading.labels]
    end_s = duration or math.inf
    late_s = sum(max(label.end - max(label.start, end_s), 0) for label in labels)
    if 2 * sum(label.start >= end_s for label in labels) > len(labels) or 2 * late_s > sum(
        each.end - each.start for each in labels
    ):
        return f"The labels in {file.name} lie mostly past the video's end at {end_s:.1f} s."
    return ""
