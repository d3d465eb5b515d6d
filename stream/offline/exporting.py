"""Writes a session out, in the format that the file's suffix names."""

from collections.abc import Callable
from pathlib import Path

from signcam.analysis.overlay import paint, shapes
from signcam.core.errors import SigncamError
from signcam.core.files import replacing
from signcam.media.decoding import Frame, read_frames
from signcam.media.writing import writing_video
from signcam.sessions.exchange import BOX_SUFFIXES, SPAN_SUFFIXES, boxes_text, spans_text
from signcam.sessions.models import current_model
from signcam.sessions.session import Session
from signcam.sessions.store import SessionStore


def export(
    store: SessionStore,
    session_id: str,
    target: Path,
    *,
    suggested: bool | None = None,
    overwrite: bool = False,
    progress: Callable[[float], None] = lambda done: None,
) -> None:
    """The file appears whole or not at all."""
    session, suffix, model = store.finished(session_id), target.suffix.lower(), current_model(store)
    if suffix not in (*SPAN_SUFFIXES, *BOX_SUFFIXES, ".mp4"):
        raise SigncamError(f"Export to a name that ends in .eaf, .vtt, .csv, .txt (MOT) or .mp4, not {target.name}.")
    if target.name == "video.mp4" and target.with_name("session.json").exists():
        raise SigncamError(f"{target} is a session's own video; export to another name.")
    _check_free(target, overwrite)
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as part:
        if suffix == ".mp4":
            _write_overlaid(session, model, part, progress)
        elif suffix in BOX_SUFFIXES:
            part.write_bytes(boxes_text(session).encode())
        else:
            part.write_bytes(spans_text(session, suffix, model, suggested, target.parent).encode())
        _check_free(target, overwrite)  # a video takes a while


def _check_free(target: Path, overwrite: bool) -> None:
    if not overwrite and (target.exists() or target.is_symlink()):
        raise SigncamError(f"{target} already exists; add --overwrite to replace it.")


def _write_overlaid(session: Session, model: Path | None, target: Path, progress: Callable[[float], None]) -> None:
    """Where a person has judged a frame or corrected a head, the picture shows that instead of the model's guess."""
    timeline, labels = session.timeline(model), session.labels()
    heads = {timeline.frame_at(head.time): head.box for head in labels.heads}
    confirmed = {
        frame: span
        for span in sorted(labels.spans, key=lambda span: span.spelling)
        for frame in timeline.frames_between(span.start, span.end)
    }
    with writing_video(target) as writer:
        for frame in read_frames(session.video_path):
            index = timeline.frame_at(frame.time)
            (record,) = session.records(timeline, range(index, index + 1))
            record = record or {"head": None, "hands": [], "fingerspelling": {"label": False}}
            if index in heads:
                record["head"] = {"yaw": 0, "pitch": 0, **(record["head"] or {}), "box": heads[index]}
            if span := confirmed.get(index):
                record["fingerspelling"]["label"] = span.spelling
            layers = shapes(record)
            for tag in layers["label"]:
                tag["text"] = (" ".join(span.text.split())[:60] or tag["text"]) if span else f"{tag['text']}?"
            writer.write(Frame(paint(frame.image, layers), frame.time))
            progress((index + 1) / len(timeline.times))
