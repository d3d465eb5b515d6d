"""Decides which hand is dominant. Nothing here favours a side, so a mirrored video gets the mirrored answer."""

import math
from dataclasses import dataclass

import numpy as np

from signcam.trackers.hands.track import Track
from signcam.trackers.values import Array, Head


@dataclass(frozen=True)
class DominanceSettings:
    memory_s: float = 20.0  # how long past signing counts
    pace_interval_s: float = 0.11  # movement is measured over this long, whatever the frame rate
    lap_heads: float = 3.2  # a palm this far below the head's centre is at rest
    chest_heads: float = 2.0  # and from here up it is raised
    solo_s: float = 0.35  # a hand that signs alone for this long takes over
    margin: float = 0.12  # the share of all effort by which the other hand must lead to take over


class Effort:
    """How much one hand is signing: now, and summed over the recent past."""

    def __init__(self, settings: DominanceSettings) -> None:
        self._settings = settings
        self.raised = self.pace = self.total = 0.0
        self.up_at = -math.inf
        self._before: tuple[Track, float, Array] | None = None

    def update(self, track: Track | None, time: float, step_s: float, head: Head | None) -> None:
        settings = self._settings
        self.total *= math.exp(-step_s / settings.memory_s)
        if track is None:
            self.raised = self.pace = 0.0
            self._before = None
            return
        drop = settings.chest_heads if head is None else (track.centre[1] - head.box.centre[1]) / head.box.width
        height = (settings.lap_heads - max(drop, 0.5)) / (settings.lap_heads - settings.chest_heads)
        self.raised = min(max(height, 0.0), 1.0)
        if self.raised > 0.5:
            self.up_at = time
        self._measure_pace(track, time)
        self.total += step_s * (max(height, 0.0) ** 2 + 0.02) * (0.3 + self.pace)

    def _measure_pace(self, track: Track, time: float) -> None:
        """From 0, for a still hand, towards 1."""
        if self._before is not None and self._before[0] is track:
            _, then, landmarks = self._before
            if time - then < self._settings.pace_interval_s:
                return
            travel = np.hypot(*(track.landmarks - landmarks)[:, :2].T).mean() / track.length
            self.pace = math.tanh(travel / (time - then) / 4)
        self._before = track, time, track.landmarks


class Dominance:
    """The hand that has lately signed most, unless the other is signing alone. `right` is None until a hand shows."""

    def __init__(self, settings: DominanceSettings | None = None) -> None:
        self._settings = settings or DominanceSettings()
        self._efforts = {side: Effort(self._settings) for side in (False, True)}
        self._time: float | None = None
        self.right: bool | None = None

    def update(self, tracks: list[Track], time: float, head: Head | None) -> None:
        step_s = 0.02 if self._time is None else min(time - self._time, 0.2)
        self._time = time
        for side, effort in self._efforts.items():
            effort.update(next((track for track in tracks if track.right == side), None), time, step_s, head)
        if self.right is None:
            if tracks:
                self.right = max(tracks, key=lambda track: self._efforts[track.right].total).right
        elif self._outdone(self._efforts[self.right], self._efforts[not self.right], time):
            self.right = not self.right

    def _outdone(self, holder: Effort, rival: Effort, time: float) -> bool:
        if rival.raised > 0.5 and rival.pace > 0.1 and time - holder.up_at > self._settings.solo_s:
            return True
        if holder.raised > 0.5 and time - rival.up_at > 0:
            return False
        return rival.total - holder.total > self._settings.margin * (rival.total + holder.total)
