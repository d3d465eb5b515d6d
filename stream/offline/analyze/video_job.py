"""Brings one video's result files up to date. This is what each worker runs."""

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from signcam.analysis.scorer import Scorer
from signcam.analysis.survey import Survey
from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.annotations import Annotation
from signcam.sessions.formats.landmarks import write_landmarks
from signcam.sessions.formats.table_writing import spans_csv
from signcam.stream.offline.analyze.outputs import ELAN, FRAMES, RECEIPT, SPANS, Output
from signcam.stream.offline.analyze.receipt import TRACKING, Receipt
from signcam.stream.offline.jobs import Report, part_of
from signcam.stream.offline.locations import Fingerprint, fingerprint, local_copy, shown, stamp_of
from signcam.stream.offline.tracking import Tracked, Tracking, results_in, track, tracking_version

TRACKING_SHARE = 0.93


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
    video: str
    file: str
    output: Output
    overlap: bool

    def __str__(self) -> str:
        return shown(self.video)


def finish_video(request: Request, job: VideoJob, report: Report) -> Analysis:
    """Make whichever of a video's files are missing or out of date."""
    if (wanted := request.settings["signcam"]) != tracking_version():
        raise SigncamError(f"The worker for {job} has signcam {tracking_version()}, not {wanted}.")
    output = job.output
    with ExitStack() as stack:
        folder, copy = stack.enter_context(output.working()), stack.enter_context(local_copy(job.video))
        earlier = output.receipt()
        source = fingerprint(job.video, earlier.source if earlier else None, copy)
        due, notes = _due(request, job, source, earlier)
        parts = {suffix: folder / f"part{suffix}" for suffix in due}
        if FRAMES in parts:
            tracked = _tracked(request, job, source, earlier, copy, folder, stack, report)
            receipt = _score(request, job, source, tracked, parts[FRAMES], part_of(report, TRACKING_SHARE, 1))
            if stamp_of(job.video) != source["stamp"] and fingerprint(job.video)["sha256"] != source["sha256"]:
                raise SigncamError(f"{job} changed while it was being read.")
            if earlier:
                receipt = replace(
                    receipt, files=earlier.files, elan_source=earlier.elan_source, elan_edited=earlier.elan_edited
                )
        else:
            assert earlier
            receipt = replace(earlier, video=str(job), file=job.file, source=source)
        if SPANS in parts:
            parts[SPANS].write_bytes(spans_csv(receipt.annotations).encode())
        for suffix in parts.keys() - {FRAMES, SPANS, ELAN}:
            frames = parts.get(FRAMES) or stack.enter_context(local_copy(output.location(FRAMES)))
            with parts[suffix].open("wb") as file:
                write_landmarks(file, suffix, partial(results_in, frames), receipt.size)
        problem = receipt.damage
        if ELAN in request.suffixes or ELAN in parts:
            receipt, problem = _with_elan(job, parts, folder, receipt, earlier, notes)
        if parts or receipt != earlier:
            _guard(request, job, parts.keys(), earlier)  # someone may have saved a file meanwhile
            output.publish(parts, receipt, earlier, folder)
    results = shown(output.location(FRAMES))
    return Analysis(
        str(job),
        results,
        receipt.frames,
        receipt.spans,
        FRAMES not in parts,
        problem,
        receipt.people,
        receipt.has_hands,
        tuple(notes),
    )


def _due(request: Request, job: VideoJob, source: Fingerprint, earlier: Receipt | None) -> tuple[list[str], list[str]]:
    """The files to make, and notes on those that someone has changed and that are left as they are."""
    output = job.output
    if earlier and (earlier.source["sha256"], earlier.settings) == (source["sha256"], request.settings):
        stale = [suffix for suffix in request.suffixes if not output.is_current(suffix, earlier)]
        changed = [suffix for suffix in stale if suffix in earlier.files and output.is_someones_work(suffix, earlier)]
        changed = [suffix for suffix in changed if suffix == ELAN or not request.overwrite]
        due = [suffix for suffix in stale if suffix not in changed]
        due += [FRAMES] * (FRAMES in changed and bool(set(due) - {SPANS, ELAN}))  # landmarks are made from it
    else:
        extras = [suffix for suffix in (earlier.files if earlier else ()) if output.is_current(suffix, earlier)]
        due, changed = list(dict.fromkeys([*request.suffixes, *extras])), []
        box = earlier and earlier.source["sha256"] == source["sha256"] and earlier.settings.get("head_box")
        if (
            earlier
            and earlier.source["sha256"] == source["sha256"]
            and box != request.settings["head_box"]
            and not request.overwrite
        ):
            raise SigncamError(
                f"{shown(output.location(FRAMES))} was made with another --head-box, so {job} was skipped: "
                "use another folder, or add --overwrite."
            )
    _guard(request, job, due, earlier)
    return due, [f"{shown(output.location(suffix))} has been changed, and is left as it is." for suffix in changed]


def _guard(request: Request, job: VideoJob, suffixes: Collection[str], earlier: Receipt | None) -> None:
    output = job.output
    theirs = [suffix for suffix in suffixes if output.is_someones_work(suffix, earlier)]
    theirs = [
        suffix for suffix in theirs if not (suffix == ELAN and earlier and ELAN in earlier.files)
    ]  # it is added to
    theirs += [RECEIPT] * (earlier is None and output.exists(RECEIPT))
    if any(output.location(suffix) == job.video for suffix in suffixes):
        raise SigncamError(f"The results for {job} would take its place; use another folder.")
    if theirs and not request.overwrite:
        raise SigncamError(
            f"{shown(output.location(theirs[0]))} may hold someone's work, so {job} was skipped: "
            "move it, use another folder, or add --overwrite."
        )
    if earlier and earlier.video != str(job) and output.receipt() != earlier:
        raise SigncamError(f"Another run took the name meant for {job}; run this one again.")


def _tracked(
    request: Request,
    job: VideoJob,
    source: Fingerprint,
    earlier: Receipt | None,
    copy: Path,
    folder: Path,
    stack: ExitStack,
    report: Report,
) -> Tracked:
    """A new model or word list needs no new tracking."""
    settings = request.settings
    box = settings["head_box"] and tuple(settings["head_box"])
    if earlier and earlier.saw(source["sha256"], settings) and job.output.is_current(FRAMES, earlier):
        frames = stack.enter_context(local_copy(job.output.location(FRAMES)))
        return Tracked(partial(results_in, frames), earlier.size, earlier.person if box else None, earlier.damage)
    key = repr([source["sha256"], *(settings[name] for name in TRACKING)])
    tracking = Tracking(str(job), settings["hand"], box, job.overlap)
    return track(copy, tracking, folder, part_of(report, 0, TRACKING_SHARE), key)


def _score(
    request: Request, job: VideoJob, source: Fingerprint, tracked: Tracked, part: Path, report: Report
) -> Receipt:
    survey, scorer = (
        Survey(tracked.results, request.settings["hand"], tracked.chosen),
        Scorer(request.model, request.words),
    )
    with part.open("wb") as file:
        for result in scorer.run(survey.revised()):
            file.write(result.to_line())
            report(result.frame / survey.frames)
    annotations = sorted(map(Annotation.suggested, scorer.spans), key=lambda each: each[:4])
    return Receipt(
        video=str(job),
        file=job.file,
        source=source,
        settings=request.settings,
        frames=survey.frames,
        spans=sum(each.tier == FINGERSPELLING for each in annotations),
        damage=tracked.damage,
        size=tracked.size,
        length=round(survey.length_s, 3),
        people=len(survey.census.people.keys() - {0}),
        person=survey.main or 1,
        sole_signer=tracked.chosen is not None or survey.census.has_one_signer,
        has_hands=survey.census.has_hands,
        annotations=annotations,
    )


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
