"""Finds the videos in folders."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath

from signcam.core.errors import SigncamError
from signcam.stream.offline.locations import below, filesystem, is_url, shown

VIDEO_SUFFIXES = ".3gp .asf .avi .dv .flv .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .mxf .ogv .ts .vob .webm .wmv"

OnProblem = Callable[[str, str], None]


def find_videos(location: str, on_problem: OnProblem) -> dict[str, PurePath]:
    """The file at a location, or the videos in and below that folder, each with its path from there.

    A folder that cannot be listed is no reason to drop the others: `on_problem` gets it, and a sentence.
    """
    try:
        inside = _remote_files(location) if is_url(location) else _local_files(Path(location), on_problem)
    except (SigncamError, OSError) as error:
        on_problem(shown(location), str(error) if isinstance(error, SigncamError) else _unlisted(location, error))
        return {}
    if inside is None:
        return {location: PurePath(PurePath(filesystem(location)[1]).name)}
    videos = [path for path in inside if _is_video(path) and not any(map(_is_hidden, path.parts))]
    if not videos:
        on_problem(shown(location), f"The folder {shown(location)} holds no videos.")
    return {below(location, path.as_posix()): path for path in videos}


def _remote_files(location: str) -> list[PurePath] | None:
    system, root = filesystem(location)
    # A web server's every address passes for a folder, so the name is asked first.
    if _is_video(PurePath(root)) or not system.isdir(root):
        return None
    return [PurePath(path).relative_to(root) for path in sorted(system.find(root))]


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


def _is_video(path: PurePath) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES.split()


def _is_hidden(name: str) -> bool:
    return name.startswith(".")
