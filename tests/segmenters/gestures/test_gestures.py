from dataclasses import replace

import numpy as np
import pytest

from signcam.core.values import Box, Head
from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.gestures.__main__ import build
from signcam.segmenters.metrics import assess
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import personal
from signcam.segmenters.segmenter import Segmenter
from signcam.segmenters.training.adaptation import adapt
from signcam.segmenters.values import Observation


def wave(time, hertz, seconds):
    return np.sin(2 * np.pi * hertz * (time - 2)) * (2 <= time < 2 + seconds)


def ramp(time, start, seconds=0.4):
    return np.clip((time - start) / seconds, 0, 1)


def heads(yaw=lambda t: 0, pitch=lambda t: 0, lift=lambda t: 0, fps=30, seconds=6):
    """The head rises in the picture as it looks up, or as the camera dips."""
    return [
        Observation(
            t, Head(Box(-0.8 * yaw(t), -0.8 * pitch(t) - lift(t), 100, 120), 25 + yaw(t), 10 + pitch(t), 1), (), None
        )
        for t in np.arange(0, seconds, 1 / fps)
    ]


def marked(observations, model=None):
    segmenter = Segmenter(model or Model.load())
    segmenter.update(*observations)
    segmenter.finish()
    return [(span.tier, span.start, span.end) for span in segmenter.take_spans()]


@pytest.mark.parametrize("fps", [15, 30, 60])
@pytest.mark.parametrize(
    ("tier", "angles", "seconds"),
    [
        ("nod", {"pitch": lambda t: 5 * wave(t, 2, 1.5)}, 1.5),
        ("nod", {"pitch": lambda t: -9 * wave(t, 1 / 0.6, 0.3)}, 0.3),
        ("shake", {"yaw": lambda t: 8 * wave(t, 2.5, 1.2)}, 1.2),
    ],
)
def test_a_gesture_is_one_span_of_its_own_tier(tier, angles, seconds, fps):
    assert marked(heads(**angles, fps=fps)) == [
        (tier, pytest.approx(2, abs=0.35), pytest.approx(2 + seconds, abs=0.35))
    ]


@pytest.mark.parametrize(
    "movement",
    [
        {},
        {"yaw": lambda t: 35 * ramp(t, 2)},
        {"yaw": lambda t: 35 * (ramp(t, 2) - ramp(t, 3))},
        {"pitch": lambda t: -20 * (ramp(t, 2) - ramp(t, 3.5))},
        {"lift": lambda t: 30 * wave(t, 2, 2)},
    ],
    ids=["still", "turn", "glance aside", "glance down", "camera"],
)
def test_what_only_looks_like_a_gesture_is_not_marked(movement):
    assert not marked(heads(**movement))


def test_the_build_gives_tiers_that_tell_the_two_apart():
    assert {tier for tier, *_ in marked(heads(yaw=lambda t: 9 * wave(t, 2, 2)), build(people=25))} == {"shake"}


def test_a_user_can_teach_it_nods_that_are_too_small_for_the_shipped_tier():
    seen = heads(pitch=lambda t: 0.9 * wave(t % 4, 2, 1.5), seconds=32)
    clip = Clip.of(seen, [Stretch(0, 32, False), *(Stretch(start, start + 1.5, True) for start in range(2, 32, 4))])
    adapted = adapt(Model.load(), [replace(clip, frames=clip.frames[:720])], personal("nod"))
    before, after = (
        assess(model, [replace(clip, frames=clip.frames[720:])], "nod").frame_f1 for model in (Model.load(), adapted)
    )
    assert before < 0.3 and after > 0.7
