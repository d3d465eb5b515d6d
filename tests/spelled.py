"""The drawn signer as the trackers see it, for tests of what comes after them."""

from dataclasses import replace
from functools import cache

from signcam.analysis.observer import Observer
from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.frames import to_frames
from signcam.segmenters.recipes import DEFAULT
from signcam.segmenters.segmenter import Segmenter, segment
from signcam.segmenters.values import FINGERSPELLING
from signcam.stream.sources.demo import DEMO_SECONDS, DEMO_SPANS, demo_picture

LABELS = (Stretch(0, DEMO_SECONDS, False), *(Stretch(start, end, True) for start, end in DEMO_SPANS))
QUICK = replace(DEFAULT, draws=200)


def observe(picture_at, seconds, fps=30):
    observer = Observer()
    return [observer.observe(picture_at(frame / fps), frame / fps) for frame in range(round(seconds * fps))]


@cache
def demo_observations():
    return tuple(observe(demo_picture, DEMO_SECONDS))


@cache
def demo_clip():
    return Clip.of(demo_observations(), LABELS, "demo", "drawn")


def settled(model, observations):
    segmenter = Segmenter(model)
    scores = [scores for observation in observations for scores in segmenter.update(observation)] + segmenter.finish()
    return [each[FINGERSPELLING] for each in scores]


def spans_in(model, observations):
    return segment(model, to_frames(observations))[1]


def without_reader(model):
    """A model whose spans are its views' alone."""
    tier = model.tiers[FINGERSPELLING]
    return model | model.of(replace(tier, members=tuple(each for each in tier.members if each.view != "letters")))


def silent(model):
    """A model that marks no fingerspelling."""
    tier = model.tiers[FINGERSPELLING]
    return model | model.of(replace(tier, members=tuple(replace(member, weight=0.0) for member in tier.members)))
