"""Everyone's hands, and which one leads."""

from signcam.trackers.hands.hindsight import Hindsight, Settlement, settle_hands
from signcam.trackers.hands.settings import FILE_SETTINGS, HandSettings
from signcam.trackers.hands.tracker import HandTracker, PeopleHands

__all__ = ["FILE_SETTINGS", "HandSettings", "HandTracker", "Hindsight", "PeopleHands", "Settlement", "settle_hands"]
