"""Teaches the reader a signer, from the words that the user has confirmed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from signcam.segmenters.clips import Clip
from signcam.segmenters.letters.reader import Reader
from signcam.segmenters.training.letters.fitting import Schedule, fit
from signcam.segmenters.training.letters.lessons import Mix
from signcam.segmenters.training.letters.sources import Sources

# The signer's letters are spelled into new words, beside the whole alphabet, so that no other letter is forgotten.
SOURCES = Sources(made=0.4, spelled=0.6, signed=0, postures=100, mix=Mix(word=0.3, real=0.1, recombined=0.3))
SCHEDULE = Schedule(steps=40, rate=0.003, decay=0, fresh=6, again=4)


def adapt_reader(reader: Reader, clips: Sequence[Clip], schedule: Schedule = SCHEDULE) -> Reader | None:
    """None if the clips hold no word to learn from, or no other signing to set words in."""
    rng = np.random.default_rng(0)
    lessons = SOURCES.lessons([clip for clip in clips if clip.targets.any()], {}, reader.language, reader, rng)
    if not lessons.is_personal:
        return None
    networks = tuple(fit(network, lessons.draw, schedule, rng) for network in reader.networks)
    return replace(reader, networks=networks, about={**reader.about, "adapted_to_words": len(lessons.timed)})
