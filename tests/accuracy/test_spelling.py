"""Guards the spans and the letters on real signers whom the shipped model never saw."""

from functools import cache
from itertools import islice
from pathlib import Path

import pytest

from signcam import Analyzer, read_frames
from signcam.segmenters.metrics import edit_distance

DATA = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the footage is not beside the repository")

WORDS = {
    "signing/spelled_animals/alligator.mp4": ("ALLIGATOR", 1.5, 4.5),
    "signing/spelled_animals/kangaroo.mp4": ("KANGAROO", 1.33, 3.97),
    "signing/spelled_animals/bear.mp4": ("BEAR", 0.0, 1.43),
    "signing/student_spelling/SEA.mp4": ("SEA", 0.0, 6.6),
}


@cache
def words_in(name, from_s=0.0, frames=None):
    analyzer = Analyzer()
    list(analyzer.run(islice(read_frames(DATA / name, from_s=from_s), frames)))
    return [span for span in analyzer.spans if span.tier == "fingerspelling"]


def test_each_word_has_one_span_with_its_edges_and_nearly_all_its_letters():
    errors = 0
    for name, (word, start, end) in WORDS.items():
        (span,) = words_in(name)
        assert (span.start, span.end) == pytest.approx((start, end), abs=0.25)
        errors += edit_distance(span.value, word)
    assert errors <= 1


@pytest.mark.parametrize(("name", "from_s"), [("Num1.mp4", 0), ("numbers_1-10.mp4", 2)])
def test_counting_is_no_word(name, from_s):
    assert not words_in(f"more_signing/numbers/{name}", from_s, 180)


def test_a_word_of_two_letters_is_found():
    assert [span.value for span in words_in("more_signing/short_words/lexicalized.mp4", 12.5, 60)] == ["OK"]
