"""A hand that spells or counts anything, as `FRAME` records with no picture and no tracker."""

from functools import cache

import numpy as np

from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.frames import FRAME
from signcam.segmenters.training.letters import alphabet, anatomy
from signcam.segmenters.training.letters.motion import Key, perform
from signcam.segmenters.training.letters.scenes import WRIST
from signcam.segmenters.training.letters.speller import MADE_AS, Speller

PAUSE_TICKS = 30


@cache
def taught():
    rng = np.random.default_rng(0)
    return {name: alphabet.make(name, 200, rng, taught=True).mean(0, keepdims=True) for name in alphabet.FORMS}


def frames_of(postures):
    """With a second before and after in which no hand shows."""
    frames = np.zeros(len(postures) + 2 * PAUSE_TICKS, FRAME)
    frames["time"], shown = np.arange(len(frames)) / 30, frames[PAUSE_TICKS:-PAUSE_TICKS]
    hands = anatomy.to_landmarks(postures)
    hands[..., :2] += postures[:, None, anatomy.PALM, WRIST]
    shown["hands"][:, 0], shown["side"], shown["seen"] = hands * 0.62 + (-0.9, 1.4, 0), 1, True
    return frames


def plainly(text, ticks=8, made_as=None):
    """Each letter or digit for so many ticks, as it is taught. A space holds the last one and shifts the hand."""
    keys, shift = [], 0
    for name in text:
        if name == " ":
            keys[-1].ticks, shift = 2.5 * ticks, shift - 0.3
        else:
            keys.append(Key(taught()[(MADE_AS | (made_as or {})).get(name, name)][0].copy(), ticks))
            keys[-1].posture[anatomy.PALM, WRIST] = shift, 0
    keys[-1].ticks += 4
    postures = perform(keys, ticks, 0, np.random.default_rng(0)).postures
    anatomy.turn_by(postures, (10, 15, 0))
    return frames_of(postures)


def naturally(text, seed, pace=9):
    """With the movements of J, Z and double letters, by one of many invented signers."""
    return frames_of(Speller([taught()], pace, np.random.default_rng(seed)).spell(text).postures)


def one_after_another(parts):
    frames = np.concatenate(parts)
    frames["time"] = np.arange(len(frames)) / 30
    return frames


def clip_of(words, **manner):
    """These words with their labels, and counting between them that is labelled as not fingerspelling."""
    parts = [each for word in words for each in (plainly(word, **manner), plainly("134"))]
    edges, stretches = np.cumsum([0, *map(len, parts)]) / 30, []
    for word, start, middle, end in zip(words, edges[::2], edges[1::2], edges[2::2], strict=False):
        stretches += [Stretch(start + 1, middle - 1, True, word), Stretch(middle - 1, end + 1, False)]
    return Clip(one_after_another(parts), tuple(stretches))
