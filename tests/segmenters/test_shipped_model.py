"""The shipped model on the drawn signer, whom it was never trained on. These fail when it gets worse."""

from functools import partial

import numpy as np
import pytest
from gestures import GESTURES, gesture_picture
from spelled import demo_observations, observe, spans_in

from signcam.segmenters.model import Model
from signcam.stream.sources.demo import DEMO_SPANS, WORDS, demo_picture


def edges(observations):
    return np.array([(span.start, span.end) for span in spans_in(Model.load(), observations)])


def test_finds_the_spelled_words_and_none_of_the_signs():
    assert edges(demo_observations()) == pytest.approx(np.array(DEMO_SPANS), abs=0.25)


def test_reads_the_words_that_the_drawn_signer_spells():
    assert [span.value for span in spans_in(Model.load(), demo_observations())] == list(WORDS.values())


def test_the_five_frame_buffer_and_the_reader_have_a_real_say():
    weights = {member.view: member.weight for member in Model.load().tiers["fingerspelling"].members}
    assert weights["outline_change"] > 0.03 and weights["letters"] > 0.3


@pytest.mark.parametrize(
    ("picture_at", "fps"),
    [
        pytest.param(demo_picture, 15, id="15 fps"),
        pytest.param(demo_picture, 60, id="60 fps"),
        pytest.param(lambda time: demo_picture(int(time * 20) / 20), 30, id="repeated frames"),
        pytest.param(lambda time: demo_picture(time)[:, ::-1].copy(), 30, id="mirrored"),
    ],
)
def test_gives_the_same_span_for_another_camera(picture_at, fps):
    assert edges(observe(picture_at, 3.2, fps)) == pytest.approx(edges(demo_observations()[:96]), abs=0.2)


@pytest.mark.parametrize("name", GESTURES)
def test_gestures_are_not_fingerspelling(name):
    observations = observe(partial(gesture_picture, name), 2.6, 15)
    assert np.mean([observation.contour is not None for observation in observations]) > 0.7
    assert not len(edges(observations))
