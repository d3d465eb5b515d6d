"""Follow a signer's head and mark fingerspelling."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from signcam.stream.analyzer import Analyzer
    from signcam.stream.client import subscribe
    from signcam.trackers.errors import SigncamError

__all__ = ["Analyzer", "SigncamError", "subscribe"]

_HOMES = {"Analyzer": "stream.analyzer", "SigncamError": "trackers.errors", "subscribe": "stream.client"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `signcam --help` loads no OpenCV.
    if name not in _HOMES:
        raise AttributeError(f"module 'signcam' has no attribute {name!r}")
    return getattr(import_module(f"signcam.{_HOMES[name]}"), name)
