import numpy as np
import pytest

from signcam.segmenters.letters.network import OUTPUTS, POSED
from signcam.segmenters.letters.prior import prior_for
from signcam.segmenters.letters.symbols import BLANK, BREAK, SYMBOLS
from signcam.segmenters.letters.words import find_words
from signcam.segmenters.model import Model

BETWEEN = slice(24, 28)


def outputs_of(letters):
    """A clear letter every six ticks, with a longer wait after the fourth."""
    outputs = np.zeros((6 * len(letters) + 12, OUTPUTS))
    outputs[:, BLANK], outputs[:, POSED] = 16, 6
    for place, letter in enumerate(letters):
        outputs[3 + 6 * place + 4 * (place > 3), SYMBOLS.index(letter)] = 32
    return outputs


def words_in(outputs):
    sure, prior = np.ones(len(outputs)), prior_for(Model.load().reads.language, ())
    return [found.decoded.word for found in find_words(outputs, sure, sure > 0, prior)]


@pytest.mark.parametrize(("column", "logit"), [(POSED, -3), (BREAK, 10)], ids=["a lapse", "a faint break"])
def test_a_slight_sign_of_a_break_parts_two_words_but_not_one(column, logit):
    two, one = outputs_of("RICEFLOUR"), outputs_of("CARPENTER")
    assert words_in(two) == ["RICEFLOUR"]
    two[BETWEEN, column] = one[BETWEEN, column] = logit
    assert (words_in(two), words_in(one)) == (["RICE", "FLOUR"], ["CARPENTER"])
