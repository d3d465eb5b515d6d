"""Decides which hand is dominant. Nothing here favours a side, so a mirrored video gets the mirrored answer."""

import math
from dataclasses import dataclass

import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Head
from signcam.trackers.hands.landmarks import PALM_HEADS
from signcam.trackers.hands.track import Track


def checked_choice(choice: str) -> str:
    if choice not in ("auto", "left", "right"):
        raise SigncamError(f"The dominant hand must be auto, left or right, not {choice!r}.")
    return choice


@dataclass(frozen=True)
class DominanceSettings:
    memory_s: float = 20.0  # how long past signing counts
    pace_interval_s: float = 0.11  # movement is measured over this long, whatever the frame rate
    lap_heads: float = 3.2  # a palm this far below the head's centre is at rest
    chest_heads: float = 2.0  # and from here up it is raised
    down_s: float = 0.35  # a hand that is down or unseen for this long gives way to a raised one
    idle_s: float = 1.2  # a hand that is still for this long gives way to a moving one
    patience_s: float = 0.16  # how long the usual hand is waited for, when the other rises first
    hidden_s: float = 0.6  # a raised hand that vanishes is taken to sign on behind the other, for this long
    lead_share: float = 0.02  # between equals, the other hand must lead by this share of all effort
    lead_s: float = 0.08  # and by this much more


class Effort:
    """How much one hand has signed lately: seconds spent up and moving, the higher the better."""

    def __init__(self, settings: DominanceSettings) -> None:
        self._settings = settings
        self.total = self._rate = self._pace = 0.0
        self.up_at = self._active_at = -math.inf
        self.track: Track | None = None
        self._before: tuple[float, Array] | None = None

    def update(self, track: Track, drop_heads: float, time: float, step_s: float) -> None:
        settings = self._settings
        height = max(settings.lap_heads - max(drop_heads, 0.5), 0) / (settings.lap_heads - settings.chest_heads)
        self._measure_pace(track, time)
        if self._pace > 0.15 or self.standing(time) == 0:  # a hand that has just come up has moved
            self._active_at = time
        if height > 0.5:
            self.up_at = time
        self._rate = (height**2 + 0.02) * (0.3 + self._pace)
        self._add(self._rate, step_s)

    def miss(self, time: float, step_s: float) -> None:
        self._add(self._rate if time - self.up_at < self._settings.hidden_s else 0, step_s)

    def standing(self, time: float) -> int:
        """0 for a hand that is down, 1 for one that is up but still, and 2 for one that is signing."""
        if time - self.up_at > self._settings.down_s:
            return 0
        return 1 if time - self._active_at > self._settings.idle_s else 2

    def _add(self, rate: float, step_s: float) -> None:
        self.total = self.total * math.exp(-step_s / self._settings.memory_s) + rate * step_s

    def _measure_pace(self, track: Track, time: float) -> None:
        """From 0, for a still hand, towards 1."""
        if self._before is not None and self.track is track:
            then, landmarks = self._before
            if time - then < self._settings.pace_interval_s:
                return
            travel = np.hypot(*(track.landmarks - landmarks)[:, :2].T).mean() / track.length
            self._pace = math.tanh(travel / (time - then) / 4)
        self.track, self._before = track, (time, track.landmarks)


class Dominance:
    """The hand that has lately signed most, unless the other is signing alone. `right` is None until a hand shows."""

    def __init__(self, settings: DominanceSettings | None = None) -> None:
        self._settings = settings or DominanceSettings()
        self._efforts = {right: Effort(self._settings) for right in (False, True)}
        self._time = self._unrivalled_at = -math.inf
        self.right: bool | None = None

    def update(self, tracks: list[Track], time: float, head: Head | None) -> None:
        if not tracks and self.right is None:
            return
        step_s = min(time - self._time, 0.2) if self.right is not None else 0.02
        self._time = time
        if len(tracks) == 1 and self._efforts[not tracks[0].right].track is tracks[0]:
            self._rename(tracks[0])
        for side, effort in self._efforts.items():
            if track := next((track for track in tracks if track.right == side), None):
                effort.update(track, self._drop_heads(track, tracks, head), time, step_s)
            else:
                effort.miss(time, step_s)
        if self.right is None:
            self.right = max(tracks, key=lambda track: (self._efforts[track.right].total, -track.centre[1])).right
        elif self._outdone(self._efforts[self.right], self._efforts[not self.right], time):
            self.right = not self.right

    def _rename(self, track: Track) -> None:
        """A lone hand proves to be of the other side: it was never the one that it was taken for."""
        mistaken = self._efforts[not track.right]
        if mistaken.up_at > self._efforts[track.right].up_at:
            self.right = track.right
        mistaken.track, mistaken.up_at = None, -math.inf

    def _drop_heads(self, track: Track, tracks: list[Track], head: Head | None) -> float:
        """How far the palm is below the head. Without a head, the higher hand is taken to be at the chest."""
        if head is not None:
            return float(track.centre[1] - head.box.centre[1]) / head.box.width
        below = track.centre[1] - min(other.centre[1] for other in tracks)
        return self._settings.chest_heads + below / track.length * PALM_HEADS

    def _outdone(self, holder: Effort, rival: Effort, time: float) -> bool:
        settings = self._settings
        ahead = rival.standing(time) - holder.standing(time)
        if ahead > 0 and rival.up_at == time:
            return rival.total > holder.total or time - self._unrivalled_at > settings.patience_s
        self._unrivalled_at = time
        lead = settings.lead_share * (rival.total + holder.total) + settings.lead_s
        return ahead >= 0 and rival.total - holder.total > lead
