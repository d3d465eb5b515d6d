"""Turns videos into their signer's observations for training and evaluation, and keeps those in a cache."""

import gzip
import hashlib
import os
import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from signcam.analysis.results import Result, read_results
from signcam.analysis.survey import Survey
from signcam.core.errors import SigncamError
from signcam.core.files import make_folder, replacing
from signcam.segmenters.values import Observation
from signcam.stream.offline.jobs import Report, Workers, run_jobs
from signcam.stream.offline.locations import fingerprint, local_copy, locate, shown
from signcam.stream.offline.tracking import Tracking, track, tracking_version


@dataclass(frozen=True)
class _Job:
    video: str
    settings: Tracking
    entry: Path

    def __str__(self) -> str:
        return self.settings.name


def extract(
    videos: Sequence[str | os.PathLike[str]],
    *,
    hand: str = "auto",
    cache_dir: Path | None = None,
    workers: Workers | None = None,
    on_progress: Report | None = None,
) -> list[list[Observation]]:
    """Each video's observations of whoever signs most, one a frame. `on_progress` gets the number of videos done.

    A video that cannot be read raises SigncamError, once all the others are in the cache.
    """
    cache_dir = make_folder(cache_dir or user_cache_path("signcam", appauthor=False) / "features")
    workers = workers or Workers()
    overlap = workers.overlap(len(videos))
    jobs = [
        _Job(video, Tracking(shown(video), hand, overlap=overlap), cache_dir / _cache_name(video, hand))
        for video in map(locate, videos)
    ]
    found = {job.entry: seen for job in jobs if (seen := _load(job.entry))}
    missing, errors = list({job.entry: job for job in jobs if job.entry not in found}.values()), []

    def progress(share: float) -> None:
        if on_progress:
            on_progress(len(jobs) - len(missing) * (1 - share))

    progress(0)
    for job, packed in run_jobs(_observe, missing, workers, progress):
        if isinstance(packed, SigncamError):
            errors.append(packed)
        else:
            with replacing(job.entry) as part:
                part.write_bytes(packed)
            found[job.entry] = _load(job.entry)
    if errors:
        raise errors[0]
    return [found[job.entry] for job in jobs]


def _observe(job: _Job, report: Report) -> bytes:
    with local_copy(job.video) as file, tempfile.TemporaryDirectory(prefix="signcam-") as folder:
        survey = Survey(track(file, job.settings, Path(folder), report).results, job.settings.hand)
        signer = {survey.main}
        lines = (
            Result.of(
                each.frame, each.time, {n: p for n, p in each.people.items() if n in signer}, survey.main
            ).to_line()
            for each in survey.revised()
        )
        return gzip.compress(b"".join(lines), 1, mtime=0)


def _cache_name(video: str, hand: str) -> str:
    key = f"{fingerprint(video)['sha256']} {hand} {tracking_version()}"
    return f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.jsonl.gz"


def _load(entry: Path) -> list[Observation]:
    """Nothing if the entry is missing or damaged: it is then made again."""
    try:
        with gzip.open(entry) as lines:
            return list(read_results(lines))
    except (FileNotFoundError, EOFError, gzip.BadGzipFile, zlib.error):
        return []
