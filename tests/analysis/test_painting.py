import numpy as np
import pytest

from signcam.analysis.overlay import Tag, shapes
from signcam.analysis.painting import can_draw, paint
from signcam.analysis.results import Result


def painted(text):
    nobody = Result(0, None, (), None, 1)
    return paint(np.zeros((360, 640, 3), np.uint8), shapes(nobody, (640, 360), [Tag(1, text)]))


def test_a_word_is_drawn_where_no_hand_is_tracked():
    assert painted("ANA").any() and (painted("ANA") != painted("BOB")).any()


def test_words_are_drawn_in_their_own_script():
    assert not can_draw("\U0010fffd")
    if not can_draw("東"):
        pytest.skip("this machine has no CJK font")
    assert (painted("東京") != painted("京東")).any()
