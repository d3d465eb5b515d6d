"""What is asked for one video, and which of its files that lets signcam write."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.stream.offline.analyze.outputs import ELAN, FRAMES, RECEIPT, SPANS, Output
from signcam.stream.offline.analyze.receipt import Receipt
from signcam.stream.offline.locations import shown


@dataclass(frozen=True)
class Request:
    """What is asked of every video. `suffixes` are those of the files to write."""

    model: Model
    words: tuple[str, ...]
    settings: dict[str, Any]
    suffixes: tuple[str, ...]
    overwrite: bool


@dataclass(frozen=True)
class VideoJob:
    """`file` is the video's path within its corpus."""

    request: Request
    video: str
    file: str
    output: Output
    overlap: bool

    def __str__(self) -> str:
        return shown(self.video)


def due(job: VideoJob, sha256: str, earlier: Receipt | None) -> tuple[list[str], list[str]]:
    """The suffixes of the files to make, and of those that someone has changed and that can stay as they are."""
    request, output, changed = job.request, job.output, []
    same_video = earlier is not None and earlier.source["sha256"] == sha256
    if earlier and same_video and earlier.settings == request.settings:
        stale = [suffix for suffix in request.suffixes if not output.is_current(suffix, earlier)]
        changed = [suffix for suffix in stale if suffix in earlier.files and output.is_someones_work(suffix, earlier)]
        changed = [suffix for suffix in changed if suffix == ELAN or not request.overwrite]
        wanted = [suffix for suffix in stale if suffix not in changed]
        wanted += [FRAMES] * (FRAMES in changed and bool(set(wanted) - {SPANS, ELAN}))  # landmarks are made from it
    elif (
        earlier
        and same_video
        and earlier.settings.get("head_box") != request.settings["head_box"]
        and not request.overwrite
    ):
        raise SigncamError(
            f"{shown(output.location(FRAMES))} was made with another --head-box, so {job} was skipped: "
            "use another folder, or add --overwrite."
        )
    else:
        outdated = [suffix for suffix in (earlier.files if earlier else ()) if output.is_current(suffix, earlier)]
        wanted = list(dict.fromkeys([*request.suffixes, *outdated]))
    guard(job, wanted, earlier)
    return wanted, changed


def guard(job: VideoJob, suffixes: Collection[str], earlier: Receipt | None) -> None:
    """Refuse, if writing these would lose anything."""
    output = job.output
    if any(output.location(suffix) == job.video for suffix in suffixes):
        raise SigncamError(f"The results for {job} would take its place; use another folder.")
    added_to = {ELAN} & earlier.files.keys() if earlier else set()
    theirs = [suffix for suffix in suffixes if suffix not in added_to and output.is_someones_work(suffix, earlier)]
    theirs += [RECEIPT] * (earlier is None and output.exists(RECEIPT))
    if theirs and not job.request.overwrite:
        raise SigncamError(
            f"{shown(output.location(theirs[0]))} may hold someone's work, so {job} was skipped: "
            "move it, use another folder, or add --overwrite."
        )
