"""Brings one video's result files up to date. This is what each worker runs."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from signcam.core.errors import SigncamError
from signcam.sessions.formats.landmarks import LANDMARK_SUFFIXES, write_landmarks
from signcam.sessions.formats.table_writing import spans_csv
from signcam.stream.offline.analyze.frames_output import write_frames
from signcam.stream.offline.analyze.outputs import ELAN, FRAMES, SPANS
from signcam.stream.offline.analyze.plan import VideoJob, due, guard
from signcam.stream.offline.analyze.receipt import Receipt
from signcam.stream.offline.jobs import Report
from signcam.stream.offline.locations import fingerprint, local_copy, shown
from signcam.stream.offline.tracking import results_in, tracking_version


@dataclass(frozen=True)
class Analysis:
    """How one video fared. `results` is its per-frame file, if it has one: a damaged video has that and a `problem`."""

    video: str
    results: str | None = None
    frames: int = 0
    spans: int = 0
    reused: bool = False
    problem: str | None = None
    people: int = 0
    has_hands: bool = True
    notes: tuple[str, ...] = ()


def finish_video(job: VideoJob, report: Report) -> Analysis:
    """Make whichever of a video's files are missing or out of date."""
    if (wanted := job.request.settings["signcam"]) != tracking_version():
        raise SigncamError(f"The worker for {job} has signcam {tracking_version()}, not {wanted}.")
    output = job.output
    with output.working() as folder, local_copy(job.video) as video:
        earlier = output.receipt()
        if earlier and earlier.video not in (str(job), job.output.owner):
            raise SigncamError(f"Another run took the name meant for {job}; run this one again.")
        source = fingerprint(job.video, earlier.source if earlier else None, video)
        suffixes, changed = due(job, source["sha256"], earlier)
        parts = {suffix: folder / f"part{suffix}" for suffix in suffixes}
        notes = [f"{shown(output.location(suffix))} has been changed, and is left as it is." for suffix in changed]
        if earlier and FRAMES not in parts:
            receipt = replace(earlier, video=str(job), file=job.file, source=source)
        else:
            receipt = write_frames(job, video, source, earlier, parts[FRAMES], report).after(earlier)
        _write_derived(job, receipt, parts)
        problem = receipt.damage
        if ELAN in job.request.suffixes or ELAN in parts:
            receipt, problem = _with_elan(job, parts, folder, receipt, earlier, notes)
        if parts or receipt != earlier:
            guard(job, parts, earlier)  # someone may have saved a file meanwhile
            output.publish(parts, receipt, earlier, folder)
    counts = receipt.frames, receipt.spans, FRAMES not in parts, problem, receipt.people, receipt.has_hands
    return Analysis(str(job), shown(output.location(FRAMES)), *counts, tuple(notes))


def _write_derived(job: VideoJob, receipt: Receipt, parts: dict[str, Path]) -> None:
    if SPANS in parts:
        parts[SPANS].write_bytes(spans_csv(receipt.annotations).encode())
    for suffix in parts.keys() & LANDMARK_SUFFIXES:
        stored = nullcontext(parts[FRAMES]) if FRAMES in parts else local_copy(job.output.location(FRAMES))
        with stored as frames, parts[suffix].open("wb") as file:
            write_landmarks(file, suffix, partial(results_in, frames), receipt.size)


def _with_elan(
    job: VideoJob, parts: dict[str, Path], folder: Path, receipt: Receipt, earlier: Receipt | None, notes: list[str]
) -> tuple[Receipt, str | None]:
    """An ELAN file that cannot be read costs only the ELAN output. Gives the receipt, and any problem."""
    from signcam.stream.offline.analyze.elan_output import ElanOutput

    try:
        elan = ElanOutput.of(job.video, job.output)
        if ELAN in parts or elan.source_sha256 != receipt.elan_source:
            receipt, said = elan.write(parts.setdefault(ELAN, folder / f"part{ELAN}"), receipt, earlier)
            notes += said
    except SigncamError as error:
        parts.pop(ELAN, None)
        return replace(receipt, elan_source="unread"), str(error)
    return receipt, receipt.damage
