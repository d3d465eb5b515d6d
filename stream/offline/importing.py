"""Makes a session from a video file: an upright H.264 copy, every frame analysed, and any labels that came with it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import av

from signcam.analysis.analyzer import Analyzer
from signcam.analysis.codec import to_line
from signcam.core.files import make_file, make_folder
from signcam.media.decoding import DamagedVideo, Frame, open_video, read_frames
from signcam.media.writing import writing_video
from signcam.sessions.exchange import read_labels
from signcam.sessions.formats.glosses import Reading, by_gloss, is_spelled
from signcam.sessions.labels import Label, Labels, gaps
from signcam.sessions.models import current_model
from signcam.sessions.session import MAX_NAME, Session, clean_name
from signcam.sessions.store import SessionStore


@dataclass(frozen=True)
class Import:
    """With `complete`, the labels mark all the fingerspelling. With `glosses`, only those like fs-WORD mark any.

    `upload_name` is set for a file sent by a page.
    """

    video: Path
    labels: Path | None = None
    tier: str | None = None
    complete: bool = False
    title: str = ""
    signer: str = ""
    hand: str = "auto"
    model: Path | None = None
    glosses: bool = False
    upload_name: str = ""

    @property
    def name(self) -> str:
        return self.upload_name or self.video.name


def import_video(
    store: SessionStore, job: Import, progress: Callable[[float], None] = lambda done: None
) -> tuple[Session, list[str]]:
    """The new session, and what to tell the user about it. It appears in the store only once it is whole."""
    title, signer = clean_name(job.title or Path(job.name).stem[:MAX_NAME]), clean_name(job.signer)
    duration, has_sound = _probe(job)
    reading = read_labels(job.labels, job.tier, job.name, duration) if job.labels else Reading([])
    if job.glosses:
        reading = Reading(by_gloss(reading.labels), "Read the glosses.")
    labels, notes = Labels.of(reading.labels), ["The session has the picture only, not the sound."] * has_sound
    analyzer = Analyzer(job.model or current_model(store), job.hand)
    with store.workspace() as workspace:
        session = Session(make_folder(workspace / "session"))
        with (
            writing_video(make_file(session.video_path)) as writer,
            make_file(session.results_path).open("wb") as results,
        ):

            def stored_frames() -> Iterator[Frame]:
                try:
                    for frame in read_frames(job.video, job.upload_name or None):
                        progress(min(frame.time / duration, 1) if duration else 0)
                        yield writer.write(frame)
                except DamagedVideo as error:
                    notes.append(f"{error} The session holds what could be read.")

            results.writelines(map(to_line, analyzer.run(stored_frames())))
        session.begin(*writer.size, title, signer, clean_name(job.name[:MAX_NAME]))
        session.finish()
        duration = session.details().duration
        if job.complete:
            labels = Labels.of([*labels.spans, *(Label(*gap, False) for gap in gaps(labels.spans, duration))])
        labels.save(session.labels_path)
        notes += _notes(reading, duration) if job.labels else []
        progress(1)
        return Session(session.folder.rename(store.new_folder())), notes


def _probe(job: Import) -> tuple[float | None, bool]:
    """The length that the file states, and whether it has sound."""
    with open_video(job.video, job.upload_name or None) as container:
        return container.duration / av.time_base if container.duration else None, bool(container.streams.audio)


def _notes(reading: Reading, duration: float) -> list[str]:
    spelled = sum(label.spelling for label in reading.labels)
    notes = [f"{reading.note} Spans: {spelled} fingerspelling, {len(reading.labels) - spelled} not.".strip()]
    glossed = sum(is_spelled(label.text) for label in reading.labels)
    if 0 < glossed < spelled / 2:
        notes.append(f"Only {glossed} are written like fs-WORD; if the others are signs, import again with --glosses.")
    if late := sum(label.start >= duration for label in reading.labels):
        notes.append(f"{late} of them start after the video's end at {duration:.1f} s: are they for another video?")
    return notes
