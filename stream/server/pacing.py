"""Judges from a viewer's own reports whether it keeps up."""

import math
from collections import deque

MAX_LAG_S = 1.2
FIRST_TRIAL_S, LAST_TRIAL_S = 8.0, 128.0


class Pacing:
    """A viewer that falls behind gets the thin lane for a while, and for twice as long each time."""

    def __init__(self) -> None:
        self.thin = False
        self._unseen: deque[float] = deque(maxlen=1000)
        self._thin_until, self._trial_s = -math.inf, FIRST_TRIAL_S

    def sent(self, time: float) -> None:
        self._unseen.append(time)

    def seen(self, time: float) -> None:
        while self._unseen and self._unseen[0] <= time + 1e-4:
            self._unseen.popleft()

    def forget(self) -> None:
        self._unseen.clear()

    def behind(self, time: float) -> bool:
        """Whether a frame of this time would join a backlog. A pause in the source is no backlog."""
        lag = self._unseen[-1] - self._unseen[0] if self._unseen else 0.0
        if lag > MAX_LAG_S and len(self._unseen) > 10:
            if not self.thin:
                self._trial_s = FIRST_TRIAL_S if time - self._thin_until > LAST_TRIAL_S else 2 * self._trial_s
            self._thin_until = time + min(self._trial_s, LAST_TRIAL_S)
        self.thin = time < self._thin_until
        return lag > MAX_LAG_S
