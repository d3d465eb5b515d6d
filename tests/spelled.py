"""The drawn signer as the trackers see it, for tests of what comes after them."""

from dataclasses import replace
from functools import cache

from signcam.analysis.analyzer import Observer
from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.recipes import DEFAULT
from signcam.segmenters.segmenter import Segmenter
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
    return [score for observation in observations for score in segmenter.update(observation)] + segmenter.finish()
