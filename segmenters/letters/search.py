"""The likeliest texts for a run of ticks: a beam search over CTC prefixes, steered by a prior."""

from collections import defaultdict
from collections.abc import Callable
from heapq import nlargest

from signcam.core.values import Array
from signcam.segmenters.letters.symbols import BLANK, SYMBOLS

BEAM = 24
# A symbol with less chance than this is not tried, so no prior can overrule a letter that is plain to see.
LEAST_CHANCE = 0.002
HOPELESS = 1e-4  # of the best text's chance


def search(chances: Array, gain: Callable[[str, str], float]) -> dict[str, float]:
    """Texts with their relative chances. `gain(text, symbol)` is the prior's factor for adding a symbol to a text."""
    beam = {"": (1.0, 0.0)}  # each text's chance of ending in a blank, and in its last symbol
    for tick in chances.tolist():
        tried = [
            (symbol, chance) for symbol, chance in zip(SYMBOLS[1:], tick[1:], strict=True) if chance > LEAST_CHANCE
        ]
        blank = tick[BLANK] * (tick[BLANK] > LEAST_CHANCE)
        grown: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for text, (rested, giving) in beam.items():
            grown[text][0] += (rested + giving) * blank
            for symbol, chance in tried:
                if text.endswith(symbol):
                    grown[text][1] += giving * chance
                before = rested if text.endswith(symbol) else rested + giving
                grown[text + symbol][1] += before * chance * gain(text, symbol)
        best = nlargest(BEAM, grown.items(), key=lambda item: item[1][0] + item[1][1])
        top = sum(best[0][1]) or 1.0
        beam = {text: (a / top, b / top) for text, (a, b) in best if a + b >= top * HOPELESS} or beam
    return {text: (a + b) * gain(text, " ") for text, (a, b) in beam.items()}
