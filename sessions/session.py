"""One session's folder: the clean video, each frame's results and a person's labels, all on the video's clock."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import cv2

from signcam.analysis.results import Record
from signcam.core.errors import SigncamError
from signcam.core.files import damaged, lock, make_file, read_json, replacing, write_json
from signcam.media.decoding import read_frames
from signcam.sessions.labels import NOT_TEXT, Edit, Labels, gaps
from signcam.sessions.timeline import Timeline

MAX_NAME = 200
RECORDING_SECONDS = 3  # an unfinished video that grew this recently is listed as being recorded
THUMBNAIL_WIDTH = 480


@dataclass(frozen=True)
class Details:
    """What `session.json` holds. Until a session is `complete`, it is being recorded or waits to be mended."""

    title: str
    width: int
    height: int
    signer: str = ""
    source: str = ""
    created: str = ""
    duration: float = 0.0
    frames: int = 0
    complete: bool = False


class Session:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name
        self.video_path = folder / "video.mp4"
        self.results_path = folder / "frames.jsonl"
        self.labels_path = folder / "labels.json"
        self.details_path = folder / "session.json"
        self.recording_lock_path = folder / ".recording.lock"

    def begin(self, width: int, height: int, title: str, signer: str, source: str) -> None:
        now = datetime.now().astimezone()
        title, signer = clean_name(title) or f"Recording {now:%Y-%m-%d %H:%M}", clean_name(signer)
        make_file(self.video_path)
        make_file(self.results_path)
        Labels().save(self.labels_path)
        details = Details(title, width, height, signer, source, now.isoformat(timespec="seconds"))
        write_json(self.details_path, asdict(details))

    def finish(self) -> None:
        edges = self.timeline().edges
        self._update(duration=round(float(edges[-1]), 3), frames=len(edges) - 1, complete=True)

    def details(self) -> Details:
        content = read_json(self.details_path)
        try:
            return Details(**{f.name: f.type(content[f.name]) for f in fields(Details) if f.name in content})  # type: ignore[operator]
        except (TypeError, ValueError):
            raise damaged(self.details_path) from None

    def file_name(self, suffix: str) -> str:
        """What a download is called: the title, less what a file system forbids."""
        return (re.sub(r'[\\/:*?"<>|]', "-", self.details().title).strip(". ") or self.id) + suffix

    def rename(self, title: str | None = None, signer: str | None = None) -> None:
        names = {key: clean_name(name) for key, name in (("title", title), ("signer", signer)) if name is not None}
        if names.get("title") == "":
            raise SigncamError("A session needs a title.")
        self._update(**names)

    def labels(self) -> Labels:
        return Labels.load(self.labels_path)

    def edit(self, edit: Edit) -> Labels:
        with lock(self.folder / ".editing.lock"):
            labels = self.labels().edited(edit)
            labels.save(self.labels_path)
        return labels

    def timeline(self, model: Path | None = None) -> Timeline:
        """Scored by `model` if training has run it over this session, and otherwise as recorded."""
        timeline = Timeline.of(self.video_path, self.results_path, self.folder / ".timeline.npz")
        return timeline.with_scores(self.scores_path(model)) if model else timeline

    def scores_path(self, model: Path) -> Path:
        return self.folder / f".scores-{model.stem}.npz"

    def records(self, timeline: Timeline, frames: range) -> Iterator[Record | None]:
        """The result to show on each of these frames."""
        with self.results_path.open("rb") as lines:
            for frame in frames:
                if timeline.offsets[frame] < 0:
                    yield None
                    continue
                lines.seek(timeline.offsets[frame])
                try:
                    record = json.loads(lines.readline())
                except ValueError:
                    raise damaged(self.results_path) from None
                score = {"score": round(float(timeline.scores[frame]), 3), "label": bool(timeline.spelling[frame])}
                yield {**record, "fingerspelling": score}

    def thumbnail(self) -> Path:
        path = self.folder / ".thumbnail.jpg"
        if not path.exists():
            with closing(read_frames(self.video_path)) as frames:
                for frame in frames:
                    if frame.time >= 1:  # cameras start dark
                        break
            scale = min(1, THUMBNAIL_WIDTH / max(frame.image.shape))
            small = cv2.resize(frame.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            with replacing(path) as part:
                part.write_bytes(cv2.imencode(".jpg", small)[1].tobytes())
        return path

    def summary(self) -> dict[str, Any]:
        """A row for a list. A session that cannot be read has a row too, with a `problem`."""
        row = {"id": self.id, **asdict(Details(self.id, 0, 0)), "labelled": 0.0, "spans": 0, "problem": None}
        row["recording"] = False
        try:
            details = self.details()
            row |= asdict(details)
            idle_seconds = time.time() - self.video_path.stat().st_mtime
            row["recording"] = not details.complete and idle_seconds < RECORDING_SECONDS
            spans = self.labels().spans
        except (SigncamError, OSError) as error:
            return row | {"problem": str(error)}
        labelled = details.duration - sum(end - start for start, end in gaps(spans, details.duration))
        return row | {"labelled": round(labelled, 3), "spans": sum(span.spelling for span in spans)}

    def _update(self, **changes: Any) -> None:
        with lock(self.folder / ".editing.lock"):
            details = replace(self.details(), **changes)
            write_json(self.details_path, read_json(self.details_path) | asdict(details))


def clean_name(name: str) -> str:
    """One line of plain text, fit for a terminal."""
    if len(name) > MAX_NAME:
        raise SigncamError(f"A title or a signer's name may have at most {MAX_NAME} characters.")
    return " ".join(NOT_TEXT.sub(" ", name).split())
