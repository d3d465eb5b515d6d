"""A session's labels and suggestions as text: ELAN, CSV or WebVTT."""

from contextlib import suppress
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.sessions.annotations import annotations
from signcam.sessions.formats.elan.document import Document
from signcam.sessions.formats.elan.links import link
from signcam.sessions.formats.elan.merging import merge
from signcam.sessions.formats.table_writing import AnnotatedVideo, session_csv
from signcam.sessions.formats.webvtt import to_webvtt
from signcam.sessions.session import Session
from signcam.sessions.suggestions import suggestions

SPAN_SUFFIXES = ".eaf", ".csv", ".vtt"


def annotated(session: Session, model: Model, suggested: bool) -> AnnotatedVideo:
    details, found = session.details(), suggestions(session, model)
    hands = {number: presence.hand for number, presence in found.people.items()}
    spans = annotations(session.labels(), found.spans if suggested else (), hands)
    file = details.source if details.sha256 else details.title
    return AnnotatedVideo(file, details.duration, spans, session.names(), details.person)


def spans_file(
    session: Session, model: Model, suffix: str, suggested: bool | None = None, target: Path | None = None
) -> bytes:
    """Captions leave suggestions out unless they are asked for. An ELAN file that is at `target` is added to."""
    video = annotated(session, model, suffix != ".vtt" if suggested is None else suggested)
    if suffix == ".eaf":
        return _elan(session, video, target)
    return (
        session_csv(video.annotations) if suffix == ".csv" else to_webvtt(video.annotations, video.names, video.main)
    ).encode()


def _elan(session: Session, video: AnnotatedVideo, target: Path | None) -> bytes:
    details = session.details()
    original = Path(details.original) if details.original and Path(details.original).is_file() else None
    name = details.source if details.sha256 else session.file_name(".mp4")
    document = Document.read(session.elan_path, name) if session.elan_path.exists() else Document()
    imported, came_from = dict(document.spans), original and original.parent
    if target and target.is_file():
        with suppress(SigncamError):  # it is no ELAN file, and the user has asked to replace it
            document, came_from = Document.read(target, name), target.parent
    link(document.root, original or session.video_path, name, target and target.parent, came_from, document.origin_ms)
    merge(document, video, imported)
    return document.to_bytes()
