"""Writes sessions out. A file appears whole or not at all, and replaces another only if the user asks."""

import io
import shutil
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from signcam.core.errors import SigncamError
from signcam.core.files import replacing
from signcam.segmenters.model import Model
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.formats.landmarks import LANDMARK_SUFFIXES, write_landmarks
from signcam.sessions.formats.table_writing import AnnotatedVideo, corpus_csv
from signcam.sessions.session import Session
from signcam.sessions.suggestions import suggestions
from signcam.stream.offline.export.pictures import boxes_file, clips, write_clip, write_overlaid
from signcam.stream.offline.export.spans import SPAN_SUFFIXES, annotated, spans_file
from signcam.stream.offline.jobs import Report

BOX_SUFFIXES = ".txt", ".mot"
SUFFIXES = *SPAN_SUFFIXES, *BOX_SUFFIXES, *LANDMARK_SUFFIXES, ".mp4", ".zip"


@dataclass(frozen=True)
class Exporter:
    """With `suggested` None, suggestions go into everything but captions. Clips are of the spans on `tier`.

    A `portable` ELAN file will be moved, so it looks for its video beside itself.
    """

    model: Model
    suggested: bool | None = None
    overwrite: bool = False
    tier: str = FINGERSPELLING
    portable: bool = False

    def to_file(self, session: Session, target: Path, report: Report = lambda _: None) -> list[str]:
        """In the format that the suffix names. Gives notes for the user."""
        if target.is_dir():
            raise SigncamError(f"{target} is a folder; name a file, or add --format.")
        suffix, notes = target.suffix.lower(), []
        if suffix not in SUFFIXES:
            raise SigncamError(
                "Export to a name that ends in .eaf, .csv, .vtt, .txt (MOT), .mp4, .zip (clips), .pose or .parquet, "
                f"not {target.name}."
            )
        if target.exists() and (original := Path(session.details().original)).is_file() and original.samefile(target):
            raise SigncamError(f"{target} is the video that the session was made from; export to another name.")
        with self._writing(target) as file:
            if suffix in SPAN_SUFFIXES:
                file.write(spans_file(session, self.model, suffix, self.suggested, None if self.portable else target))
            elif suffix in BOX_SUFFIXES:
                file.write(boxes_file(session))
            elif suffix in LANDMARK_SUFFIXES:
                found, labels = suggestions(session, self.model), session.labels()
                write_landmarks(
                    file, suffix, lambda: (found.applied(each, labels) for each in session.results()), session.size
                )
            elif suffix == ".mp4":
                notes = write_overlaid(session, self.model, self.suggested is not False, file, report)
            else:
                self._zip_clips(session, file, report)
        return notes

    def to_clips(self, session: Session, folder: Path, title: str, report: Report = lambda _: None) -> list[Path]:
        spans = clips(session, self.model, self.suggested is not False, self.tier, title)
        for name in spans:
            self._check(folder / name)
        for number, (name, span) in enumerate(spans.items()):
            report(number / len(spans))
            with self._writing(folder / name) as file:
                write_clip(session, span, file)
        return [folder / name for name in spans]

    def rows(self, session: Session) -> AnnotatedVideo:
        return annotated(session, self.model, self.suggested is not False)

    def to_table(self, videos: Sequence[tuple[str, AnnotatedVideo]], target: Path) -> None:
        """Each video comes with its session's ID, which tells it from others of the same name."""
        names = Counter(video.file for _, video in videos)
        told_apart = (
            replace(video, file=f"{video.file} ({name})") if names[video.file] > 1 else video for name, video in videos
        )
        with self._writing(target) as file:
            file.write(corpus_csv(told_apart).encode())

    def _zip_clips(self, session: Session, file: IO[bytes], report: Report) -> None:
        if not (spans := clips(session, self.model, self.suggested is not False, self.tier, session.file_name(""))):
            raise SigncamError(f"The session has no {self.tier} spans to make clips of.")
        with zipfile.ZipFile(file, "w") as archive:
            for number, (name, span) in enumerate(spans.items()):
                report(number / len(spans))
                write_clip(session, span, clip := io.BytesIO())
                archive.writestr(name, clip.getbuffer())

    @contextmanager
    def _writing(self, target: Path) -> Iterator[IO[bytes]]:
        """The file has no name while it is made, so that a killed export leaves nothing behind."""
        self._check(target)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            nameless = tempfile.TemporaryFile(dir=target.parent)  # noqa: SIM115
        except OSError as error:
            raise SigncamError(f"{target} cannot be written: {error.strerror}.") from None
        with nameless:
            yield nameless
            self._check(target)  # a video takes a while
            nameless.seek(0)
            with replacing(target) as part, part.open("wb") as file:
                shutil.copyfileobj(nameless, file)

    def _check(self, target: Path) -> None:
        if target.exists() and target.with_name("session.json").exists() and target.with_name("frames.jsonl").exists():
            raise SigncamError(f"{target} is part of a session; export to another name.")
        if not self.overwrite and (target.exists() or target.is_symlink()):
            raise SigncamError(
                f"{target} already exists; add --overwrite to {'add to' if target.suffix == '.eaf' else 'replace'} it."
            )
