import subprocess
import sys

import cv2
import numpy as np
import pytest

from signcam.analysis.analyzer import Analyzer
from signcam.analysis.results import to_json
from signcam.core.errors import SigncamError
from signcam.media.decoding import Frame
from signcam.stream.sources.demo import demo_head_box, demo_picture


@pytest.fixture(scope="module")
def frames():
    return [Frame(demo_picture(1 + index / 24), index / 24) for index in range(24)]


def test_each_frame_gets_a_head_two_hands_and_an_outline(frames):
    results = list(Analyzer().run(frames))
    assert [(result.frame, result.time) for result in results] == [(i, frame.time) for i, frame in enumerate(frames)]
    for result in results[3:]:
        assert result.head.box.centre == pytest.approx(demo_head_box(1 + result.time).centre, abs=20)
        assert [hand.dominant for hand in result.hands] == [True, False]
        assert cv2.pointPolygonTest(result.contour.points.astype("f4"), result.hands[0].landmarks[9, :2], False) > 0


def test_frame_by_frame_settles_to_what_a_whole_run_gives(frames):
    analyzer, settled = Analyzer(), []
    for index, frame in enumerate(frames):
        assert analyzer.process(frame.image, frame.time).frame == index
        settled += analyzer.settled
    settled += analyzer.finish()
    assert [one.to_record() for one in settled] == [one.to_record() for one in Analyzer().run(frames)]


def test_the_hand_can_be_chosen(frames):
    assert [hand.right for hand in Analyzer(hand="left").process(frames[0].image, 0).hands if hand.dominant] == [False]


def test_grey_transparent_and_strided_pictures_are_taken(frames):
    image = frames[0].image
    for picture in (cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.cvtColor(image, cv2.COLOR_BGR2BGRA), image[:, ::-1]):
        assert Analyzer().process(picture, 0).head is not None


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 2000, 3), (241, 321, 3)])
def test_an_empty_picture_has_an_empty_result(shape):
    result = Analyzer().process(np.zeros(shape, np.uint8), 0)
    assert '"head":null,"hands":[]' in to_json(result.to_record())
    assert not result.fingerspelling.label


def test_bad_input_is_refused_and_spoils_nothing(frames):
    analyzer, image = Analyzer(), frames[0].image
    analyzer.process(image, 1)
    for picture, time, words in ((image, 0.5, "go back"), (image, np.nan, "seconds"), (image / 255, 2, "uint8")):
        with pytest.raises(SigncamError, match=words):
            analyzer.process(picture, time)
    assert analyzer.process(image, 1.1).frame == 1


def test_analysis_is_silent_and_imports_no_learning_library():
    script = (
        "import sys; from signcam import Analyzer; from signcam.stream.sources.demo import demo_picture;"
        "analyzer = Analyzer(); [analyzer.process(demo_picture(1 + i / 10), i / 10) for i in range(8)];"
        "print({'scipy', 'sklearn'} & set(sys.modules))"
    )
    outcome = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (outcome.stdout, outcome.stderr) == ("set()\n", "")
