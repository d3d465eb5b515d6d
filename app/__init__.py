"""Find and read fingerspelling, nods and shakes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from signcam.analysis.analyzer import Analyzer
    from signcam.core.errors import SigncamError
    from signcam.media.decoding import read_frames
    from signcam.stream.client import subscribe
    from signcam.stream.offline.analyze.videos import analyze_videos
    from signcam.stream.offline.jobs import Workers

__all__ = ["Analyzer", "SigncamError", "Workers", "analyze_videos", "read_frames", "subscribe"]

_HOMES = {
    "Analyzer": "analysis.analyzer",
    "SigncamError": "core.errors",
    "Workers": "stream.offline.jobs",
    "analyze_videos": "stream.offline.analyze.videos",
    "read_frames": "media.decoding",
    "subscribe": "stream.client",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `signcam --help` loads no OpenCV.
    if name not in _HOMES:
        raise AttributeError(f"module 'signcam' has no attribute {name!r}")
    return getattr(import_module(f"signcam.{_HOMES[name]}"), name)
