"""Gives out all hands at once, so that nobody has two of one side."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from signcam.trackers.hands.signer import Signer
from signcam.trackers.hands.track import Track

KEEP_OWNER = 2.0  # the lead in log-likelihood that takes a hand from its owner
KEEP_SIDE = 0.3  # and that changes a lone hand's side
UNCLAIMED = -1e3


def assign(tracks: Sequence[Track], signers: Sequence[Signer]) -> None:
    """Set each signer's tracks, and each track's owner and side. A track that is left over goes to nobody."""
    places = [(signer, right) for signer in signers for right in (False, True)]
    scores = np.array([[_score(track, signer.number, right) for signer, right in places] for track in tracks])
    for signer in signers:
        signer.tracks = []
    if not scores.size:
        return
    for row, column in zip(*linear_sum_assignment(scores, maximize=True), strict=True):
        if scores[row, column] > UNCLAIMED:
            track, (signer, right) = tracks[row], places[column]
            track.owner, track.right = signer.number, right
            signer.tracks.append(track)


def _score(track: Track, number: int, right: bool) -> float:
    """The model sometimes takes a palm for the back of the other hand, so the side of the body counts too."""
    if (claim := track.claims.get(number)) is None:
        return UNCLAIMED
    score = claim.fit + (track.chirality + claim.place) * (0.5 if right else -0.5)
    if track.owner == number:
        score += KEEP_OWNER + KEEP_SIDE * (track.right == right)
    return score
