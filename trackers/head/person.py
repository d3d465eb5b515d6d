"""What is known of one person, which outlasts each of their visits."""

import math
from dataclasses import dataclass, field

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.geometry import apart, moved, size_of, unmoved
from signcam.trackers.head.looks import Gallery

LEEWAY = 0.1  # people come back in another pose
CLEARLY = 0.35
JUST_NOW_S = 1.0


@dataclass(eq=False)
class Person:
    """`number` is 0 until the person is beyond doubt. `place` is their usual head box when last seen.

    `framing` is the change from the box that is reported to the usual one, and `views` are their own points of the
    manifold, by the index of the pose.
    """

    place: Box
    number: int = 0
    chosen: bool = False
    ignored: bool = False
    seen_s: float = 0.0
    last_seen_s: float = -math.inf
    framing: Array = field(default_factory=lambda: np.zeros(4))
    views: dict[int, Array] = field(default_factory=dict)
    gallery: Gallery = field(default_factory=Gallery)
    bystanders: Gallery = field(default_factory=Gallery)

    def usual_box(self, box: Box) -> Box:
        return moved(box, self.framing)

    def box_for(self, usual: Box) -> Box:
        return unmoved(usual, self.framing)

    def score(self, look: Array, leeway: float = 0.0) -> float:
        """Above 0 if this is the person: like them, and more so than like anyone seen beside them."""
        own = self.gallery.resemblance(look)
        return min(own + leeway, own - self.bystanders.resemblance(look) - 0.02)

    def claim(self, look: Array, head: Box, absent_s: float) -> float:
        """The score of a face found away from the box. One whose face was never seen is known only by their place."""
        if self.gallery:
            return self.score(look, LEEWAY if absent_s else 0)
        alike = abs(math.log(size_of(head) / size_of(self.place))) < 0.5
        return 1 - apart(self.place, head) / 3 if alike and absent_s < JUST_NOW_S else -1

    def could_be(self, look: Array) -> bool:
        """Enough for a face that the box never left, even with a twin beside it."""
        return self.gallery.resemblance(look) > -LEEWAY and not self.is_bystander(look)

    def is_bystander(self, look: Array) -> bool:
        return self.bystanders.resemblance(look) > max(self.gallery.resemblance(look) + CLEARLY, 0.1)
