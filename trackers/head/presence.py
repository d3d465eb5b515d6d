"""Turns the evidence for a head into a confidence, and the confidence into "here" or "gone"."""

import math

import numpy as np

from signcam.trackers.head.geometry import gain

# A logistic regression on `Pursuit.evidence` for whether the box is on the head; benchmarks/head_confidence.py fits it.
CONFIDENCE_WEIGHTS = np.array([-5.2, 0.6, 4.8, 2.4, 2.5, 1.0, 3.9])
CONFIDENCE_S = 0.08
HOPELESS, LIKELY, SURE = 0.05, 0.5, 0.8
DOUBT_S = 1.0
GRACE_S = 0.3


class Presence:
    """A head is gone at once when it is hopeless, or after a second of doubt. It is back only when it is likely."""

    def __init__(self) -> None:
        self.confidence = 0.95
        self.absent_s = self._doubt_s = 0.0

    @property
    def recent(self) -> bool:
        """Here, or gone so briefly that a blur or a fast turn may be all it is."""
        return self.absent_s < GRACE_S

    def update(self, log_odds: float, share_inside: float, step_s: float) -> None:
        belief = (0.5 + 0.5 * math.tanh(log_odds / 2)) * min(share_inside / 0.4, 1) ** 2
        self.confidence += gain(step_s, CONFIDENCE_S) * (belief - self.confidence)
        self._doubt_s = 0.0 if self.confidence > LIKELY else self._doubt_s + step_s
        absent = self.confidence < (LIKELY if self.absent_s or self._doubt_s > DOUBT_S else HOPELESS)
        self.absent_s = self.absent_s + step_s if absent else 0.0

    def leave(self) -> None:
        self.confidence, self.absent_s = 0.0, max(self.absent_s, GRACE_S)
