"""python -m signcam.segmenters.gestures OUT.npz"""

import sys
from dataclasses import replace

import numpy as np

from signcam.segmenters.clips import Clip
from signcam.segmenters.gestures.synthesis import invent
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import GESTURES
from signcam.segmenters.training import train

PEOPLE, SECONDS = 900, 20


def build(people: int = PEOPLE) -> Model:
    rng = np.random.default_rng(0)
    movements = [invent(SECONDS, rng) for _ in range(people)]
    clips, model = [Clip.of(movement.observations()) for movement in movements], Model({})
    for tier, recipe in GESTURES.items():
        labelled = zip(clips, movements, strict=True)
        model |= train([replace(clip, stretches=tuple(each.stretches[tier])) for clip, each in labelled], recipe)
    return model


if __name__ == "__main__":
    build().save(sys.argv[1])
