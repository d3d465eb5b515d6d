import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcam.segmenters.letters.decoding import read_at_once, read_word, read_words
from signcam.segmenters.letters.prior import prior_for
from signcam.segmenters.letters.symbols import SYMBOLS, spelled
from signcam.segmenters.model import Model

LANGUAGE = Model.load().reads.language


def seen(text, ticks=5):
    """Each symbol is clear for a tick. A pair such as "C/O" is a toss-up that leans to the first; "~" is a break."""
    chances = np.zeros((ticks * len(text.split()), len(SYMBOLS)))
    for place, options in enumerate(text.split()):
        symbols = [SYMBOLS.index(each) for each in options.replace("~", " ").split("/")]
        chances[place * ticks + 1, symbols] = (0.55, 0.44) if len(symbols) > 1 else 0.99
    chances[:, 0] += 1 - chances.sum(1)
    return chances


def read(text, expected=(), ticks=5):
    return read_word(seen(text, ticks), prior_for(LANGUAGE, tuple(expected)))


def test_the_language_settles_doubtful_letters():
    assert read("W E/A T E R").word == "WATER" and read_at_once(seen("W E/A T E R")).word == "WETER"


def test_an_unknown_word_is_settled_by_how_words_are_usually_spelled():
    assert "FLOMBING" not in LANGUAGE.shares and read("F L O M B Y/I M/N G").word == "FLOMBING"


def test_names_are_known_too():
    assert read("N G R/U Y E S/N").word == "NGUYEN"


@pytest.mark.parametrize("word", ["CET", "LAREW", "THW", "XQZ", "WATOR", "ALEN", "AND"])
def test_clear_letters_are_never_turned_into_a_common_word(word):
    assert read(" ".join(word)).word == word


def test_an_expected_word_is_found_though_quick_spelling_left_letters_out():
    assert read("A C A T H S").word != "ACANTHUS"
    assert read("A C A T H S", ["leaf", "Acanthus", "design"]).word == "ACANTHUS"


def test_a_word_that_is_not_expected_is_read_as_itself():
    assert read("Z E B R A", ["tiger", "cobra", "lion"]).word == "ZEBRA"
    careful = read("M A R I A N N A", ["Marianne"], ticks=12)
    assert careful.word == "MARIANNA" and "MARIANNE" in careful.alternatives


def test_one_word_is_found_among_tens_of_thousands():
    expected = [
        "".join(letters) for letters in product("BCDFGHKLMNPRST", "AEIOU", "BCDFGHKLMNPRST", "AEIOU", "LMNRSTXZ")
    ]
    assert read("P I C A D L L O", [*expected, "picadillo"]).word == "PICADILLO"


def test_a_doubtful_word_is_less_sure_and_offers_its_rival():
    clear, doubtful = read("B I K E"), read("B/H I K E")
    assert doubtful.confidence < 0.6 < clear.confidence <= 1
    assert {doubtful.word, doubtful.alternatives[0]} == {"BIKE", "HIKE"}


def test_a_doubtful_break_falls_between_words_and_not_inside_one():
    prior = prior_for(LANGUAGE, ())
    first, second = read_words(seen("S E L F _/~ E S T E E M"), prior)
    assert (first.word, second.word, second.ticks[0]) == ("SELF", "ESTEEM", 26)
    assert [each.word for each in read_words(seen("E L E V ~/_ A T O R"), prior)] == ["ELEVATOR"]


@given(st.integers(0, 999), st.integers(1, 25), st.lists(st.text(max_size=12), max_size=4))
def test_any_chances_and_any_list_give_a_sound_reading(seed, ticks, expected):
    chances = np.random.default_rng(seed).dirichlet([0.3, *[0.01] * (len(SYMBOLS) - 1)], ticks)
    for word in read_words(chances, prior_for(LANGUAGE, tuple(expected))):
        assert len(word.ticks) == len(word.word) and word.ticks == sorted(set(word.ticks))
        assert 0 <= word.confidence <= 1 and word.word not in word.alternatives


@given(st.text("AENRSTQ", max_size=5))
def test_the_chances_of_what_can_follow_add_up(start):
    following = sum(math.exp(LANGUAGE.log_chance(start + symbol)) for symbol in SYMBOLS[1:])
    assert following == pytest.approx(math.exp(LANGUAGE.log_chance(start)), rel=1e-3)


def test_text_is_expected_as_a_hand_would_spell_it():
    assert spelled(" O'Neil-Peña,  Straße 12 東京") == "ONEIL PENA STRASSE"
    assert prior_for(LANGUAGE, ("New York", "a", "")).expected.words == ["NEW ", "NEWYORK ", "YORK "]
