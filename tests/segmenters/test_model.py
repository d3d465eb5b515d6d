import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spelled import demo_clip

from signcam.core.errors import SigncamError
from signcam.segmenters.frames import FRAME
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import CLASSIC
from signcam.segmenters.segmenter import segment
from signcam.segmenters.tiers.voters import Estimator
from signcam.segmenters.training import train

VERSION_1 = Path(__file__).with_name("model-version-1.npz")


def rewritten(path, arrays=(), **changes):
    stored = dict(np.load(VERSION_1))
    header = json.dumps(json.loads(stored["header"].tobytes()) | changes)
    np.savez(path, **{**stored, "header": np.frombuffer(header.encode(), np.uint8), **dict(arrays)})
    return path


def wandering_frames():
    frames, times = np.zeros(90, FRAME), np.arange(90) / 24
    frames["time"], frames["side"], frames["seen"], frames["other"] = times, 1, True, times > 1
    frames["hands"] = (np.sin(np.arange(126)) + np.sin(np.outer(times, np.arange(126) / 9)) / 5).reshape(-1, 2, 21, 3)
    frames["curvature"] = np.cos(np.outer(times, np.arange(100) / 20))
    return frames


def test_a_version_1_model_scores_as_it_did_when_it_was_made():
    """It has every view and both kinds of voter, so this also fails if the definition of a view drifts."""
    model = Model.load(VERSION_1)
    values = [score.value for score in segment(model, wandering_frames())[0]]
    assert values == pytest.approx(model.tiers["fingerspelling"].about["expected"], abs=1e-3)


@pytest.mark.parametrize("tier", ["fingerspelling", "point"])
def test_a_version_2_model_scores_as_it_did_when_it_was_made(tier):
    """It has the views that version 1 lacks, and a reader of its own with a vote."""
    model, frames = Model.load(VERSION_1.with_name("model-version-2.npz")), wandering_frames()
    frames["head"], frames["head_pose"] = True, np.sin(np.outer(frames["time"], [5, 9, 2, 3, 4])) * [9, 6, 2, 0.1, 0.1]
    values = [score.value for score in segment(model, frames, tier)[0]]
    assert values == pytest.approx(model.tiers[tier].about["expected"], abs=1e-3)


@pytest.mark.parametrize("make", [Model.load, lambda: train([demo_clip()], CLASSIC)])
def test_a_saved_model_scores_the_same(make, tmp_path):
    model = make()
    model.save(tmp_path / "no suffix")
    again = Model.load(tmp_path / "no suffix")
    assert segment(again, demo_clip().frames)[0] == segment(model, demo_clip().frames)[0]
    assert again.digest == model.digest and [path.name for path in tmp_path.iterdir()] == ["no suffix"]


@pytest.mark.parametrize("changes", [{"version": 3}, {"members": [{"view": "elbows", "kind": "network"}]}])
def test_a_newer_model_asks_for_an_upgrade(changes, tmp_path):
    with pytest.raises(SigncamError, match="newer signcam"):
        Model.load(rewritten(tmp_path / "model.npz", **changes))


@pytest.mark.parametrize(
    "changes",
    [
        {"format": "other"},
        {"members": []},
        {"smoothing": {"margin": "wide"}},
        {"arrays": {"0.hidden": np.zeros((3, 3))}},
        {"arrays": {"0.bias": np.array(np.nan)}},
        {"arrays": {"0.bias": np.zeros(3)}},
        {"arrays": {"0.bias": np.array([print], object)}},
    ],
)
def test_a_wrong_model_is_refused_when_it_is_opened(changes, tmp_path):
    with pytest.raises(SigncamError, match="damaged or is not a signcam model"):
        Model.load(rewritten(tmp_path / "model.npz", **changes))


@given(st.floats(0, 0.99), st.binary(max_size=20))
def test_a_cut_file_is_refused(tmp_path_factory, share, tail):
    content, path = VERSION_1.read_bytes(), tmp_path_factory.getbasetemp() / "cut.npz"
    path.write_bytes(content[: int(len(content) * share)] + tail)
    with pytest.raises(SigncamError, match="damaged"):
        Model.load(path)


def test_a_voter_that_has_no_arrays_leaves_the_old_file_alone(tmp_path):
    tier, path = Model.load().tiers["fingerspelling"], tmp_path / "model.npz"
    path.write_text("old")
    with pytest.raises(SigncamError, match="cannot be saved"):
        Model.of(replace(tier, members=(replace(tier.members[0], voter=Estimator(None)),))).save(path)
    assert path.read_text() == "old"
