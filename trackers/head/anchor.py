"""The paper's objective: a window should look like the last head, and like a head in a nearby pose."""

from collections import Counter

import numpy as np

from signcam.core.values import Array
from signcam.trackers.head.manifold import Manifold, squared_distances
from signcam.trackers.head.settings import HeadSettings

MAX_VIEWS = 48
TRUSTED_LIKENESS = (0.65, 0.85)  # a view that is less like the head than this would pull the box astray


class Anchor:
    """`views` are this person's own points of the manifold, each with the index of its pose. The anchor adds to them.

    The strangers of the `manifold` stand in only for the poses that have no view yet.
    """

    def __init__(self, manifold: Manifold, settings: HeadSettings, head: Array, views: list[tuple[int, Array]]) -> None:
        self.manifold, self._settings, self._views = manifold, settings, views
        self.first = self.last = head
        self._index: int | None = None
        self._guessed = False
        self._gather()

    @property
    def pose_learned(self) -> bool:
        return self._index in self._learned

    def costs(self, windows: Array, generic: Array | None) -> Array:
        """‖w − last‖² + α min ‖w − p‖², with one such term for the person's points nearby and one for the strangers'.

        `generic` holds the same windows as the strangers' points describe them, where that can be known.
        """
        costs = squared_distances(windows, self.last[None])[:, 0]
        if self._settings.personal_weight and len(self._own):
            own = squared_distances(windows, self._own).min(axis=1)
            trust = float(np.interp(1 - own.min() / 2, TRUSTED_LIKENESS, (0, 1)))
            costs += self._settings.personal_weight * trust * own
        if self._settings.manifold_weight and generic is not None and len(self._strangers):
            costs += self._settings.manifold_weight * squared_distances(generic, self._strangers).min(axis=1)
        return costs

    def likeness(self, window: Array) -> float:
        """How much a unit vector resembles the nearest of all the views, up to 1."""
        return float((self._all @ window).max())

    def move_to(self, index: int | None, guessed: bool = False) -> None:
        """Centre the neighbourhood on a point; None opens it to every pose. A `guessed` pose rules out no own view."""
        if (index, guessed) != (self._index, self._guessed):
            self._index, self._guessed = index, guessed
            self._gather()

    def add_view(self, view: Array) -> None:
        """Place a view at the present pose. A pose's first view is the least likely to have drifted, so it lasts."""
        assert self._index is not None
        self._views.append((self._index, view))
        if len(self._views) > MAX_VIEWS:
            poses = [pose for pose, _ in self._views]
            crowded, count = Counter(poses).most_common(1)[0]
            del self._views[poses.index(crowded, poses.index(crowded) + 1) if count > 1 else MAX_VIEWS // 2]
        self._gather()

    def _gather(self) -> None:
        self.near = self.manifold.neighbourhood(self._index, self._settings.radius_steps)
        self._learned, near = {pose for pose, _ in self._views}, set(self.near.tolist())
        self._own = np.array([view for pose, view in self._views if pose in near or self._guessed])
        self._all = np.array([view for _, view in self._views] or [self.first])
        self._strangers = self.manifold.points[sorted(near - self._learned if self._settings.personal_weight else near)]
