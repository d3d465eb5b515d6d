"""Gives out all hands at once, so that nobody has two of one side."""

from collections.abc import Sequence
from operator import itemgetter

from signcam.trackers.hands.signer import Signer
from signcam.trackers.hands.track import Track

KEEP_OWNER = 2.0  # the lead in log-likelihood that takes a hand from its owner
KEEP_SIDE = 0.3  # and that changes a lone hand's side
UNCLAIMED = -100.0
BEAM = 100  # more than there are ways to deal two people's hands

Place = tuple[int, bool]  # a person's number, and whether the hand is their right


def assign(tracks: Sequence[Track], signers: Sequence[Signer]) -> None:
    """Set each signer's tracks, and each track's owner and side. A track that is left over goes to nobody.

    This is a beam search, as SciPy's solver takes longer to import than a short video's hands take to deal.
    """
    by_number = {signer.number: signer for signer in signers}
    deals: list[tuple[float, tuple[Place | None, ...]]] = [(0.0, ())]
    for track in tracks:
        places = [(number, right) for number in track.claims if number in by_number for right in (False, True)]
        offers = [(UNCLAIMED, None), *((_score(track, *place), place) for place in places)]
        longer = [
            (total + score, (*deal, place))
            for total, deal in deals
            for score, place in offers
            if place is None or place not in deal
        ]
        deals = sorted(longer, key=itemgetter(0), reverse=True)[:BEAM]
    for signer in signers:
        signer.tracks = []
    for track, place in zip(tracks, deals[0][1], strict=True):
        if place is not None:
            track.owner, track.right = place
            by_number[place[0]].tracks.append(track)


def _score(track: Track, number: int, right: bool) -> float:
    """The model sometimes takes a palm for the back of the other hand, so the side of the body counts too."""
    claim = track.claims[number]
    score = claim.fit + (track.chirality + claim.side) * (0.5 if right else -0.5)
    if track.owner == number:
        score += KEEP_OWNER + KEEP_SIDE * (track.right == right)
    return score
