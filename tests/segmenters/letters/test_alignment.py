from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcam.segmenters.letters.alignment import expected_symbols, letter_ticks, log_fits
from signcam.segmenters.letters.search import search
from signcam.segmenters.letters.symbols import SYMBOLS


def chances_over_ab(seed, ticks):
    chances = np.zeros((ticks, len(SYMBOLS)))
    chances[:, :3] = np.random.default_rng(seed).dirichlet((2, 2, 2), ticks) * 0.9 + 1 / 30
    return chances


def spreads(chances, word):
    """Every way to give the word, by trying them all."""
    for path in product(range(3), repeat=len(chances)):
        if "".join(SYMBOLS[symbol] for symbol, _ in groupby(path) if symbol) == word:
            yield path, chances[range(len(path)), path].prod()


@given(st.integers(0, 99), st.integers(1, 5), st.lists(st.text("AB", max_size=3), min_size=1, max_size=3))
def test_a_fit_is_the_sum_over_every_spread(seed, ticks, words):
    chances = chances_over_ab(seed, ticks)
    totals = [sum(chance for _, chance in spreads(chances, word)) for word in words]
    assert np.exp(log_fits(chances, words)) == pytest.approx(totals)


@given(st.integers(0, 99), st.text("AB", max_size=3))
def test_expected_symbols_are_the_mean_over_every_spread(seed, word):
    chances, counts = chances_over_ab(seed, 6), np.zeros((6, len(SYMBOLS)))
    chances[1:3, 1:] = 0
    for path, chance in spreads(chances, word):
        counts[range(6), path] += chance
    _, wanted = expected_symbols([chances_over_ab(0, 3), chances], ["B", word])
    assert wanted[3:] == pytest.approx(counts / (counts[0].sum() or 1))


@given(st.integers(0, 99))
def test_with_no_prior_the_search_weighs_texts_by_their_fit(seed):
    chances = chances_over_ab(seed, 3)
    found = search(chances, lambda *_: 1)
    shares = np.divide(list(found.values()), sum(found.values()))
    assert shares == pytest.approx(np.exp(log_fits(chances, list(found))))


def test_each_letter_gets_the_tick_where_it_is_clearest():
    chances = np.eye(len(SYMBOLS))[[0, 1, 1, 0, 1, 2, 0]] * np.array([[1], [0.6], [0.9], [1], [1], [1], [1]])
    assert letter_ticks(chances + 1e-4, "AAB") == [2, 4, 5]
