"""The manifold-anchored head tracker."""

from signcam.trackers.head.tracker import HeadTracker

__all__ = ["HeadTracker"]
