"""A reader from nothing. Each round's reader finds real words for the next to learn."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from signcam.segmenters.clips import Clip
from signcam.segmenters.letters.language import Language
from signcam.segmenters.letters.reader import Reader
from signcam.segmenters.training.letters.fitting import Schedule, fit, untrained
from signcam.segmenters.training.letters.mining import mine
from signcam.segmenters.training.letters.sources import Sources
from signcam.segmenters.training.letters.speller import Shapes


@dataclass(frozen=True)
class Plan:
    """Each round trains a new network for its `steps`. The reader is the last `networks` of them."""

    steps: tuple[int, ...] = (2000, 4000, 4000, 6000)
    networks: int = 3
    width: int = 128
    sources: Sources = field(default_factory=Sources)
    mines: bool = True
    seed: int = 0


def build(
    clips: Sequence[Clip],
    hints: Mapping[str, Sequence[str]],
    pictured: Mapping[str, Shapes],
    language: Language,
    plan: Plan,
) -> Iterator[Reader]:
    """The reader after each round. `hints` has, by a clip's name, words that may be spelled in it."""
    rng = np.random.default_rng(plan.seed)
    reader: Reader | None = None
    for steps in plan.steps:
        known = [mine(reader, clip, hints.get(clip.name, ())) if reader and plan.mines else clip for clip in clips]
        lessons = plan.sources.lessons(known, pictured, language, reader, rng)
        network = fit(untrained(rng, plan.width), lessons.draw, Schedule(steps), rng)
        about: dict[str, Any] = {"real_words": sum(bool(each.text) for clip in known for each in clip.stretches)}
        reader = Reader((network, *(reader.networks if reader else ()))[: plan.networks], language, about)
        yield reader
