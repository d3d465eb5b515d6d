"""Looks for palms within the reach of those who lack a hand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from signcam.core.values import Array
from signcam.trackers.detector import PALMS, Detection, Detector, DetectorModel
from signcam.trackers.hands.roster import Roster
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.signer import Signer
from signcam.trackers.hands.watch import signing_space
from signcam.trackers.model_files import model_bytes
from signcam.trackers.network import Patch
from signcam.trackers.quantize import resized

QUICK_PIXELS = 128
SHARED_SPACES = 1.2  # one search serves everyone whose spaces fit in this many times the smallest
MOST_PALMS = 4  # tried from one search


class PalmSearch:
    def __init__(self, settings: HandSettings) -> None:
        self._settings = settings
        self._quick, self._thorough = Detector(_quick_model()), Detector(PALMS)

    def find(self, image: Array, time: float, roster: Roster) -> Iterator[tuple[Detection, Signer]]:
        """Palms, each with someone who could use it. There are none if it is not yet time to look."""
        wanting = [signer for signer in roster.present if self._wants(signer, time, roster)]
        while wanting:
            first = wanting.pop(0)
            chasing = first.chasing(time) if first.body else any(signer.chasing(time) for signer in roster.present)
            if not (chasing or first.watch.due(image, time, first.body, roster.tracks)):
                continue
            group, space = [first], signing_space(image, first.body)
            for other in list(wanting):
                if wider := _shared([signing_space(image, signer.body) for signer in (*group, other)]):
                    group, space = [*group, other], wider
                    wanting.remove(other)
            thorough = [signer.watch.search(image, time, signer.body) for signer in group]
            detector = self._thorough if thorough[0] else self._quick
            palms = detector.find(first.skin.in_white_light(image), space, self._settings.min_palm_score)
            for palm in palms[:MOST_PALMS]:
                if signer := next((signer for signer in group if signer.could_use(palm)), None):
                    yield palm, signer

    def _wants(self, signer: Signer, time: float, roster: Roster) -> bool:
        """A picture without heads is taken to hold two hands at most, whoever's they are."""
        if signer.body is None:
            return len(roster.tracks) < 2
        return len(signer.tracks) < 2 and time - signer.body.seen_at < self._settings.hidden_head_s


def _shared(spaces: Sequence[Patch]) -> Patch | None:
    """One square around all these, unless it would make somebody's palms too small to find."""
    centres, sides = np.array([(space.x, space.y) for space in spaces]), np.array([[space.side] for space in spaces])
    low, high = (centres - sides / 2).min(axis=0), (centres + sides / 2).max(axis=0)
    (x, y), side = (low + high) / 2, float((high - low).max())
    return Patch(x, y, side) if side <= SHARED_SPACES * sides.min() else None


@cache
def _quick_model() -> DetectorModel:
    grids = ((QUICK_PIXELS // 8, 2), (QUICK_PIXELS // 16, 6))
    return replace(PALMS, file=resized(model_bytes(str(PALMS.file)), QUICK_PIXELS), grids=grids)
