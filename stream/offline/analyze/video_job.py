"""Brings one video's result files up to date. This is what each worker runs."""

import csv
from collections.abc import Generator, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from signcam.analysis.analyzer import Analyzer, Stage
from signcam.analysis.results import Result, to_json
from signcam.core.errors import SigncamError
from signcam.media.decoding import DamagedVideo, Frame
from signcam.segmenters.model import Model
from signcam.segmenters.values import Score, Span
from signcam.stream.offline.ahead import ahead
from signcam.stream.offline.analyze.outputs import ELAN, FRAMES, SPANS, Output, Receipt
from signcam.stream.offline.extraction import tracking_version
from signcam.stream.offline.jobs.workers import Report
from signcam.stream.offline.locations import Fingerprint, fingerprint, is_url, read_video, shown


@dataclass(frozen=True)
class Analysis:
    """How one video fared. `results` is its per-frame file, if it has one: a damaged video has that and a `problem`."""

    video: str
    results: str | None = None
    frames: int = 0
    spans: int = 0
    reused: bool = False
    problem: str | None = None


@dataclass(frozen=True)
class VideoJob:
    video: str
    output: Output
    overlap: bool

    def __str__(self) -> str:
        return shown(self.video)


def finish_video(model: Model, settings: dict[str, Any], elan: bool, job: VideoJob, report: Report) -> Analysis:
    """Make whichever of a video's files are missing or out of date."""
    if settings["signcam"] != tracking_version():
        raise SigncamError(f"The worker for {job} has signcam {tracking_version()}, not {settings['signcam']}.")
    output, earlier = job.output, job.output.receipt()
    source = fingerprint(job.video, earlier.source if earlier else None)
    reused = (
        earlier is not None
        and (earlier.source["sha256"], earlier.settings) == (source["sha256"], settings)
        and all(output.is_untouched(suffix, earlier) for suffix in (FRAMES, SPANS))
    )
    # An ELAN file may hold hours of someone's corrections, so only one that is still all signcam's is replaced.
    current = reused and earlier is not None and ELAN in earlier.files
    if elan and not current and output.exists(ELAN) and not output.is_untouched(ELAN, earlier):
        place = shown(output.location(ELAN))
        raise SigncamError(f"{place} may hold someone's work, so {job} was skipped: move it, or use another folder.")
    if earlier and reused:
        receipt = replace(earlier, video=str(job), source=source)
    else:
        receipt = _analyse(job, model, settings, source, report)
    if (not reused and output.is_untouched(ELAN, earlier)) or (elan and not output.exists(ELAN)):
        receipt = replace(receipt, files={**receipt.files, ELAN: _write_elan(job)})
    if receipt != earlier:
        output.sign(receipt)
    return Analysis(str(job), shown(output.location(FRAMES)), receipt.frames, receipt.spans, reused, receipt.damage)


def _analyse(job: VideoJob, model: Model, settings: dict[str, Any], source: Fingerprint, report: Report) -> Receipt:
    analyzer = Analyzer(model, settings["hand"], settings["head_box"] and tuple(settings["head_box"]))
    stage: Stage = ahead if job.overlap else nullcontext
    count, damage = 0, None

    def frames() -> Generator[Frame, None, None]:
        nonlocal damage
        try:
            yield from read_video(job.video, report, job.overlap)
        except DamagedVideo as error:
            damage = str(error)

    def scores(results: Iterator[Result], file: IO[bytes]) -> Iterator[Score]:
        nonlocal count
        for result in results:
            file.write(to_json(result.to_record()).encode() + b"\n")
            count += 1
            yield result.fingerspelling

    with job.output.writing(FRAMES) as file:
        with closing(frames()) as pictures, closing(analyzer.run(pictures, stage)) as results:
            list(scores(results, file))
        spans = analyzer.segmenter.take_spans()
        if source["stamp"] and fingerprint(job.video, source)["sha256"] != source["sha256"]:
            raise SigncamError(f"{job} changed while it was being read.")
        if (owner := job.output.receipt()) and owner.video != str(job) and owner.source["sha256"] != source["sha256"]:
            raise SigncamError(f"Another run took the name meant for {job}; run this one again.")
    with job.output.writing(SPANS) as file:
        rows = [f"{span.start:.3f},{span.end:.3f},{span.confidence:.3f}\n" for span in spans]
        file.write("".join(["start,end,confidence\n", *rows]).encode())
    files = {suffix: fingerprint(job.output.location(suffix)) for suffix in (FRAMES, SPANS)}
    return Receipt(str(job), source, settings, files, count, len(spans), damage)


def _write_elan(job: VideoJob) -> Fingerprint:
    """Made from the span file, so that asking for ELAN files later analyses nothing again."""
    from signcam.sessions.formats.elan import to_elan

    _, *rows = csv.reader(job.output.read(SPANS).decode().splitlines())
    location = job.output.location(ELAN)
    document = to_elan(
        str(job) if is_url(job.video) else Path(job.video),
        suggestions=[Span(float(start), float(end), float(sure)) for start, end, sure in rows],
        saved_in=None if is_url(location) else Path(location).parent,
    )
    with job.output.writing(ELAN) as file:
        file.write(document.encode())
    return fingerprint(location)
