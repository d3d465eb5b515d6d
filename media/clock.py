"""The one clock of a live stream."""

import math
import time
from collections.abc import Callable

PTS_PER_SECOND = 90_000  # RTP's video clock; a frame's pts is its name everywhere
MAX_DRIFT = 0.001  # how much slower than ours a camera's clock may run


def to_pts(seconds: float) -> int:
    return round(seconds * PTS_PER_SECOND)


class Clock:
    """Seconds since start-up. It outlives sources, so that times rise through every switch and reconnection."""

    def __init__(self, monotonic: Callable[[], float] = time.monotonic) -> None:
        self._monotonic, self._start = monotonic, monotonic()
        self._last = -math.inf
        self.restart()

    def now(self) -> float:
        return self._monotonic() - self._start

    def moment(self, seconds: float) -> float:
        """A time on this clock, as `time.time` counts. Ask soon after it, as the system's clock may be set."""
        return time.time() - (self.now() - seconds)

    def restart(self) -> None:
        """The next stamp comes from another clock."""
        self._offset, self._arrival = math.inf, 0.0

    def place(self, stamp: float) -> float:
        """When a frame with this stamp was captured: the source's spacing, pinned to its quickest delivery."""
        now = self.now()
        self._offset = min(now - stamp, self._offset + MAX_DRIFT * (now - self._arrival))
        self._arrival = now
        self._last = to_pts(max(stamp + self._offset, self._last + 0.001)) / PTS_PER_SECOND
        return self._last
