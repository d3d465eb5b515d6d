"""Labelled single hands as postures: made right-handed, given their depth, and rid of wrong letters."""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from signcam.core.values import Array
from signcam.segmenters.training.letters import alphabet
from signcam.segmenters.training.letters import anatomy as hand
from signcam.segmenters.training.letters.speller import Shapes

MIRROR = np.array([-1, 1, 1], np.float32)
UPRIGHT = list("ABDEFIKLMNRSTUVW")
NEIGHBOURS, LEAST_AGREEING = 15, 2


def read_handshapes(file: Path, rng: Generator) -> dict[str, Shapes]:
    """Each signer's postures, by letter."""
    with np.load(file) as arrays:
        still = ~np.isin(arrays["letter"], list("JZ"))  # a single frame of these may be any moment of the movement
        hands, letters, signers = (arrays[name][still] for name in ("xyz", "letter", "signer"))
    hands = np.nan_to_num(hands.astype(np.float32))
    for letter in np.unique(letters):
        hands[letters == letter] = _deepened(hands[letters == letter], letter, rng)
    kept = _believed(hands, letters, signers)
    postures, letters, signers = hand.to_postures(hands[kept]), letters[kept], signers[kept]
    return {
        signer: _by_letter(postures[signers == signer], letters[signers == signer]) for signer in np.unique(signers)
    }


def _by_letter(postures: Array, letters: Array) -> Shapes:
    """One signer's postures, turned so that the palm usually faces the camera."""
    if (upright := np.isin(letters, UPRIGHT)).any():
        hand.set_turn(postures, hand.turn_of(postures[upright]).mean().inv() * hand.turn_of(postures))
    return {str(letter): postures[letters == letter] for letter in np.unique(letters)}


def _deepened(hands: Array, letter: str, rng: Generator) -> Array:
    """Each hand or its mirror image, with the depth of the made hands that look most like it."""
    postures = alphabet.make(letter, 3000, rng)
    hand.turn_by(postures, rng.normal((8, 10, 0), (18, 24, 18), (3000, 3)))
    made, both = hand.to_landmarks(postures), np.stack([hands, hands * MIRROR])
    distances = np.stack([cdist(_outlines(each), _outlines(made)) for each in both])
    chosen = distances.min(2).argmin(0), np.arange(len(hands))
    hands, nearest = both[chosen], np.argpartition(distances[chosen], 5)[:, :5]
    hands[..., 2] = (made[..., 2] / _extent(made))[nearest].mean(1) * _extent(hands)
    return hands


def _believed(hands: Array, letters: Array, signers: Array) -> Array:
    """Whether some of the most alike hands of other signers have the same letter."""
    outlines, believed = _outlines(hands), np.zeros(len(hands), bool)
    for signer in np.unique(signers):
        own, others = signers == signer, np.flatnonzero(signers != signer)[::5]
        nearest = np.argsort(cdist(outlines[own], outlines[others]))[:, :NEIGHBOURS]
        believed[own] = (letters[others][nearest] == letters[own, None]).sum(1) >= LEAST_AGREEING
    return believed


def _outlines(hands: Array) -> Array:
    return (hands[..., :2] - hands[..., :2].mean(1, keepdims=True)).reshape(-1, 42) / _extent(hands)


def _extent(hands: Array) -> Array:
    return np.sqrt(hands[..., :2].var(1).sum(1, keepdims=True))
