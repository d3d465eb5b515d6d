"""Turns what a killed recorder left behind into an ordinary session."""

import json
import shutil
from pathlib import Path

import av

from signcam.core.errors import SigncamError
from signcam.core.files import replacing
from signcam.media.decoding import open_video
from signcam.sessions.session import Session
from signcam.sessions.timeline import frame_edges

EMPTY_BYTES = 256 << 10
TAIL_BYTES = 4 << 20  # results run at most a second past the video


def mend(session: Session) -> bool:
    """False if no frame had reached the disk; the folder is then removed. The caller holds the recording lock."""
    for part in session.folder.glob(".part-*.mp4"):
        part.unlink()
    if not _has_pictures(session.video_path) and not session.labels().revision:
        shutil.rmtree(session.folder, ignore_errors=True)
        return False
    if shutil.disk_usage(session.folder).free < session.video_path.stat().st_size:
        raise SigncamError(f"There is not enough free disk space to mend session {session.id}.")
    with replacing(session.video_path) as part:
        _remux(session.video_path, part)
    _trim_results(session.results_path, len(frame_edges(session.video_path)) - 1)
    session.finish()
    return True


def _has_pictures(video: Path) -> bool:
    """A large file counts even if it cannot be read: it is reported, never removed."""
    if video.stat().st_size > EMPTY_BYTES:
        return True
    try:
        with open_video(video) as source:
            return any(packet.size and not packet.is_corrupt for packet in source.demux())
    except (SigncamError, av.FFmpegError):
        return False


def _remux(video: Path, target: Path) -> None:
    with open_video(video) as source, av.open(str(target), "w", format="mp4") as output:
        stream = output.add_stream_from_template(source.streams.video[0], opaque=True)
        try:
            for packet in source.demux(source.streams.video[0]):
                if packet.dts is not None and not packet.is_corrupt:
                    packet.stream = stream
                    output.mux(packet)
        except (av.InvalidDataError, av.EOFError):  # the cut
            pass


def _trim_results(results: Path, frames: int) -> None:
    """Drop a half-written line, and results whose frames were lost."""
    with results.open("rb+") as file:
        end = file.seek(max(0, results.stat().st_size - TAIL_BYTES))
        if end:
            end += len(file.readline())
        for line in file:
            try:
                if not line.endswith(b"\n") or json.loads(line)["frame"] >= frames:
                    break
            except ValueError:
                break
            end += len(line)
        file.truncate(end)
