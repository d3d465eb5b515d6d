"""The shipped model, on an invented hand."""

import numpy as np
import pytest
from invented import frames_of, naturally, one_after_another, plainly, taught
from spelled import without_reader

from signcam.segmenters.letters.finder import LONGEST_TICKS
from signcam.segmenters.model import Model
from signcam.segmenters.segmenter import Segmenter, segment

MODEL = Model.load()


def spans(frames, model=MODEL, words=()):
    return segment(model, frames, words=words)[1]


def values(frames, **settings):
    return [span.value for span in spans(frames, **settings)]


@pytest.mark.parametrize("word", ["OK", "BUS", "QUICK", "BROWN", "FOX", "VAMPIRE", "DELIGHT", "SKY", "KAYLIB"])
def test_reads_the_alphabet(word):
    assert values(plainly(word)) == [word]


@pytest.mark.parametrize("word", ["JOB", "ZAP", "FOOD", "BILL"])
def test_reads_letters_that_move(word):
    assert sum(values(naturally(word, seed)) == [word] for seed in range(5)) >= 3


def test_a_span_runs_from_the_first_shape_to_the_last_and_times_its_letters():
    (span,) = spans(plainly("WORLD", 9))
    assert (span.start, span.end, span.hand) == (pytest.approx(1, abs=0.1), pytest.approx(2.6, abs=0.1), "right")
    assert [letter.letter for letter in span.reading.letters] == list("WORLD")
    assert [letter.time for letter in span.reading.letters] == pytest.approx(1.1 + 0.3 * np.arange(5), abs=0.12)


def test_neighbouring_words_get_a_span_each():
    first, second = spans(plainly("BLACK WOLF", 5))
    assert (first.value, second.value) == ("BLACK", "WOLF") and first.end <= second.start


def test_a_learners_slow_word_is_one_span_from_its_first_letter():
    (span,) = spans(plainly("SEA", 60))
    assert span.value == "SEA" and span.start < 1.3 and span.end > 6


@pytest.mark.parametrize("ticks", [6, 15, 40])
@pytest.mark.parametrize("digits", ["12345", "56789", "1984", "B"])
def test_numbers_and_a_held_letter_are_not_words(digits, ticks):
    assert not spans(plainly(digits, ticks))


def test_a_word_goes_on_while_the_hand_is_lost_for_a_moment():
    frames = plainly("BICYCLE", 9)
    frames["side"][61:66], frames["seen"][58:66] = 0, False
    assert values(frames) == ["BICYCLE"]


def test_a_pause_in_the_video_ends_a_word():
    frames = one_after_another([plainly("BUS")[:-30], plainly("FOX")[30:]])
    frames["time"][len(plainly("BUS")) - 30 :] += 600
    first, second = spans(frames)
    assert (first.value, second.value) == ("BUS", "FOX") and first.end < 2 < 601 < second.start


def test_expected_words_reach_the_reader():
    frames = plainly("ZORLAT", 4)
    assert values(frames) != values(frames, words=["zorblat"]) == ["ZORBLAT"]


@pytest.mark.parametrize("step", [1, 7])
def test_live_gives_the_words_of_the_whole_clip(step):
    frames, segmenter = (
        one_after_another([plainly("BLACK WOLF", 5), plainly("345"), plainly("OK")[:-30]]),
        Segmenter(MODEL),
    )
    for first in range(0, len(frames), step):
        segmenter.extend(frames[first : first + step])
    segmenter.finish()
    live, whole = (
        [(s.start, s.end, s.reading.letters) for s in each] for each in (segmenter.take_spans(), spans(frames))
    )
    assert live == whole and len(live) == 3


def test_each_letter_shows_within_half_a_second_of_its_shape():
    frames, segmenter, shown = plainly("WORLD", 6), Segmenter(MODEL), {}
    for number, time in enumerate(frames["time"]):
        segmenter.extend(frames[number : number + 1])
        for span in segmenter.under_way:
            shown.setdefault(span.value, time)
    assert all(shown["WORLD"[:count]] <= 1.07 + 0.2 * (count - 1) + 0.5 for count in range(1, 6))
    assert not segmenter.under_way and [span.value for span in segmenter.take_spans()] == ["WORLD"]


def test_a_hand_that_never_rests_keeps_memory_flat():
    segmenter = Segmenter(MODEL)
    segmenter.extend(frames_of(np.repeat(taught()["L"], 3 * LONGEST_TICKS, 0))[:-30])
    assert len(segmenter._words.listener.ticks) < LONGEST_TICKS + 50


def test_a_model_in_which_the_reader_has_no_vote_keeps_its_spans_and_gets_them_read():
    scores, (span,) = segment(without_reader(MODEL), plainly("WORLD", 6))
    assert span.value == "WORLD"
    assert [score.label for score in scores] == [span.start <= score.time < span.end - 1e-6 for score in scores]
