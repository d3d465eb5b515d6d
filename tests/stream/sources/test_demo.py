import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spelled import spans_in

from signcam import Analyzer
from signcam.media.decoding import Frame
from signcam.segmenters.model import Model
from signcam.stream.sources.demo import DEMO_SECONDS, DEMO_SPANS, demo_head_box, demo_picture


def change(first, second):
    return cv2.absdiff(demo_picture(first), demo_picture(second)).mean()


@given(st.integers(-2400, 2400))
def test_the_picture_depends_only_on_the_time_within_the_loop(step):
    time = step / 200 + 0.001
    demo_picture(time)[:] = 0
    assert demo_picture(time).shape == (540, 960, 3)
    assert change(time, time + 1000 * DEMO_SECONDS) < 0.001


def test_the_loop_has_no_seam():
    assert change(DEMO_SECONDS - 0.02, 0.02) < 2 * change(0.02, 0.06) < change(3.0, 3.04)


def test_the_real_pipeline_finds_the_head_the_hands_and_the_spans():
    results = list(Analyzer().run(Frame(demo_picture(time), time) for time in np.arange(0, DEMO_SECONDS, 1 / 20)))
    misses = [np.abs(np.subtract(result.head.box, demo_head_box(result.time))).max() for result in results]
    assert np.percentile(misses, 95) < 20
    assert np.mean([len(result.hands) == 2 for result in results]) > 0.95
    spans = spans_in(Model.load(), results)
    assert np.array([(span.start, span.end) for span in spans]) == pytest.approx(np.array(DEMO_SPANS), abs=0.4)
