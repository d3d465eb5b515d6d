"""The manifold-anchored head tracker."""

from signcam.trackers.head.angles import head_from_mesh
from signcam.trackers.head.settings import CLASSIC, DEFAULT, HeadSettings
from signcam.trackers.head.tracker import HeadTracker, PeopleTracker

__all__ = ["CLASSIC", "DEFAULT", "HeadSettings", "HeadTracker", "PeopleTracker", "head_from_mesh"]
