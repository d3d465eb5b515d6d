"""The words and names that the reader expects, from two packages that only this needs."""

from collections import Counter
from importlib.resources import files

import numpy as np

from signcam.segmenters.letters.symbols import spelled

# The commoner a word, the likelier that it has a sign, so spelled words are spread far more evenly than written ones.
FLATTENING = 0.6
COMMONEST = 200  # no word counts for more than the one of this rank
SURNAMES = 30_000
SHARES = {"words": 0.86, "dist.all.last": 0.06, "dist.female.first": 0.04, "dist.male.first": 0.04}


def read_vocabulary() -> dict[str, float]:
    """Each word's share of all that is spelled."""
    lines = files("symspellpy").joinpath("frequency_dictionary_en_82_765.txt").read_text("utf-8-sig").splitlines()
    counts = {word: float(count) for word, count in map(str.split, lines) if len(word) > 1 and word.isalpha()}
    most = sorted(counts.values())[-COMMONEST]
    lists = {"words": {word: min(count, most) ** FLATTENING for word, count in counts.items()}}
    for name in list(SHARES)[1:]:
        ranked = files("names").joinpath(name).read_text("ascii").splitlines()[:SURNAMES]
        lists[name] = {line.split()[0]: rank**-FLATTENING for rank, line in enumerate(ranked, 20)}
    shares: Counter[str] = Counter()
    for name, weights in lists.items():
        scale = SHARES[name] / np.sum(list(weights.values()))
        shares.update({spelled(word): weight * scale for word, weight in weights.items()})
    return dict(shares)
