"""Follow heads and hands through pictures."""

from signcam.core.values import Box, Hand, Head
from signcam.trackers.hands import HandTracker
from signcam.trackers.head import CLASSIC, HeadSettings, HeadTracker, PeopleTracker

__all__ = ["CLASSIC", "Box", "Hand", "HandTracker", "Head", "HeadSettings", "HeadTracker", "PeopleTracker"]
