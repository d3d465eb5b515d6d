"""Both of a signer's hands, and which one leads."""

from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.tracker import HandTracker

__all__ = ["HandSettings", "HandTracker"]
