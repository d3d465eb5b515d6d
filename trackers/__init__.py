"""Follow a head and two hands through pictures."""

from signcam.trackers.hands import HandTracker
from signcam.trackers.head import HeadTracker
from signcam.trackers.values import Box, Hand, Head

__all__ = ["Box", "Hand", "HandTracker", "Head", "HeadTracker"]
