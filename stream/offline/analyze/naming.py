"""Gives each video's results a name that no other video has, in this run or in an earlier one."""

from collections import Counter
from contextlib import suppress
from pathlib import Path, PurePath, PurePosixPath

from signcam.core.errors import SigncamError
from signcam.stream.offline.analyze.outputs import RECEIPT, Output, short_hash
from signcam.stream.offline.analyze.receipt import Receipt
from signcam.stream.offline.locations import below, filesystem, fingerprint, is_url, shown


def choose_outputs(videos: dict[str, PurePath], folder: str) -> dict[str, Output]:
    """`videos` gives each location its path below `folder`. Names that differ only in letter case count as one."""
    options = {video: _names(video, path) for video, path in videos.items()}
    wanted = Counter(key for names in options.values() for key in {name.casefold() for name in names})
    signed = (name for name in _signed(folder, {path.parent for path in videos.values()}) if name.casefold() in wanted)
    owners = {name.casefold(): (name, receipt) for name in signed if (receipt := Output(folder, name).receipt())}

    def choose(video: str, names: list[str]) -> str:
        taken = [owners[name.casefold()] for name in names if name.casefold() in owners]
        for name, receipt in taken:
            if receipt.video == shown(video) and (not _query(video) or _has_content(receipt, video)):
                return name
        for name, receipt in taken:
            if wanted[name.casefold()] == 1 and _has_moved(receipt, video):
                return name
        return next(
            (name for name in names if wanted[name.casefold()] == 1 and name.casefold() not in owners), names[-1]
        )

    chosen = {video: choose(video, names) for video, names in options.items()}
    named = {name: receipt.video for name, receipt in owners.values()}
    return {video: Output(folder, name, named.get(name, "")) for video, name in chosen.items()}


def _names(video: str, path: PurePath) -> list[str]:
    """From the plainest to the surest."""
    stem = (path.parent / path.stem).as_posix()
    marks = (
        PurePath(shown(video).partition("::")[0]).parent.name,
        path.suffix[1:],
        short_hash(shown(video) + _query(video)),
    )
    return [stem, *(f"{stem}-{mark}" for mark in marks if mark)]


def _signed(folder: str, subfolders: set[PurePath]) -> list[str]:
    """The names that have a receipt."""
    names = []
    for subfolder in subfolders:
        system, path = filesystem(below(folder, subfolder.as_posix()) if subfolder.parts else folder)
        with suppress(FileNotFoundError, NotADirectoryError):
            files = [PurePosixPath(file).name for file in system.ls(path, detail=False) if file.endswith(RECEIPT)]
            names += [(subfolder / file).as_posix().removesuffix(RECEIPT) for file in files]
    return names


def _has_moved(receipt: Receipt, video: str) -> bool:
    """Whether this is the receipt's video in a new place, and not a second copy of it."""
    with suppress(OSError):
        before = Path(receipt.video)
        gone = not is_url(receipt.video) and (not before.exists() or before.samefile(video))
        return gone and _has_content(receipt, video)
    return False


def _has_content(receipt: Receipt, video: str) -> bool:
    with suppress(SigncamError):
        return fingerprint(video)["sha256"] == receipt.source["sha256"]
    return False


def _query(video: str) -> str:
    """It is never stored, but may be all that tells two addresses apart."""
    return video.partition("?")[2] if is_url(video) else ""
