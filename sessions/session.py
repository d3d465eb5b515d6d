"""One session's folder: the clean video, each frame's results and a user's labels, all on the video's clock."""

import dataclasses
import secrets
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import cv2
from msgspec.structs import replace

from signcam.analysis.results import Result, read_results
from signcam.core.errors import SigncamError
from signcam.core.files import lock, make_file, replacing
from signcam.core.text import clean_name, file_stem
from signcam.media.decoding import read_frames
from signcam.media.encoding import Size
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.details import Details
from signcam.sessions.edits import Edit, edited
from signcam.sessions.formats.words import read_words
from signcam.sessions.labels import HeadKeyframe, Labels, PersonEntry, gaps
from signcam.sessions.timeline import Timeline

RECORDING_SECONDS = 3  # an unfinished video that grew this recently is listed as being recorded
THUMBNAIL_WIDTH = 480

_last_labels: tuple[object, Labels] = None, Labels()


class Session:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name
        self.video_path = folder / "video.mp4"
        self.results_path = folder / "frames.jsonl"
        self.labels_path = folder / "labels.json"
        self.details_path = folder / "session.json"
        self.elan_path = folder / "imported.eaf"
        self.words_path = folder / "words.txt"
        self.recording_lock_path = folder / ".recording.lock"

    def begin(self, size: Size, title: str = "", signer: str = "", **details: Any) -> None:
        now = datetime.now().astimezone()
        title, signer = clean_name(title) or f"Recording {now:%Y-%m-%d %H:%M}", clean_name(signer)
        make_file(self.video_path)
        make_file(self.results_path)
        Labels().save(self.labels_path)
        Details(title, *size, signer, created=now.isoformat(timespec="seconds"), **details).save(self.details_path)

    def finish(self, **details: Any) -> None:
        """Where people were named while recording, the signer and the main person are made to agree."""
        details, signer = self.measured() | details, self.details().signer
        with suppress(SigncamError):  # damaged labels must not cost the video
            names = {entry.person: entry.name for entry in self.labels().people if entry.name and not entry.ignored}
            main = next((number for number, name in names.items() if name == signer), details["person"])
            details |= {"person": main, "signer": names.get(main, signer)}
        self._update(**details, complete=True)

    def measured(self) -> dict[str, Any]:
        """The details that the video and the results give."""
        timeline = self.timeline()
        duration = round(float(timeline.edges[-1]), 3)
        return {"duration": duration, "frames": len(timeline.times), "person": timeline.person}

    def details(self) -> Details:
        return Details.load(self.details_path)

    @property
    def size(self) -> Size:
        details = self.details()
        return details.width, details.height

    def file_name(self, suffix: str) -> str:
        """What a download is called."""
        return (file_stem(self.details().title) or self.id) + suffix

    def rename(self, title: str | None = None, signer: str | None = None) -> None:
        names = {key: clean_name(name) for key, name in (("title", title), ("signer", signer)) if name is not None}
        if names.get("title") == "":
            raise SigncamError("A session needs a title.")
        self._update(**names)

    def names(self) -> dict[int, str]:
        """The people who have one. The main person's is the session's signer."""
        details = self.details()
        names = {entry.person: entry.name for entry in self.labels().people} | {details.person: details.signer}
        return {number: name for number, name in names.items() if name}

    def labels(self) -> Labels:
        return _labels_at(self.labels_path)

    def named_labels(self) -> Labels:
        """With an entry for the main person that has the signer's name, which can be changed without the labels."""
        labels, details = self.labels(), self.details()
        people = {details.person: PersonEntry(details.person)} | {entry.person: entry for entry in labels.people}
        people[details.person] = replace(people[details.person], name=clean_name(details.signer))
        return dataclasses.replace(labels, people=tuple(people.values()))

    def edit(self, edit: Edit) -> Labels:
        with lock(self.folder / ".editing.lock"):
            labels, named, details = self.labels(), self.named_labels(), self.details()
            _check_boxes(edit.add, details)
            is_named = not set(named.people).difference(labels.people).isdisjoint(edit.remove)
            labels = edited(named if is_named else labels, edit)
            labels.save(self.labels_path)
            _labels_at(self.labels_path, labels)
            before, after = (_name_in(marks, details.person) for marks in (edit.remove, edit.add))
            if before != after:
                replace(details, signer=after).save(self.details_path)
        return labels

    def use_hand(self, hand: str) -> None:
        """Say which of the main person's hands is dominant. With "auto", it is as it was tracked."""
        person = self.details().person
        known = tuple(entry for entry in self.labels().people if entry.person == person)
        if hand != (entry := known[0] if known else PersonEntry(person)).hand:
            self.edit(Edit(secrets.token_hex(8), known, (replace(entry, hand=hand),)))

    def words(self) -> Sequence[str]:
        """Those to expect."""
        return read_words(self.words_path) if self.words_path.exists() and self.words_path.stat().st_size else ()

    def expect(self, words: Iterable[str]) -> None:
        with replacing(self.words_path) as part:
            part.write_text("".join(f"{word}\n" for word in words), "utf-8")

    def timeline(self) -> Timeline:
        return Timeline.of(self.video_path, self.results_path, self.folder / ".timeline.npz")

    def results(self) -> Iterator[Result]:
        """As they were stored. Their scores are those of the model of that day."""
        with self.results_path.open("rb", buffering=1 << 20) as lines:
            yield from read_results(lines)

    def results_on(self, timeline: Timeline, frames: Iterable[int]) -> Iterator[Result | None]:
        """The result to show on each of these frames."""
        with self.results_path.open("rb") as lines:
            for frame in frames:
                lines.seek(max(offset := int(timeline.offsets[frame]), 0))
                yield next(read_results([lines.readline()]), None) if offset >= 0 else None

    def thumbnail(self) -> bytes:
        """A JPEG, which is kept where there is room."""
        if (path := self.folder / ".thumbnail.jpg").exists():
            return path.read_bytes()
        with closing(read_frames(self.video_path)) as frames:
            for frame in frames:
                if frame.time >= 1:  # cameras start dark
                    break
        scale = min(1, THUMBNAIL_WIDTH / max(frame.image.shape))
        small = cv2.resize(frame.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        picture = cv2.imencode(".jpg", small)[1].tobytes()
        with suppress(OSError), replacing(path) as part:
            part.write_bytes(picture)
        return picture

    def summary(self, counted: bool = True) -> dict[str, Any]:
        """A row for a list, whose labels may be left uncounted. One that cannot be read has a `problem`."""
        blank = Details(self.id, 0, 0)
        row = {"id": self.id, **blank.to_record(), **_tally(Labels(), blank), "recording": False, "problem": None}
        try:
            details = self.details()
            row |= details.to_record()
            idle_seconds = time.time() - self.video_path.stat().st_mtime
            row["recording"] = not details.complete and idle_seconds < RECORDING_SECONDS
            return row | _tally(Labels.load(self.labels_path), details) if counted else row
        except (SigncamError, OSError) as error:
            return row | {"problem": str(error)}

    def _update(self, **changes: Any) -> None:
        with lock(self.folder / ".editing.lock"):
            replace(self.details(), **changes).save(self.details_path)


def _labels_at(path: Path, just_saved: Labels | None = None) -> Labels:
    """The labeller asks for them at every step, so the last that were read are kept while their file is the same."""
    global _last_labels
    if not path.exists():
        return Labels()
    status = path.stat()
    stamp, last = (path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns), _last_labels
    if just_saved or last[0] != stamp:
        last = _last_labels = stamp, just_saved or Labels.load(path)
    return last[1]


def _check_boxes(marks: Iterable[object], details: Details) -> None:
    for x, y, width, height in (mark.box for mark in marks if isinstance(mark, HeadKeyframe)):
        if not (-width < x < details.width and -height < y < details.height):
            raise SigncamError("A head box cannot lie outside the picture.")


def _name_in(marks: Iterable[object], person: int) -> str:
    return next((mark.name for mark in marks if isinstance(mark, PersonEntry) and mark.person == person), "")


def _tally(labels: Labels, details: Details) -> dict[str, Any]:
    """How much of the main person's fingerspelling is labelled, their hand, and everyone's words, names and tiers."""
    spans = [span for span in labels.spans if span.tier == FINGERSPELLING]
    unreviewed = gaps((span for span in spans if span.person == details.person), details.duration)
    words = [span.text for span in spans if span.present]
    return {
        "labelled": round(details.duration - sum(end - start for start, end in unreviewed), 3),
        "spans": len(words),
        "words": sorted(set(words) - {""}),
        "hand": next((entry.hand for entry in labels.people if entry.person == details.person), "auto"),
        "others": [entry.name for entry in labels.people if entry.name and entry.person != details.person],
        "own_tiers": [entry.tier for entry in labels.tiers],
    }
