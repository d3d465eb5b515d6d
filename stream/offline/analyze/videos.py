"""Analyses video files and folders, and picks up where an earlier run stopped."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path, PurePath

from signcam.analysis.observer import HeadBox
from signcam.core.code import code_digest
from signcam.core.errors import SigncamError
from signcam.sessions.formats.landmarks import LANDMARK_SUFFIXES
from signcam.sessions.models import Models
from signcam.sessions.store import SessionStore
from signcam.stream.offline.analyze.index import remember
from signcam.stream.offline.analyze.naming import choose_outputs
from signcam.stream.offline.analyze.outputs import ELAN, FRAMES, SPANS, prepare, short_hash, tidy
from signcam.stream.offline.analyze.plan import Request, VideoJob
from signcam.stream.offline.analyze.table import TABLE, TableKept, write_table
from signcam.stream.offline.analyze.video_job import Analysis, finish_video
from signcam.stream.offline.folders import LANDMARKS, find_videos
from signcam.stream.offline.jobs import Workers, run_jobs
from signcam.stream.offline.locations import below, locate, shown, size_of
from signcam.stream.offline.tracking import tracking_settings
from signcam.trackers.model_files import fetch_models


def analyze_videos(
    videos: Iterable[str | os.PathLike[str]],
    out: str | os.PathLike[str],
    *,
    model: str | os.PathLike[str] | None = None,
    hand: str = "auto",
    head_box: HeadBox | None = None,
    words: Sequence[str] = (),
    elan: bool = False,
    landmarks: str | Iterable[str] = (),
    overwrite: bool = False,
    workers: Workers | None = None,
    on_progress: Callable[[float], None] | None = None,
    on_video: Callable[[Analysis], None] | None = None,
) -> list[Analysis]:
    """Write each video's results into the folder `out`. A bad video is reported in its Analysis, and never raised.

    Without a `model`, the one in use for your sessions serves. `landmarks` names formats: "pose" or "parquet".
    `on_progress` gets the share of the whole that is done, and `on_video` each Analysis as its video ends.
    """
    workers, folder, loaded = workers or Workers(), locate(out), Models(SessionStore(), model).load()
    formats = [f".{name}" for name in ([landmarks] if isinstance(landmarks, str) else landmarks)]
    if not set(formats) <= set(LANDMARK_SUFFIXES):
        raise SigncamError("Landmarks are written as pose or parquet.")
    scoring = {"model": loaded.digest, "words": short_hash(repr(tuple(words))), "scoring": code_digest("segmenters")}
    suffixes = FRAMES, SPANS, *formats, *[ELAN] * elan
    request = Request(loaded, tuple(words), tracking_settings(hand, head_box) | scoring, suffixes, overwrite)
    analyses: list[Analysis] = []

    def ended(analysis: Analysis) -> None:
        analyses.append(analysis)
        if on_video:
            on_video(analysis)

    given = list(map(locate, [videos] if isinstance(videos, str | os.PathLike) else videos))
    if not (found := _find(given, folder, lambda place, why: ended(Analysis(place, problem=why)))):
        return analyses
    if not workers.scheduler and any(path.suffix.lower() != LANDMARKS for path in found.values()):
        fetch_models()
    prepare(folder, {path.parent.as_posix() for path in found.values() if path.parent.parts})
    outputs, overlap = choose_outputs(found, folder), workers.overlap(len(found))
    # The longest go first, so that no worker is left alone with one at the end.
    jobs = [
        VideoJob(request, video, outputs[video].name + found[video].suffix, outputs[video], overlap)
        for video in sorted(found, key=size_of, reverse=True)
    ]
    try:
        outcomes = run_jobs(finish_video, jobs, workers, on_progress, [size_of(job.video) for job in jobs])
        with closing(outcomes):
            for job, value in outcomes:
                ended(_checked(job, value))
        write_table(folder, overwrite, least=2 if found.keys() <= set(given) else 1)
    except TableKept as error:
        ended(Analysis(shown(below(folder, TABLE)), problem=str(error)))
    finally:
        tidy(folder)
    order = {shown(video): place for place, video in enumerate(found)}
    return sorted(analyses, key=lambda analysis: order.get(analysis.video, -1))


def _find(given: list[str], out: str, on_problem: Callable[[str, str], None]) -> dict[str, PurePath]:
    """Results that lie inside a folder are not taken for more of its videos."""
    found: dict[str, PurePath] = {}
    for location in given:
        for video, path in find_videos(location, on_problem, landmarks=True).items():
            among_results = (
                path.suffix == LANDMARKS and Path(out) in Path(video).parents and Path(location) in Path(out).parents
            )
            if not among_results:
                found.setdefault(video, path)
    return found


def _checked(job: VideoJob, value: Analysis | SigncamError) -> Analysis:
    if isinstance(value, SigncamError):
        return Analysis(str(job), problem=str(value) if str(job) in str(value) else f"{job}: {value}")
    receipt = job.output.receipt()
    if receipt is None or (receipt.video, receipt.settings, receipt.frames) != (
        str(job),
        job.request.settings,
        value.frames,
    ):
        return Analysis(str(job), problem=f"A worker wrote {value.results} on a disk that this machine does not share.")
    remember(job.output, receipt)
    return value
