"""Shares out the faces that a search found among the people who might own them."""

from collections.abc import Mapping

from signcam.core.values import Array, Box
from signcam.trackers.head.person import Person

DOUBT = 0.25  # the further score that a face needs to pull a person away from a box that is sure of itself


def match(looks: Mapping[Box, Array], confidences: Mapping[Person, float], now_s: float) -> dict[Box, Person]:
    """Pairs heads with people, the surest pair first. `confidences` says how sure each is to be somewhere else."""
    claims = [
        (score, head, person)
        for person, confidence in confidences.items()
        for head, look in looks.items()
        if (score := person.claim(look, head, now_s)) > DOUBT * confidence
    ]
    pairs: dict[Box, Person] = {}
    for _, head, person in sorted(claims, key=lambda claim: -claim[0]):
        if head not in pairs and person not in pairs.values():
            pairs[head] = person
    return pairs
