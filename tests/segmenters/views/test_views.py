import numpy as np
import pytest
from spelled import demo_clip

from signcam.segmenters.views import AHEAD_TICKS, BEHIND_TICKS, VIEWS, Features
from signcam.segmenters.views.ticks import Ticks, to_ticks


def test_the_papers_views_are_the_middle_curvature_and_its_four_changes():
    frames = demo_clip().frames
    features = Features(to_ticks(frames)[0], np.array([50]))
    changes = np.linalg.norm(np.diff(frames["curvature"][48:53], axis=0), axis=1)
    assert VIEWS["curvature"](features)[0] == pytest.approx(frames["curvature"][50], abs=1e-3)
    assert VIEWS["curvature_change"](features)[0] == pytest.approx(changes, abs=1e-3)
    assert changes.max() > 1


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_sees_no_further_than_the_segmenter_waits_and_remembers(view):
    ticks = to_ticks(demo_clip().frames)[0]
    near = slice(220 - BEHIND_TICKS, 221 + AHEAD_TICKS)
    cut = Features(Ticks(ticks.poses[near], ticks.sides[near]), np.array([BEHIND_TICKS]))
    assert VIEWS[view](cut) == pytest.approx(VIEWS[view](Features(ticks, np.array([220]))), abs=1e-4)


def test_the_outline_view_says_where_five_frames_change_and_whether_the_wrist_stays():
    def view(points=slice(0), frame=51, step=0.0):
        frames = np.repeat(demo_clip().frames[50:51], 100)
        frames["time"] = np.arange(100) / 30
        frames["curvature"][frame:, points] += 3
        frames["hands"][..., 0] += step * np.arange(100)[:, None, None]
        return VIEWS["outline_change"](Features(to_ticks(frames)[0], np.array([50])))[0]

    assert view(slice(30, 35))[:20].argmax() == 6 and view(slice(70, 75))[:20].argmax() == 14
    assert view(slice(30, 35), frame=53) == pytest.approx(view(), abs=0.1)
    assert view(slice(30, 35), step=0.2)[21 + 6] < 0.2 * view(slice(30, 35))[21 + 6]
