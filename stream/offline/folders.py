"""Finds the videos in folders."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path, PurePath

from signcam.core.errors import SigncamError
from signcam.core.text import folded
from signcam.media.decoding import VIDEO_SUFFIXES
from signcam.stream.offline.locations import below, explained, filesystem, is_url, name_of, shown

LANDMARKS = ".pose"

OnProblem = Callable[[str, str], None]


def find_videos(location: str, on_problem: OnProblem, landmarks: bool = False) -> dict[str, PurePath]:
    """The file at a location, or the videos in and below that folder, each with its path from there.

    With `landmarks`, a `.pose` file counts too, unless its video is beside it.
    A folder that cannot be listed is no reason to drop the others: `on_problem` gets it, and a sentence.
    """
    try:
        inside = _remote_files(location) if is_url(location) else _local_files(Path(location), on_problem)
    except (SigncamError, OSError) as error:
        on_problem(shown(location), str(error) if isinstance(error, SigncamError) else _unlisted(location, error))
        return {}
    if inside is None:
        return {location: name_of(location)}
    inside = [path for path in inside if not any(map(_is_hidden, path.parts))]
    filmed = {form for path in inside if is_video(path) for form in (path, path.with_suffix(""))}
    videos = [
        path
        for path in inside
        if is_video(path) or (landmarks and path.suffix.lower() == LANDMARKS and path.with_suffix("") not in filmed)
    ]
    if not videos:
        on_problem(shown(location), f"The folder {shown(location)} holds no videos.")
    return {below(location, path.as_posix()): path for path in videos}


def _remote_files(location: str) -> list[PurePath] | None:
    system, root = filesystem(location)
    # A web server's every address passes for a folder, so the name is asked first.
    if name_of(location).suffix.lower() in (*VIDEO_SUFFIXES, LANDMARKS) or "?" in location:
        return None
    with explained(location):
        return [PurePath(path).relative_to(root) for path in sorted(system.find(root))] if system.isdir(root) else None


def _local_files(root: Path, on_problem: OnProblem) -> list[PurePath] | None:
    def walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
        """Follows links, but not round in a circle."""
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            on_problem(str(folder), _unlisted(str(folder), error))
            return
        for path in map(Path, entries):
            if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where this says no)
                yield path
            elif not _is_hidden(path.name) and path.resolve() not in above:
                yield from walk(path, above | {path.resolve()})

    return [path.relative_to(root) for path in walk(root, frozenset([root.resolve()]))] if root.is_dir() else None


def _unlisted(location: str, error: OSError) -> str:
    return f"{shown(location)} cannot be read: {error.strerror or error}."


def is_video(path: PurePath) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def _is_hidden(name: str) -> bool:
    return name.startswith(".")


def beside(video: str, suffixes: Sequence[str]) -> str | None:
    """The file that has the video's name and the first of these suffixes, in either letter case."""
    if not is_url(video):
        path = Path(video)
        files = _files_by_name(path.parent, path.parent.stat().st_mtime_ns) if path.parent.is_dir() else {}
        return next((str(files[name]) for name in namesakes(path, suffixes) if name in files), None)
    address, chain, outer = video.partition("::")
    for suffix in suffixes if "?" not in video else ():
        system, inner = filesystem(other := address.removesuffix(name_of(video).suffix) + suffix + chain + outer)
        with explained(other):
            if system.exists(inner):
                return other
    return None


def namesakes(video: PurePath, suffixes: Sequence[str]) -> Iterator[str]:
    """The folded names that a file which goes with the video may have, best first."""
    return (folded(stem + suffix) for suffix in suffixes for stem in (video.stem, video.name))


@lru_cache(8)
def _files_by_name(folder: Path, version: int) -> dict[str, Path]:
    return {folded(path.name): path for path in sorted(folder.iterdir())}
