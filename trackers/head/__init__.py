"""The manifold-anchored head tracker."""

from signcam.trackers.head.settings import CLASSIC, DEFAULT, HeadSettings
from signcam.trackers.head.tracker import HeadTracker

__all__ = ["CLASSIC", "DEFAULT", "HeadSettings", "HeadTracker"]
