"""Pulls the box toward the outline of a head, which shows from every side."""

import math

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.descriptors import OUTLINE_PIXELS, OUTLINE_SPAN, outline_features
from signcam.trackers.head.filters import crop
from signcam.trackers.head.geometry import change_between, gain, moved, square, unmoved
from signcam.trackers.head.model import Perceptron

PLACE_S, SIZE_S = 0.04, 0.14
SETTLING_S = 0.3
SEARCH_EVERY_S = 0.09
GUESS_TRUST = 0.6
SLIPPED_S = 1.0
REFRAME_S = 3.0
RECORD_S = 0.6
USUAL_OUTLINE = np.array([0, -0.12, 0.25, 0.17])  # from the tracker's own box to the outline, hair included
CLEAR_ODDS, CLEAR_TRUST = 4.0, 0.6
_RING = [(0, 0), *(0.9 * np.array([math.sin(turn), math.cos(turn)]) for turn in np.arange(6) * math.pi / 3)]


def fit_outline(network: Perceptron, image: Array, box: Box) -> tuple[Box, float, float]:
    """The whole head near the box, the log odds that it is one, and how far to trust the fit, from 0 to 1."""
    middle = square(box)
    outputs = network(outline_features(crop(image, square(box, OUTLINE_SPAN), OUTLINE_PIXELS)))
    odds, error = outputs[4:].clip(-30, 30).tolist()
    trust = 1 / (1 + math.exp(-odds)) / (1 + math.exp(2 * error))
    return moved(middle, outputs[:4].clip(-1, 1)), odds, trust


def search_outline(network: Perceptron, image: Array, box: Box) -> Box | None:
    """The clearest head within about a size of the box, if any is beyond doubt."""
    fits = [fit_outline(network, image, moved(square(box), (right, down, 0, 0))) for right, down in _RING]
    return settled_outline(network, image, max(fits, key=lambda fit: fit[1])[0], rounds=2)


def settled_outline(network: Perceptron, image: Array, outline: Box, rounds: int = 4) -> Box | None:
    """Where fitting again and again from this box ends, if that is a head beyond doubt."""
    for _ in range(rounds):
        outline, odds, trust = fit_outline(network, image, outline)
    return outline if odds > CLEAR_ODDS and trust > CLEAR_TRUST else None


class OutlineGuide:
    """A given box may frame a face, or a head with room to spare, so the guide first learns where the outline lies."""

    def __init__(self, network: Perceptron, image: Array, box: Box) -> None:
        self._network = network
        self._framing = np.zeros(4)
        self._age_s, self._clear_s, self._searched_s = 0.0, 0.0, -math.inf
        self.odds, self.record = 0.0, 0.5
        for _ in range(4):
            outline, self.odds, _ = fit_outline(network, image, moved(box, self._framing))
            if self.odds > 0:
                self._framing += 0.7 * (change_between(box, outline) - self._framing)

    @property
    def usual_framing(self) -> Array:
        """A guess at the change from the box to the usual one, for when no face shows."""
        unit = Box(0, 0, 1, 1)
        return np.array(change_between(unit, unmoved(moved(unit, self._framing), USUAL_OUTLINE))) * (
            GUESS_TRUST * self.sees_head
        )

    @property
    def sees_head(self) -> bool:
        return self.odds > 2

    def correct(self, image: Array, box: Box, step_s: float, weight: float, reframe: bool) -> Box:
        """With `reframe`, something better is holding the box, and the guide learns where the outline lies in it."""
        outline, self.odds, trust = fit_outline(self._network, image, moved(box, self._framing))
        error = change_between(box, outline) - self._framing
        self._age_s += step_s
        self.record += gain(step_s, RECORD_S) * (math.tanh(self.odds / 4) - self.record)
        if self._age_s < SETTLING_S:
            self._framing += trust * step_s / (self._age_s + 0.1) * error
            self._framing[0] = 0  # whoever drew the box meant it to be centred
            return box
        if reframe:
            self._framing += trust * gain(step_s, REFRAME_S) * error
        place, size = gain(step_s * trust * weight, PLACE_S), gain(step_s * trust * weight, SIZE_S)
        return moved(box, error * (place, place, size, size))

    def rescue(self, image: Array, box: Box, likely: bool, recent: bool, hint: Box | None) -> Box | None:
        """The box for a clear head nearby, when the box has slipped too far off its head to be pulled back.

        Only near a `hint`, or for a head that was clear a moment ago: after longer,
        a round thing nearby is as likely a lamp.
        """
        if likely and self.sees_head:
            self._clear_s = self._age_s
        slipped = recent and not (likely or self.sees_head) and self._age_s - self._clear_s < SLIPPED_S
        if not (slipped or hint) or self._age_s - self._searched_s < SEARCH_EVERY_S:
            return None
        self._searched_s = self._age_s
        outline = search_outline(self._network, image, moved(hint or box, self._framing))
        return outline and unmoved(outline, self._framing)
