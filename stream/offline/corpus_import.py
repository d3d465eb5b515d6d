"""Finds what there is to import among files and folders."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from signcam.core.errors import SigncamError
from signcam.core.text import folded
from signcam.sessions.store import SessionStore
from signcam.sessions.understanding import LABEL_SUFFIXES
from signcam.stream.offline.folders import beside, find_videos, is_video, namesakes
from signcam.stream.offline.importing import Import
from signcam.stream.offline.locations import fingerprint, is_url, locate, shown

PAIRED = ".eaf", ".csv", ".tsv", ".vtt", ".srt"  # a .txt beside a video is as likely notes or head boxes


def imports_in(
    names: Iterable[str],
    template: Import,
    store: SessionStore,
    tell: Callable[[str], None],
    fail: Callable[[str], None],
) -> Iterator[Import]:
    """A folder's videos each take the label file of their name. Those that a session holds already are left out."""
    held = held_in(store)
    for location in map(locate, names):
        if is_url(location):
            fail(f"{shown(location)} is an address; import takes files, and `signcam live --record` a stream.")
        elif not Path(location).is_dir():
            yield replace(template, video=Path(location))
        else:
            for video in find_videos(location, lambda _, why: fail(why)):
                if session := holder(video, held):
                    tell(f"{video} is session {session} already.")
                    continue
                labels = template.labels or beside(video, PAIRED)
                yield replace(template, video=Path(video), labels=Path(labels) if labels else None)


def pair_up(paths: Iterable[str]) -> tuple[dict[str, str | None], list[str]]:
    """The same for files that are known only by their paths: each video with its label file, and all the label files.

    A file outside any folder was picked on purpose, so it is a video unless it is labels, and a `.txt` pairs too.
    """
    files = [file for file in map(PurePosixPath, sorted(paths)) if not any(part[0] == "." for part in file.parts)]
    labels = {(file.parent, folded(file.name)): str(file) for file in files if file.suffix.lower() in LABEL_SUFFIXES}
    videos: dict[str, str | None] = {}
    for file in files:
        is_picked = len(file.parts) == 1
        if is_video(file) or (is_picked and file.suffix.lower() not in LABEL_SUFFIXES):
            keys = ((file.parent, name) for name in namesakes(file, (*PAIRED, ".txt") if is_picked else PAIRED))
            videos[str(file)] = next((labels[key] for key in keys if key in labels), None)
    if len(videos) == len(labels) == 1 and all(len(file.parts) == 1 for file in files):
        videos = dict(zip(videos, labels.values(), strict=True))
    return videos, list(labels.values())


def held_in(store: SessionStore) -> dict[str, str]:
    """The imported sessions' IDs, by the digest of their video."""
    rows = (session.summary(counted=False) for session in store.sessions())
    return {row["sha256"]: row["id"] for row in rows if row["sha256"]}


def holder(video: str, held: dict[str, str]) -> str | None:
    with suppress(SigncamError):  # its import will say what is wrong
        return held.get(fingerprint(video)["sha256"]) if held else None
    return None
