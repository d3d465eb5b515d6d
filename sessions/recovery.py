"""Turns what a killed recorder, a power cut or a full disk left behind into an ordinary session."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import pairwise
from pathlib import Path

import msgspec

from signcam.core.errors import SigncamError
from signcam.core.files import PART_PREFIX, replacing
from signcam.core.text import counted
from signcam.media.clock import PTS_PER_SECOND, to_pts
from signcam.media.concealing import concealed
from signcam.media.fragments import PacketWriter, Sample, surviving_samples
from signcam.media.packets import frame_edges
from signcam.sessions.session import Session
from signcam.sessions.timeline import read_stamp

TAIL_S = 2.0  # a kill or a power cut costs no more than this
HEADER_BYTES = 4096


def recover(session: Session) -> bool:
    """False if nothing had been recorded; the session is then removed. The caller holds the recording lock.

    Where more than a tail is lost, the files as they were found stay beside the new ones.
    """
    for part in session.folder.glob(f"{PART_PREFIX}*"):
        part.unlink()
    video, results = (_as_found(path) for path in (session.video_path, session.results_path))
    frames = [sample._replace(data=b"") for sample in concealed(surviving_samples(video))]
    if not frames:
        return _without_fragments(session)
    if shutil.disk_usage(session.folder).free < video.stat().st_size + results.stat().st_size:
        raise OSError(errno.ENOSPC, "No space left on device")

    numbers, first = {frame.pts: number for number, frame in enumerate(frames)}, frames[0].pts
    with replacing(session.results_path) as part, part.open("wb") as kept:
        lost_results = 0
        unmatched = []
        for line, pts in _timed_lines(results):
            if pts in numbers:
                record = msgspec.json.decode(line)
                record |= {"frame": numbers[pts], "time": round((pts - first) / PTS_PER_SECOND, 6)}
                kept.write(msgspec.json.encode(record) + b"\n")
            elif pts is None:
                lost_results += line.endswith(b"\n")
            else:
                unmatched.append(pts)
        kept.close()
        damage = _damage(frames, video.stat().st_size, unmatched, lost_results)
        with replacing(session.video_path) as new, closing(PacketWriter(new, session.size)) as writer:
            for sample in concealed(surviving_samples(video)):
                writer.write(sample._replace(pts=sample.pts - first))
            if damage:
                video.replace(_original(session.video_path))
                results.replace(_original(session.results_path))
    session.finish(damage=damage)
    return True


def _original(path: Path) -> Path:
    return path.with_stem(f"{path.stem}.damaged")


def _as_found(path: Path) -> Path:
    """A recovery that was itself cut short may have set the file aside already."""
    return _original(path) if _original(path).exists() else path


def _without_fragments(session: Session) -> bool:
    with suppress(SigncamError):
        frame_edges(session.video_path)
        session.finish()  # an earlier recovery had got this far
        return True
    own = session.video_path, session.results_path, session.labels_path, session.details_path
    added = [path for path in session.folder.glob("[!.]*") if path not in own]
    if session.video_path.stat().st_size > HEADER_BYTES or session.results_path.stat().st_size or added:
        raise SigncamError(f"No picture of session {session.id} survives; its files are kept in {session.folder}.")
    shutil.rmtree(session.folder, ignore_errors=True)
    return False


def _timed_lines(results: Path) -> Iterator[tuple[bytes, int | None]]:
    with results.open("rb") as lines:
        for line in lines:
            try:
                yield line, to_pts(read_stamp(line).time)
            except ValueError:
                yield line, None


def _damage(frames: list[Sample], size: int, unmatched: list[int], lost_results: int) -> str:
    """A sentence on what is lost besides a tail, or nothing."""
    last = frames[-1]
    gaps = frames[0].pts + sum(max(after.pts - one.pts - one.duration, 0) for one, after in pairwise(frames))
    tail = max((size - last.end) / last.end * last.pts, max(unmatched, default=0) - last.pts)
    lost_s = (gaps + tail * (tail > TAIL_S * PTS_PER_SECOND)) / PTS_PER_SECOND
    smeared = sum(frame.spoiled for frame in frames)
    losses = [f"about {round(lost_s, 2):g} s of video are lost"] * (lost_s > 0)
    losses += [f"up to {counted(smeared, 'frame')} may be smeared"] * (smeared > 0)
    losses += [f"its results have {counted(lost_results, 'hole')}"] * (lost_results > 0)
    return f"It was damaged: {', and '.join(losses)}. Its folder keeps the files as they were found." * bool(losses)
