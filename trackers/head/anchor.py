"""The paper's objective: a window should look like the last head, and like a head in a nearby pose."""

import numpy as np

from signcam.core.values import Array
from signcam.trackers.head.manifold import Manifold, squared_distances
from signcam.trackers.head.settings import HeadSettings

MAX_VIEWS = 24
LASTING_VIEWS = 8  # the earliest views are the least likely to have drifted, so they are never replaced


class Anchor:
    def __init__(self, manifold: Manifold, settings: HeadSettings, head: Array) -> None:
        self.manifold = manifold
        self._settings = settings
        self.last = head
        self.views = head[None]
        self._index: int | None = None
        self.near = manifold.neighbourhood(None, settings.radius_steps)
        self._near_points = manifold.points

    def costs(self, windows: Array, generic: Array | None) -> Array:
        """‖w − last‖² + α min ‖w − p‖², with one such term for the manifold and one for this person's views.

        `generic` holds the same windows as the manifold describes them, where that can be known.
        """
        costs = squared_distances(windows, self.last[None])[:, 0]
        if self._settings.personal_weight:
            costs += self._settings.personal_weight * self.to_views(windows)
        if self._settings.manifold_weight and generic is not None:
            costs += self._settings.manifold_weight * self.to_neighbours(generic).min(axis=1)
        return costs

    def to_views(self, windows: Array) -> Array:
        return squared_distances(windows, self.views).min(axis=1)

    def to_neighbours(self, windows: Array) -> Array:
        return squared_distances(windows, self._near_points)

    def move_to(self, index: int | None) -> None:
        """Centre the neighbourhood on a point of the manifold; None opens it to every pose."""
        if index != self._index:
            self._index = index
            self.near = self.manifold.neighbourhood(index, self._settings.radius_steps)
            self._near_points = self.manifold.points[self.near]

    def add_view(self, view: Array) -> None:
        kept = np.delete(self.views, LASTING_VIEWS, axis=0) if len(self.views) == MAX_VIEWS else self.views
        self.views = np.vstack([kept, view])
