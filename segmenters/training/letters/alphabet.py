"""The manual alphabet and the digits as joint angles: each as it is taught, and as fluent signers make it.

Pictures of learners show only the first form, and a tracker's depth is too flat to turn them far.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from signcam.core.values import Array
from signcam.segmenters.training.letters import anatomy as hand

Triple = tuple[float, float, float]

BASES = np.array([(0.3, 0.22, 0.12), (0.35, 1.01, 0), (0.11, 1.02, -0.02), (-0.12, 0.96, 0), (-0.34, 0.85, 0.04)])
FINGER_BONES = np.array([(0.43, 0.26, 0.22), (0.47, 0.3, 0.24), (0.43, 0.28, 0.23), (0.34, 0.22, 0.2)])
THUMB_BONES = np.array([0.42, 0.4, 0.32])
# Degrees of bend at a finger's three joints, from the knuckle out.
BENDS = {
    "|": (5, 3, 0),  # straight
    "/": (28, 8, 3),  # leaning
    "-": (68, 12, 5),  # level
    "(": (14, 30, 18),  # curved
    "c": (26, 45, 25),
    "o": (40, 68, 35),  # round
    "?": (15, 65, 52),  # hooked
    "e": (12, 102, 58),  # clawed
    "n": (48, 55, 22),  # draped
    "m": (55, 92, 25),  # draped closely
    "u": (48, 105, 38),  # loosely shut
    "a": (66, 108, 28),  # shut, with the tips flat
    "s": (72, 108, 58),  # shut
    "v": (92, 85, 35),  # shut, and dropped at the knuckle
}
TOGETHER, LOOSE, APART = (-1, 0, 1, 0), (5, 0, -4, -13), (15, 1, -13, -28)
VEE, THREE, CROSSED, LITTLE_OUT = (17, -9, 0, 0), (17, 0, -15, 0), (-10, 10, 0, 0), (0, 0, 0, -16)


class Form(NamedTuple):
    """The thumb's tip is at `tip` from the landmark `at`. `turn` is the wrist's bend, twist and lean in degrees."""

    fingers: str
    at: int
    tip: Triple
    splay: tuple[int, ...] = TOGETHER
    turn: Triple = (0, 0, 0)


BESIDE, OUT, AJAR = (0, (0.62, 1.28, 0.25)), (0, (1.25, 0.8, 0.3)), (0, (0.85, 1.1, 0.4))
ACROSS, BEFORE, OPPOSITE = (0, (-0.05, 0.92, 0.3)), (0, (0.32, 0.88, 0.45)), (0, (0.6, 0.8, 0.8))
ON_MIDDLE, ON_RING = (11, (0.04, 0.08, 0.14)), (15, (0.06, 0.08, 0.12))
PINCH = (0.03, -0.08, 0.02)

FORMS = {
    "A": [Form("aaaa", *BESIDE), Form("aaaa", *AJAR), Form("uaaa", *AJAR), Form("avvv", *BESIDE)],
    "B": [Form("||||", *ACROSS), Form("||||", *BEFORE), Form("||||", *OPPOSITE), Form("////", *BEFORE)],
    "C": [
        Form("cccc", *OPPOSITE, turn=(0, 40, 0)),
        Form("((((", *OPPOSITE, LOOSE, (5, 10, 0)),
        Form("ccc(", 0, (0.85, 0.8, 0.65), LOOSE, (5, 10, 0)),
        Form("((uu", *OPPOSITE, LOOSE, (5, 10, 0)),
        Form("///|", 0, (0.95, 0.7, 0.65), LOOSE, (0, 10, 0)),
    ],
    "D": [
        Form("|ooo", 12, PINCH, turn=(0, 15, 0)),
        Form("|ouu", 12, PINCH),
        Form("|oss", 12, PINCH),
        Form("|uuu", 12, PINCH),
        Form("|oc(", 12, PINCH),
    ],
    "E": [
        Form("eeee", 16, (0, -0.14, 0.03)),
        Form("eeee", *BEFORE),
        Form("????", *BEFORE),
        Form("?eee", 0, (0.65, 0.78, 0.5)),
        Form("eeuu", 12, (0.05, -0.16, 0.05)),
        Form("?ess", 0, (0.5, 0.8, 0.5)),
    ],
    "F": [Form("o|||", 8, PINCH, LOOSE), Form("o/||", 8, PINCH, APART), Form("n/||", 8, (0.1, -0.15, 0), LOOSE)],
    "G": [
        Form("/sss", 6, (0.2, 0, 0.15), turn=(5, 135, 70)),
        Form("-vvv", 7, (0.15, -0.25, 0.1), turn=(5, 95, 35)),
        Form("/vvv", *AJAR, turn=(10, 100, 45)),
        Form("/sss", *OUT, turn=(0, 120, 55)),
        Form("-vvv", *AJAR, turn=(15, 45, 10)),
        Form("/mmm", *AJAR, turn=(20, 90, 50)),
    ],
    "H": [
        Form("||uu", *ON_RING, turn=(0, 140, 75)),
        Form("//uu", *ON_RING, turn=(5, 115, 50)),
        Form("//ss", 0, (0.3, 1.15, 0.5), LOOSE, (10, 95, 40)),
        Form("--ss", *ON_RING, turn=(10, 75, 20)),
        Form("//mm", 0, (0.3, 1.25, 0.45), turn=(25, 100, 50)),
    ],
    "I": [
        Form("sss|", *ON_MIDDLE),
        Form("aaa|", *BESIDE),
        Form("uuu|", 7, (0.12, 0.05, 0.08)),
        Form("mmu|", *BEFORE),
        Form("eeu/", 0, (0.7, 0.9, 0.5)),
    ],
    "K": [
        Form("|/ss", 10, (0.12, 0, 0.08), VEE),
        Form("|-vv", 10, (0.1, 0, 0.03), turn=(0, 15, 0)),
        Form("|nvv", 10, (0.12, -0.05, 0.05)),
        Form("|-ss", *AJAR, turn=(5, 15, 0)),
    ],
    "L": [Form("|aaa", *OUT), Form("|uuu", *OUT), Form("|vvv", 0, (1.1, 0.85, 0.55)), Form("|mmu", *OUT)],
    "M": [
        Form("mmms", 18, (0.1, 0.08, -0.08)),
        Form("mmmv", 0, (0.05, 1.05, 0.3)),
        Form("nnnv", 0, (0.1, 1.05, 0.35)),
        Form("nnnn", 0, (0.15, 1.1, 0.3)),
        Form("---v", 0, (0.1, 1.0, 0.35)),
    ],
    "N": [
        Form("mmss", 14, (0.12, 0.12, -0.08)),
        Form("mmvv", 0, (0.2, 1.1, 0.32)),
        Form("nnvv", 0, (0.22, 1.1, 0.35)),
        Form("ccss", 0, (0.25, 1.1, 0.35)),
        Form("--vv", 0, (0.25, 1.05, 0.4)),
    ],
    "O": [
        Form("oooo", 8, (-0.08, -0.08, 0), turn=(0, 35, 0)),
        Form("oooo", 8, (-0.05, -0.08, 0)),
        Form("oooc", 8, PINCH),
        Form("nnnn", 12, PINCH, turn=(0, 10, 0)),
        Form("oouu", 8, (-0.08, -0.08, 0)),
    ],
    "P": [
        Form("|-vv", 10, (0.1, 0, 0.03), turn=(75, 35, 20)),
        Form("|-ss", 10, (0.1, 0, 0.03), turn=(60, 55, 15)),
        Form("/-vv", 10, (0.12, 0, 0.03), turn=(45, 15, 5)),
        Form("|-vv", *AJAR, turn=(50, 30, 10)),
        Form("|---", 10, (0.1, 0, 0.03), turn=(35, 50, 30)),
        Form("|-nn", 10, (0.1, 0, 0.03), turn=(20, 70, 45)),
    ],
    "Q": [
        Form("-sss", 0, (0.5, 0.7, 0.95), turn=(75, 30, 15)),
        Form("-vvv", 0, (0.75, 0.7, 0.8), turn=(55, 20, 10)),
        Form("nvvv", 0, (0.9, 0.7, 0.65), turn=(35, 10, 5)),
    ],
    "R": [
        Form("/|uu", *ON_RING, CROSSED),
        Form("||uu", *BEFORE, CROSSED),
        Form("/|oo", 16, PINCH, CROSSED),
        Form("/|uc", 0, (0.7, 0.8, 0.6), CROSSED),
    ],
    "S": [Form("ssss", *ON_MIDDLE), Form("ssss", 7, (0, 0.1, 0.14)), Form("usss", *ON_MIDDLE)],
    "T": [
        Form("msss", 10, (0.14, 0.15, -0.05)),
        Form("nvvv", 10, (0.18, 0.15, -0.03)),
        Form("/vvv", 0, (0.45, 1.25, 0.35)),
        Form("-vvv", 0, (0.42, 1.2, 0.4)),
        Form("csss", 0, (0.42, 1.25, 0.35)),
    ],
    "U": [Form("||uu", *ON_RING), Form("||uu", *BEFORE), Form("||oo", 16, PINCH), Form("//ss", *ON_RING)],
    "V": [Form("||uu", *ON_RING, VEE), Form("||ss", *BEFORE, VEE), Form("/|oo", 16, PINCH, VEE)],
    "W": [Form("|||u", 20, PINCH, THREE), Form("||/o", 20, PINCH, THREE), Form("|||m", *BEFORE, THREE)],
    "X": [Form("?sss", *ON_MIDDLE), Form("?vvv", *ON_MIDDLE, turn=(10, 25, 0)), Form("?ooo", 12, PINCH)],
    "Y": [
        Form("aaa|", *OUT, LITTLE_OUT),
        Form("aaa|", *OUT, LITTLE_OUT, (35, 0, 0)),
        Form("mm-|", *OUT, LITTLE_OUT, (25, 0, 0)),
        Form("vvv/", *AJAR, LITTLE_OUT, (45, 0, 0)),
    ],
    "Z": [Form("|sss", *ON_MIDDLE, turn=(25, 0, 0)), Form("/vvv", *ON_MIDDLE, turn=(20, 0, 0))],
    # 0, 2, 6 and 9 are made as O, V, W and F are.
    "1": [Form("|sss", *ON_MIDDLE)],
    "3": [Form("||aa", *OUT, VEE), Form("||uu", *OUT, VEE)],
    "4": [Form("||||", *ACROSS, APART), Form("||||", *BEFORE, APART)],
    "5": [Form("||||", *OUT, APART)],
    "7": [Form("||o|", 16, PINCH, APART), Form("|/n/", 16, PINCH, APART)],
    "8": [Form("|o||", 12, PINCH, APART), Form("|n/|", 12, PINCH, APART)],
}


def make(name: str, count: int, rng: Generator, taught: bool = False) -> Array:
    """Postures of a letter or digit: its forms, blends of two of them, and each a little different."""
    forms = FORMS[name][: 1 if taught else None]
    made = np.concatenate([_postures(form, count, rng) for form in forms])
    one, other = rng.choice(made, (2, count))
    return one + (other - one) * rng.beta(0.4, 1, (count, 1, 1)).astype(np.float32)


def _postures(form: Form, count: int, rng: Generator) -> Array:
    postures = np.zeros((count, 6, 12), np.float32)
    postures[:, hand.DIGITS, hand.BASE], postures[:, hand.PALM, hand.TURN] = BASES, (0, 0, 0, 1)
    fingers = postures[:, hand.FINGERS]
    bends = np.array([BENDS[mark] for mark in form.fingers], float)
    bends = bends + rng.normal(0, 6, (count, 1, 3)) * (0.5 + bends / 90) + rng.normal(0, 4, (count, 4, 3))
    fingers[..., hand.BEND], fingers[..., hand.LENGTH] = np.radians(bends), FINGER_BONES
    # Fingers lean towards the middle of the palm as they close.
    closing = np.clip(bends.cumsum(-1) / 160, 0, 1) * np.array([-7, 2, 9, 17])[:, None]
    splay = np.multiply(form.splay, rng.normal(1, 0.2, (count, 1))) + rng.normal(0, 2, (count, 4))
    fingers[..., hand.SPLAY] = np.radians(closing + splay[..., None] + rng.normal(0, 3, (count, 1, 1)))

    anchors = hand.to_landmarks(postures)[:, form.at] * hand.UPRIGHT
    tips = anchors + form.tip + rng.normal(0, 0.04 if form.at else 0.07, (count, 3))
    postures[:, hand.THUMB, hand.BONES] = _thumb(tips - BASES[0], rng).reshape(count, 9)
    hand.set_turn(postures, hand.turning(form.turn + rng.normal(0, 4 + np.abs(form.turn) / 7, (count, 3))))
    return postures


def _thumb(reach: Array, rng: Generator) -> Array:
    """Three bones that reach so far, bowed away from the palm."""
    distance = np.linalg.norm(reach, axis=1, keepdims=True)
    along = reach / distance
    bow = rng.normal((1, -0.3, 0.35), 0.25, reach.shape)
    bow -= along * (bow * along).sum(1, keepdims=True)
    bow /= np.linalg.norm(bow, axis=1, keepdims=True)
    first, middle, last = THUMB_BONES
    angles = np.arccos(np.clip((distance - middle) / (first + last), 0, 0.98)) * (first / last) ** np.array(
        [-0.5, 0, 0.5]
    )
    angles = angles * (1, 0, -1) + rng.normal(0, 0.1, angles.shape)
    bones = THUMB_BONES[:, None] * (
        along[:, None] * np.cos(angles)[..., None] + bow[:, None] * np.sin(angles)[..., None]
    )
    return bones + (reach - bones.sum(1))[:, None] / 3
