"""What every source of pictures offers."""

from collections.abc import Generator
from threading import Event
from typing import Protocol

from signcam.core.errors import SigncamError
from signcam.media.decoding import Frame

LONGEST_SILENCE_S = 30.0  # before a network source gives up by itself; its reader may give up on it sooner


class Unavailable(SigncamError):
    """No picture for now, and worth trying again. Any other error from a source is final."""


class Source(Protocol):
    name: str
    """Fit to show and to store: it holds no password."""

    worth_waiting_for: bool
    """Whether it is across a network, where being unavailable at start-up is normal and a connection can go dead."""

    def frames(self, stop: Event) -> Generator[Frame]:
        """Connect, then yield each frame when it is captured, timed on any steady clock. Runs in its own thread."""
