"""How well given words fit the network's chances, and where their letters fall. This is CTC (Graves et al., 2006).

`chances` is ticks × symbols. A word may be spread over the ticks in any way, with a blank between equal letters.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.letters.symbols import BLANK, to_symbols


def log_fits(chances: Array, words: Sequence[str]) -> Array:
    """For each word, the log of the chance of all the ways to spread it."""
    states, skips = _states(words)
    reach = _forward((tick[states] for tick in chances), skips)
    ends = [row[: 2 * len(word) + 1][-2:].sum() for row, word in zip(reach[-1], words, strict=True)]
    return np.log(np.add(ends, 1e-300))


def expected_symbols(pieces: Sequence[Array], words: Sequence[str]) -> tuple[float, Array]:
    """The total log fit of each piece of chances to its own word, and how likely each tick is then to give each symbol.

    The rows of a piece that cannot hold its word are all 0.
    """
    # Where only a blank can be given, the first such tick stands for its whole run.
    kept = [telling(piece[:, BLANK + 1 :].max(1) == 0) for piece in pieces]
    kept_pieces = [piece[ticks] for piece, ticks in zip(pieces, kept, strict=True)]
    forward, states = _padded_forward(kept_pieces, words)
    backward, _ = _padded_forward([piece[::-1] for piece in kept_pieces], [word[::-1] for word in words])
    total, wanted = 0.0, [np.zeros_like(piece) for piece in pieces]
    for row, (piece, ticks, word, shares) in enumerate(zip(pieces, kept, words, wanted, strict=True)):
        own, symbols = (slice(1, len(ticks) + 1), row, slice(2 * len(word) + 1)), states[row, : 2 * len(word) + 1]
        if (fit := forward[own][-1, -2:].sum()) > 0:
            visits = forward[own] * backward[own][::-1, ::-1] / (piece[ticks][:, symbols] * fit + 1e-300)
            shares[:, BLANK], shares[ticks] = 1, visits @ np.eye(piece.shape[1])[symbols]
            total += np.log(fit) + np.log(np.delete(piece[:, BLANK], ticks)).sum()
    return total, np.concatenate(wanted)


def telling(quiet: Array) -> Array:
    """The ticks that are not quiet, and the first of each run of those that are."""
    return np.flatnonzero(~(quiet & np.append(False, quiet[:-1])))


def best_path(chances: Array, word: str) -> Array:
    """For each tick, which of the word's letters it gives in the likeliest spread, or -1."""
    (states,), (skips,) = _states([word])
    reach, steps = np.zeros(len(states) + 2), []
    reach[2] = 1
    for tick in chances[:, states]:
        ways = np.stack([reach[2:], reach[1:-1], reach[:-2] * skips])
        steps.append(ways.argmax(0))
        reach[2:] = ways.max(0) * tick
    state, path = len(states) - 1 - int(reach[-2] > reach[-1]), []
    for step in reversed(steps):
        path.append(state // 2 if state % 2 else -1)
        state -= step[state]
    return np.array(path[::-1], int)


def letter_ticks(chances: Array, word: str) -> list[int]:
    """The tick at which each letter is clearest."""
    path = best_path(chances, word)
    return [int((chances[:, symbol] * (path == place)).argmax()) for place, symbol in enumerate(to_symbols(word))]


def _forward(emissions: Iterable[Array], skips: Array) -> Array:
    """The chance of being in each state before the first tick and after each: tick × word × state."""
    reach = [np.zeros((len(skips), skips.shape[1] + 2))]
    reach[0][:, 2] = 1
    for emission in emissions:
        last = reach[-1]
        reach.append(np.zeros_like(last))
        reach[-1][:, 2:] = (last[:, 2:] + last[:, 1:-1] + last[:, :-2] * skips) * emission
    return np.array(reach)[..., 2:]


def _padded_forward(pieces: Sequence[Array], words: Sequence[str]) -> tuple[Array, Array]:
    states, skips = _states(words)
    emissions = np.zeros((max(map(len, pieces)), *states.shape))
    for row, piece in enumerate(pieces):
        emissions[: len(piece), row] = piece[:, states[row]]
    return _forward(emissions, skips), states


def _states(words: Sequence[str]) -> tuple[Array, Array]:
    """Each word's symbols with blanks around them, and which may be reached without passing the blank before."""
    states = np.full((len(words), 2 * max(map(len, words)) + 1), BLANK)
    for row, word in zip(states, words, strict=True):
        row[1 : 2 * len(word) : 2] = to_symbols(word)
    return states, (states != BLANK) & (states != np.roll(states, 2, 1))
