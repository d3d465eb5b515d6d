"""Follow a head and two hands through pictures."""

from signcam.trackers.hands import HandTracker
from signcam.trackers.head import CLASSIC, HeadSettings, HeadTracker
from signcam.trackers.values import Box, Hand, Head

__all__ = ["CLASSIC", "Box", "Hand", "HandTracker", "Head", "HeadSettings", "HeadTracker"]
