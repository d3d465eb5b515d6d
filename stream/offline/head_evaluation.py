"""Scores a head tracker on footage with known boxes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Box, Head
from signcam.media.decoding import VIDEO_SUFFIXES, Frame, read_frames
from signcam.sessions.formats.box_rows import read_rows
from signcam.sessions.formats.mot import read_mot
from signcam.sessions.formats.otb import read_otb
from signcam.sessions.session import Session
from signcam.trackers.scores import BoxScores, score_boxes

BOX_FILES = "groundtruth.txt", "groundtruth_rect.txt", "gt.txt", "gt/gt.txt"
PICTURE_SUFFIXES = ".jpg", ".jpeg", ".png"
PICTURES_PER_S = 30


class Tracker(Protocol):
    def start(self, image: Array, box: Box) -> None: ...

    def update(self, image: Array, time: float) -> Head | None: ...


@dataclass(frozen=True)
class Footage:
    """`boxes` is keyed by 0-based frame. Unless `given_start`, the tracker must find the head itself."""

    name: str
    frames: Callable[[], Iterable[Frame]]
    boxes: dict[int, Box]
    given_start: bool = True

    @property
    def scored(self) -> list[int]:
        return sorted(self.boxes)[self.given_start :]


def find_footage(path: Path, box_file: Path | None = None, track: int | None = None) -> list[Footage]:
    """A video or a folder of pictures with its box file, a sequence's folder, or a folder of such folders."""
    box_file = box_file or _box_file(path)
    if box_file:
        name = path.resolve().name if path.is_dir() else path.stem
        return [Footage(name, _frames_in(path), read_boxes(box_file, track))]
    folders = sorted(child for child in path.glob("*") if child.is_dir() and _box_file(child))
    if not folders:
        raise SigncamError(f"There is no box file for {path}; name one with --boxes, or call it {BOX_FILES[0]}.")
    return [footage for folder in folders for footage in find_footage(folder, track=track)]


def session_footage(session: Session) -> Footage:
    """The main person's corrected head keyframes. The tracker finds the head itself, as it did live."""
    times, main = session.timeline().times, session.details().person
    heads = (keyframe for keyframe in session.labels().heads if keyframe.person == main)
    boxes = {int(np.abs(times - keyframe.time).argmin()): keyframe.box for keyframe in heads}
    if not boxes:
        raise SigncamError(f"Session {session.id} has no head keyframes; draw some on its labelling page.")
    return Footage(session.id, partial(read_frames, session.video_path), boxes, given_start=False)


def read_boxes(path: Path, track: int | None = None) -> dict[int, Box]:
    """OTB or MOT, by the number of columns."""
    if len(read_rows(path)[0][1]) >= 6:
        return read_mot(path, track)
    origin = int(path.name.lower().startswith("groundtruth_rect"))  # OTB's own files count pixels from 1
    return {frame: box._replace(x=box.x - origin, y=box.y - origin) for frame, box in read_otb(path).items()}


def follow(tracker: Tracker, footage: Footage, on_frame: Callable[[], object] = lambda: None) -> dict[int, Head | None]:
    """What the tracker says in each frame, up to the last known box."""
    if not footage.scored:
        raise SigncamError(f"{footage.name} has no box to score; the first one only starts the tracker.")
    first, last = min(footage.boxes) if footage.given_start else -1, max(footage.boxes)
    heads: dict[int, Head | None] = {}
    index = -1
    for index, frame in enumerate(footage.frames()):
        if index == first:
            tracker.start(frame.image, footage.boxes[first])
        elif index > first:
            heads[index] = tracker.update(frame.image, frame.time)
        on_frame()
        if index == last:
            return heads
    raise SigncamError(f"{footage.name} has {index + 1} frames, but its boxes run to {last + 1}.")


def score(heads: dict[int, Head | None], footage: Footage) -> BoxScores:
    tracked = [head.box if (head := heads[frame]) else [np.nan] * 4 for frame in footage.scored]
    return score_boxes(np.array(tracked), np.array([footage.boxes[frame] for frame in footage.scored]))


def _box_file(path: Path) -> Path | None:
    """A video's boxes bear its name, or a usual name if it is the only video in its folder."""
    if path.is_dir():
        places = [path / name for name in BOX_FILES]
    else:
        places = [path.with_suffix(".txt"), path.with_suffix(".csv")]
        if _files(path.parent, VIDEO_SUFFIXES) == [path]:
            places += [path.parent / name for name in BOX_FILES]
    return next((place for place in places if place.is_file()), None)


def _frames_in(path: Path) -> Callable[[], Iterable[Frame]]:
    videos = _files(path, VIDEO_SUFFIXES) if path.is_dir() else [path]
    if len(videos) == 1:
        return partial(read_frames, videos[0])
    for folder in path / "img", path / "img1", path:
        if not videos and (pictures := _files(folder, PICTURE_SUFFIXES)):
            return partial(_read_pictures, pictures)
    raise SigncamError(f"{path} must hold one video, or numbered pictures.")


def _files(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """Shorter names first, so that 10.jpg follows 9.jpg."""
    files = (file for file in folder.glob("[!.]*") if file.suffix.lower() in suffixes)
    return sorted(files, key=lambda file: (len(file.stem), file.stem))


def _read_pictures(files: list[Path]) -> Iterator[Frame]:
    for index, file in enumerate(files):
        image = cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_COLOR) if file.stat().st_size else None
        if image is None:
            raise SigncamError(f"{file} is not a picture that can be read.")
        yield Frame(image, index / PICTURES_PER_S)
