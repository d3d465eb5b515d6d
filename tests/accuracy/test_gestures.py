"""Guards the nod and shake tiers on real footage, at model-labelled times."""

from pathlib import Path

import pytest

from signcam import Analyzer, read_frames

DATA = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the footage is not beside the repository")


@pytest.mark.parametrize(("gesture", "middles"), [("nod", (5, 8.6, 13)), ("shake", (2.5, 6.5, 11))])
def test_each_gesture_is_found_and_not_taken_for_the_other(gesture, middles):
    seen = {
        result.time: result.head and result.head.gesture
        for result in Analyzer().run(read_frames(DATA / "nods" / f"{gesture}s.mp4"))
    }
    assert [seen[min(seen, key=lambda time: abs(time - middle))] for middle in middles] == [gesture] * 3
    assert set(seen.values()) == {gesture, None}
