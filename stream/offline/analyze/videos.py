"""Analyses video files and folders, and picks up where an earlier run stopped."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.stream.offline.analyze.naming import choose_outputs
from signcam.stream.offline.analyze.outputs import prepare, tidy
from signcam.stream.offline.analyze.video_job import Analysis, VideoJob, finish_video
from signcam.stream.offline.extraction import tracking_version
from signcam.stream.offline.folders import find_videos
from signcam.stream.offline.jobs.workers import Workers, run_jobs
from signcam.stream.offline.locations import locate, shown
from signcam.trackers.model_files import fetch_models


def analyze_videos(
    videos: Iterable[str | os.PathLike[str]],
    out: str | os.PathLike[str],
    *,
    model: str | os.PathLike[str] | None = None,
    hand: str = "auto",
    head_box: tuple[float, float, float, float] | None = None,
    elan: bool = False,
    workers: Workers | None = None,
    on_progress: Callable[[float], None] | None = None,
    on_video: Callable[[Analysis], None] | None = None,
) -> list[Analysis]:
    """Write each video's results into the folder `out`. A bad video is reported in its Analysis, and never raised.

    `on_progress` gets the share of the whole that is done, and `on_video` each Analysis as its video ends.
    """
    workers, folder = workers or Workers(), locate(out)
    loaded = Model.load(model)
    settings = {
        "signcam": tracking_version(),
        "model": loaded.digest,
        "hand": hand,
        "head_box": None if head_box is None else list(map(float, head_box)),
    }
    work = partial(finish_video, loaded, settings, elan)
    analyses: list[Analysis] = []

    def ended(analysis: Analysis) -> None:
        analyses.append(analysis)
        if on_video:
            on_video(analysis)

    found: dict[str, PurePath] = {}
    for location in map(locate, [videos] if isinstance(videos, str | os.PathLike) else videos):
        for video, path in find_videos(location, lambda place, why: ended(Analysis(place, problem=why))).items():
            found.setdefault(video, path)
    if not found:
        return analyses
    if not workers.scheduler:
        fetch_models()
    prepare(folder, {path.parent.as_posix() for path in found.values() if path.parent.parts})
    outputs = choose_outputs(found, folder)
    overlap = workers.overlap(len(found))
    # The longest go first, so that no worker is left alone with one at the end.
    jobs = [VideoJob(video, outputs[video], overlap) for video in sorted(found, key=_size, reverse=True)]
    try:
        with closing(run_jobs(work, jobs, workers, on_progress, [_size(job.video) for job in jobs])) as outcomes:
            for outcome in outcomes:
                ended(_checked(jobs[outcome.index], outcome.value, settings))
    finally:
        tidy(folder)
    order = {shown(video): place for place, video in enumerate(found)}
    return sorted(analyses, key=lambda analysis: order.get(analysis.video, -1))


def _size(video: str) -> int:
    """Above 0, and the same for every file whose size is not at hand."""
    try:
        return Path(video).stat().st_size + 1
    except OSError:
        return 1


def _checked(job: VideoJob, value: Analysis | SigncamError, settings: dict[str, Any]) -> Analysis:
    if isinstance(value, SigncamError):
        return Analysis(str(job), problem=str(value) if str(job) in str(value) else f"{job}: {value}")
    receipt = job.output.receipt()
    if receipt is None or (receipt.video, receipt.settings, receipt.frames) != (str(job), settings, value.frames):
        return Analysis(str(job), problem=f"A worker wrote {value.results} on a disk that this machine does not share.")
    return value
