"""Finds what there is to import among files and folders."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.sessions.store import SessionStore
from signcam.stream.offline.folders import beside, find_videos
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
    held = {row["sha256"]: row["id"] for row in store.list() if row["sha256"]}
    for location in map(locate, names):
        if is_url(location):
            fail(f"{shown(location)} is an address; import takes files, and `signcam live --record` a stream.")
        elif not Path(location).is_dir():
            yield replace(template, video=Path(location))
        else:
            for video in find_videos(location, lambda _, why: fail(why)):
                if session := _holder(video, held):
                    tell(f"{video} is session {session} already.")
                    continue
                labels = template.labels or beside(video, PAIRED)
                yield replace(template, video=Path(video), labels=Path(labels) if labels else None)


def _holder(video: str, held: dict[str, str]) -> str | None:
    with suppress(SigncamError):  # its import will say what is wrong
        return held.get(fingerprint(video)["sha256"]) if held else None
    return None
