"""Follows a head with dense filters: the regressions propose a place, and the anchored objective settles the box."""

import math

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.anchor import Anchor
from signcam.trackers.head.correlation import CELLS, MIDDLE, SHIFTS, CorrelationFilter, Layout, Sighting, vertex
from signcam.trackers.head.descriptors import describe, describe_box, generic, unit
from signcam.trackers.head.geometry import change_between, gain, moved
from signcam.trackers.head.model import HeadModel
from signcam.trackers.head.settings import HeadSettings

HEAD = Layout(box_cells=11, filter_cells=16.5, cell_pixels=3, views=2, colour_weight=1, memory_s=0.5)
# Head and shoulders, seen coarsely, reach further and stay put while the face turns away or hides behind a hand.
BUST = Layout(box_cells=10, filter_cells=13, cell_pixels=2, views=1, colour_weight=2, memory_s=0.25)
HEAD_TO_BUST = (0, 0.5, 0.875, 0.875)
BUST_EVERY_S = 0.18
CALM, UPSET = 0.7, 0.6  # certainties: above the first the shoulders are skipped, below the second they are consulted
MOMENTUM = 0.5  # the share of the last movement that is expected again
NEARNESS = 0.3  # the share of its response that a peak loses by lying a whole box away
PROBE = 0.06
SETTLE_S = (0.09, 0.09, 0.036, 0.09)  # right, down, size, aspect
LAST_HEAD_S = 0.7
USUAL_S = 2.0
NEW_VIEW_LIKENESS = 0.875
NEW_VIEW_EVERY_S = 0.3
_AXES = np.array([(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 1), (0, 0, 1, -1)])
_PROBES = np.vstack([np.zeros(4), *[(-PROBE * axis, PROBE * axis) for axis in _AXES]])
_PROBE_BOXES = np.array([moved(Box(0, 0, 1, 1), probe) for probe in _PROBES])
_REACH = (SHIFTS < MIDDLE - 2).astype(np.float32)


class DenseFollower:
    """After `locate`, `certainty` has each view's response as a share of its usual one, and `likeness` says how much
    the box resembles the stored views, from 0 to 1."""

    def __init__(
        self, model: HeadModel, settings: HeadSettings, image: Array, box: Box, views: list[tuple[int, Array]]
    ) -> None:
        self.anchor = Anchor(model.dense, settings, describe_box(image, box), views)
        self.restart(image, box)

    def restart(self, image: Array, box: Box) -> None:
        """Take up the same head at another place, keeping its views."""
        self._head = CorrelationFilter(HEAD, image, box)
        self._bust = CorrelationFilter(BUST, image, moved(box, HEAD_TO_BUST))
        self._head_sighting = self._head.look(image, box)
        self._bust_sighting: Sighting | None = None
        self._descriptor = self.anchor.last = describe(
            self._head_sighting.maps, self._head_sighting.covered, np.array([box])
        )[0]
        self._velocity, self.sureness = np.zeros(2), 1.0
        self._usual = np.full(2, 0.8)
        self._since_bust_s = self._since_view_s = 0.0
        self.certainty, self.likeness, self.bust_response = np.ones(2), 1.0, 1.0

    def place_first_view(self) -> None:
        """Once the first picture's pose is known."""
        self.anchor.add_view(self.anchor.first)

    @property
    def calm(self) -> bool:
        return self.sureness > CALM

    def locate(self, image: Array, box: Box, step_s: float, learning: bool) -> Box:
        """Where the head has moved. The shoulders are looked at only if the head is hard to see, or to learn them."""
        self._since_bust_s += step_s
        self._since_view_s += step_s
        shift = (self._velocity * MOMENTUM * min(step_s, 0.15)).clip(-1, 1)
        expected = moved(box, (shift[0], shift[1], 0, 0))
        self._bust_sighting = None
        calm = self.calm and not (learning and self._since_bust_s > BUST_EVERY_S)
        if calm:
            found, heights = self._find_head(image, expected)
        if not calm or (heights / self._usual).mean() < UPSET:
            found, heights = self._find_head(image, self._find_bust(image, expected))
        self.certainty = heights / self._usual
        self._heights = heights
        self.sureness = min(max(float(self.certainty.sum()) / 2, 0), 1)
        self._velocity = np.array(change_between(box, found)[:2]) * (self.sureness / step_s)
        return found

    def rehearse(self, image: Array, box: Box) -> None:
        """Look at a head whose place is known already, so as to learn from it."""
        sighting = self._head_sighting = self._head.look(image, box)
        self._bust_sighting = self._bust.look(image, moved(box, HEAD_TO_BUST))
        self._heights = sighting.responses[:, MIDDLE - 1 : MIDDLE + 2, MIDDLE - 1 : MIDDLE + 2].max(axis=(1, 2))
        self.certainty, self.sureness, self.bust_response = self._heights / self._usual, 1.0, 1.0
        self._since_bust_s = self._since_view_s = math.inf
        self._velocity = np.zeros(2)

    def learn(self, box: Box, step_s: float, trusted: bool) -> None:
        """Only a `trusted` box, which something else has confirmed, may become a lasting view."""
        sighting = self._head_sighting
        self._head.learn(sighting, box, step_s)
        self._usual = np.maximum(self._usual + gain(step_s, USUAL_S) * (self._heights - self._usual), 0.3)
        if self._bust_sighting:
            self._bust.learn(
                self._bust_sighting, moved(box, HEAD_TO_BUST), min(self._since_bust_s, BUST_EVERY_S + step_s)
            )
            self._since_bust_s = 0.0
        self.anchor.last = unit(self.anchor.last + gain(step_s, LAST_HEAD_S) * (self._descriptor - self.anchor.last))
        novel = (
            self.likeness < NEW_VIEW_LIKENESS or not self.anchor.pose_learned
        ) and self._since_view_s > NEW_VIEW_EVERY_S
        if trusted and novel and self.certainty.min() > 0.7:
            self.anchor.add_view(describe(sighting.maps, sighting.covered, np.array([box]))[0])
            self._since_view_s = 0.0

    def _find_bust(self, image: Array, head: Box) -> Box:
        sighting = self._bust_sighting = self._bust.look(image, moved(head, HEAD_TO_BUST))
        right, down, heights = _peak(sighting.responses, BUST, 0)
        self.bust_response = float(heights[0])
        return head._replace(x=head.x + right * sighting.covered.width, y=head.y + down * sighting.covered.height)

    def _find_head(self, image: Array, head: Box) -> tuple[Box, Array]:
        sighting = self._head_sighting = self._head.look(image, head)
        hint: Array | float = 0.0
        if bust := self._bust_sighting:
            zoom = sighting.covered.width / bust.covered.width
            origin = np.array(change_between(bust.covered, moved(head, HEAD_TO_BUST))[:2]) * CELLS + MIDDLE * (1 - zoom)
            matrix = np.array([[zoom, 0, origin[0]], [0, zoom, origin[1]]])
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            hint = cv2.warpAffine(bust.responses[0], matrix, (CELLS, CELLS), flags=flags)
        right, down, heights = _peak(sighting.responses, HEAD, hint)
        covered = sighting.covered
        return head._replace(x=head.x + right * covered.width, y=head.y + down * covered.height), heights

    def settle(self, box: Box, step_s: float, framing: Array | None) -> Box:
        """Step toward the least cost, which is probed on both sides in place, size and aspect.

        `framing` is the change from `box` to the box that the manifold describes, if that is known yet.
        """
        boxes = np.array([box] if framing is None else [box, moved(box, framing)])[:, None]
        windows = _PROBE_BOXES * boxes[..., [2, 3, 2, 3]] + boxes * [1, 1, 0, 0]
        sighting = self._head_sighting
        descriptors = describe(sighting.maps, sighting.covered, windows.reshape(-1, 4))
        own = descriptors[: len(_PROBES)]
        fits = (-self.anchor.costs(own, None if framing is None else generic(descriptors[len(_PROBES) :]))).tolist()
        self._descriptor = own[0]
        self.likeness = self.anchor.likeness(own[0])
        steps = [
            vertex(fits[1 + 2 * axis], fits[0], fits[2 + 2 * axis]) * gain(step_s, time)
            for axis, time in enumerate(SETTLE_S)
        ]
        return moved(box, PROBE * self.sureness * (steps @ _AXES))


def _peak(responses: Array, layout: Layout, hint: Array | float) -> tuple[float, float, Array]:
    """The best shift as a share of the covered box, and each view's response there. Nearer shifts are preferred."""
    mean = responses.mean(axis=0)
    preference = _REACH * (1 - NEARNESS * np.minimum(SHIFTS / layout.box_cells, 1) ** 2)
    row, column = divmod(int(((mean + hint) * preference).argmax()), CELLS)
    if not preference[row, column] or mean[row, column] + np.max(hint) < 0.01:  # a blank picture
        row = column = MIDDLE
    right = column - MIDDLE + vertex(*mean[row, column - 1 : column + 2].tolist())
    down = row - MIDDLE + vertex(*mean[row - 1 : row + 2, column].tolist())
    return right / CELLS, down / CELLS, responses[:, row, column]
