"""Picks the format for a label file, in and out, by its suffix."""

from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.core.values import Box
from signcam.sessions.formats.elan import read_elan, to_elan
from signcam.sessions.formats.glosses import Reading
from signcam.sessions.formats.mot import mot_text
from signcam.sessions.formats.table import read_csv, to_csv
from signcam.sessions.formats.webvtt import read_webvtt, to_webvtt
from signcam.sessions.labels import gaps
from signcam.sessions.session import Session

SPAN_SUFFIXES = (".eaf", ".vtt", ".csv")
BOX_SUFFIXES = (".txt", ".mot")


def read_labels(path: Path, tier: str | None = None, video_name: str = "", duration: float | None = None) -> Reading:
    match path.suffix.lower():
        case ".eaf":
            return read_elan(path, tier, video_name)
        case ".csv" | ".tsv" | ".txt":
            return read_csv(path, tier, video_name, duration)
        case ".vtt" | ".srt" if tier is None:
            return read_webvtt(path)
        case ".vtt" | ".srt":
            raise SigncamError(f"{path.name} has no tiers to choose from.")
    raise SigncamError(f"Labels come from an .eaf, .csv or .vtt file, not {path.name}.")


def spans_text(
    session: Session, suffix: str, model: Path | None, suggested: bool | None = None, saved_in: Path | None = None
) -> str:
    """The labels and, marked apart, the suggestions. Captions leave those out unless `suggested` asks for them."""
    labels = session.labels().spans
    suggested = suffix != ".vtt" if suggested is None else suggested
    suggestions = session.timeline(model).suggestions() if suggested else []
    if suffix == ".eaf":
        download = None if saved_in else session.file_name(".mp4")
        signer = session.details().signer
        return to_elan(
            session.video_path, labels, suggestions, saved_in=saved_in, relative_name=download, signer=signer
        )
    if suffix == ".csv":
        return to_csv(labels, suggestions)
    unreviewed = gaps(labels, session.details().duration + 1)
    ends = [end for _, end in unreviewed]
    # A caption for a suggestion that was already judged would repeat or contradict the judgement.
    pending = [s for s in suggestions if (i := bisect_left(ends, s.end)) < len(ends) and unreviewed[i][0] <= s.start]
    return to_webvtt(labels, pending)


def boxes_text(session: Session) -> str:
    """The head in each frame, in MOT form. A corrected keyframe takes the place of the tracker's box."""
    return mot_text(_boxes(session))


def _boxes(session: Session) -> Iterator[tuple[int, Box, float]]:
    timeline = session.timeline()
    corrected = {timeline.frame_at(head.time): head.box for head in session.labels().heads}
    for frame, record in enumerate(session.records(timeline, range(len(timeline.times)))):
        if frame in corrected:
            yield frame, corrected[frame], 1.0
        elif record and record["head"] and record["frame"] == frame:
            yield frame, Box(*record["head"]["box"]), record["head"]["confidence"]
