"""Turns videos into observations for training and evaluation, and keeps them in a cache."""

import hashlib
import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from signcam.analysis.analyzer import Observer
from signcam.core.errors import SigncamError
from signcam.core.files import make_folder, replacing
from signcam.core.values import Box, Hand, Head
from signcam.segmenters.values import CONTOUR_POINTS, Contour, Observation
from signcam.stream.offline.ahead import ahead
from signcam.stream.offline.jobs.workers import Report, Workers, run_jobs
from signcam.stream.offline.locations import fingerprint, locate, read_video, shown

RELEASE = version("signcam")
# Raise this when a change to the trackers or the contour makes cached observations stale.
FEATURES_VERSION = 3


@dataclass(frozen=True)
class _Job:
    video: str
    hand: str
    overlap: bool

    def __str__(self) -> str:
        return shown(self.video)


def tracking_version() -> str:
    return f"{RELEASE}+{FEATURES_VERSION}"


def extract(
    videos: Sequence[str | os.PathLike[str]],
    *,
    hand: str = "auto",
    cache_dir: Path | None = None,
    workers: Workers | None = None,
    on_progress: Report | None = None,
) -> list[list[Observation]]:
    """Each video's observations, one a frame. `on_progress` gets the number of videos done, with fractions.

    A video that cannot be read raises SigncamError, once all the others are in the cache.
    """
    cache_dir = make_folder(cache_dir or user_cache_path("signcam", appauthor=False) / "features")
    workers = workers or Workers()
    overlap = workers.overlap(len(videos))
    jobs = [_Job(locate(video), hand, overlap) for video in videos]
    files = [cache_dir / _cache_name(job) for job in jobs]
    found = {file: clip for file in set(files) if (clip := _load(file))}
    missing = {file: job for file, job in zip(files, jobs, strict=True) if file not in found}
    targets, errors = list(missing), []

    def progress(share: float) -> None:
        if on_progress:
            on_progress(len(jobs) - len(missing) * (1 - share))

    progress(0)
    for outcome in run_jobs(_observe, list(missing.values()), workers, progress):
        if isinstance(outcome.value, SigncamError):
            errors.append(outcome.value)
        else:
            with replacing(targets[outcome.index]) as part:
                part.write_bytes(outcome.value)
            found[targets[outcome.index]] = unpack(outcome.value)
    if errors:
        raise errors[0]
    return [found[file] for file in files]


def pack(observations: Iterable[Observation]) -> bytes:
    """An .npz file of plain arrays. Heads, hands and contours each have a row only where they were seen."""
    times, counts, heads, hands, landmarks, contours = [], [], [], [], [], []
    for seen in observations:
        times.append(seen.time)
        counts.append((seen.head is not None, len(seen.hands), seen.contour is not None))
        if seen.head:
            heads.append((*seen.head.box, seen.head.yaw, seen.head.pitch, seen.head.confidence))
        hands += [(hand.right, hand.dominant, hand.confidence) for hand in seen.hands]
        landmarks += [hand.landmarks for hand in seen.hands]
        if seen.contour:
            contours.append(np.column_stack([seen.contour.points, seen.contour.curvature]).astype(np.float32))
    file = io.BytesIO()
    np.savez_compressed(
        file,
        times=np.array(times, np.float64),
        counts=np.array(counts, np.uint8).reshape(-1, 3),
        heads=np.array(heads, np.float64).reshape(-1, 7),
        hands=np.array(hands, np.float64).reshape(-1, 3),
        landmarks=np.array(landmarks, np.float32).reshape(-1, 21, 3),
        contours=np.array(contours, np.float32).reshape(-1, CONTOUR_POINTS, 3),
    )
    return file.getvalue()


def unpack(content: bytes) -> list[Observation]:
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        heads = iter([Head(Box(*row[:4]), *row[4:]) for row in arrays["heads"].tolist()])
        rows = zip(arrays["landmarks"], arrays["hands"].tolist(), strict=True)
        hands = iter([Hand(points, bool(right), bool(dominant), sure) for points, (right, dominant, sure) in rows])
        contours = iter([Contour(row[:, :2], row[:, 2]) for row in arrays["contours"]])
        return [
            Observation(
                time,
                next(heads) if has_head else None,
                tuple(next(hands) for _ in range(hand_count)),
                next(contours) if has_contour else None,
            )
            for time, (has_head, hand_count, has_contour) in zip(
                arrays["times"].tolist(), arrays["counts"].tolist(), strict=True
            )
        ]


def _observe(job: _Job, report: Report) -> bytes:
    observer = Observer(job.hand)
    with (
        closing(read_video(job.video, report, job.overlap)) as frames,
        closing(observer.observe_all(frames, ahead if job.overlap else nullcontext)) as observations,
    ):
        return pack(observations)


def _cache_name(job: _Job) -> str:
    key = f"{fingerprint(job.video)['sha256']} {job.hand} {tracking_version()}"
    return f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"


def _load(file: Path) -> list[Observation] | None:
    """None if the entry is missing or damaged: it is then made again."""
    try:
        return unpack(file.read_bytes())
    except (FileNotFoundError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error):
        return None
