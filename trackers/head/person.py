"""What is known of one person, which outlasts each of their visits."""

import math
from dataclasses import dataclass, field

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.geometry import apart, moved, size_of, unmoved
from signcam.trackers.head.looks import Gallery

RETURNED, NEARBY = 0.2, 0.0  # the resemblance that is needed
CLEARLY = 0.3
JUST_NOW_S = 1.0


@dataclass(eq=False)
class Person:
    """`number` is 0 until the person is beyond doubt. `place` is their usual head box when last seen,
    which says nothing once they have been `replaced` by a cut or a stranger.

    `framing` is the change from the box that is reported to the usual one. Until their face has been seen in a box
    that the user gave, it is a guess, and `framed` is false. `views` are their own points of the manifold.
    """

    place: Box
    number: int = 0
    chosen: bool = False
    replaced: bool = False
    seen_s: float = 0.0
    last_seen_s: float = -math.inf
    framing: Array = field(default_factory=lambda: np.zeros(4))
    framed: bool = True
    views: list[tuple[int, Array]] = field(default_factory=list)
    gallery: Gallery = field(default_factory=Gallery)
    bystanders: Gallery = field(default_factory=Gallery)

    def usual_box(self, box: Box) -> Box:
        return moved(box, self.framing)

    def box_for(self, usual: Box) -> Box:
        return unmoved(usual, self.framing)

    def reframe(self) -> None:
        """The user has drawn a box. The views were of the old one."""
        self.framing, self.framed, self.views = np.zeros(4), False, []

    def seen_at(self, box: Box, time_s: float, step_s: float) -> None:
        self.place, self.last_seen_s, self.replaced = self.usual_box(box), time_s, False
        self.seen_s += step_s

    def score(self, look: Array, needed: float = RETURNED) -> float:
        """Above 0 if this is the person: like them, and more so than like anyone seen beside them."""
        own = self.gallery.resemblance(look)
        return own - max(needed, self.bystanders.resemblance(look) + 0.02)

    def claim(self, look: Array, head: Box, now_s: float) -> float:
        """The score of a face that a search found. Where the person just was, it need resemble them less."""
        alike = abs(math.log(size_of(head) / size_of(self.place))) < 0.5 and now_s - self.last_seen_s < JUST_NOW_S
        nearness = 1 - apart(self.place, head) / 3 if alike and not self.replaced else -1
        if not self.gallery:  # their face was never seen
            return nearness
        return self.score(look, NEARBY if nearness > 0 else RETURNED)

    def is_bystander(self, look: Array) -> bool:
        return self.bystanders.resemblance(look) > max(self.gallery.resemblance(look) + CLEARLY, RETURNED)
