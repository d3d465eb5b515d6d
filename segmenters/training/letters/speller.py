"""Invented spelling and counting: the postures that one signer aims at, and for how long."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from signcam.core.values import Array
from signcam.segmenters.training.letters import anatomy as hand
from signcam.segmenters.training.letters.motion import Key, perform
from signcam.segmenters.training.letters.scenes import POSED, SPELLING, WRIST, Scene

Shapes = Mapping[str, Array]  # postures to choose from, by letter or digit

MADE_AS = {"J": "I", "0": "O", "2": "V", "6": "W", "9": "F"}
# Ticks a letter in the middle of a word, least and most, and how often: fluent signers, teachers and learners.
PACES, PACE_SHARES = ((2.8, 7.0), (7.0, 15.0), (15.0, 65.0)), (0.74, 0.2, 0.06)
SLOWER = dict.fromkeys("GHPQ", 1.35) | dict.fromkeys("KXYWFCD", 1.15) | dict.fromkeys("EIAO", 0.9)
# The letters in which a digit is free to keep its last shape, or to take its next one early.
FREE = {hand.THUMB: "BCEGHIKPRUVW", hand.RING: "CDEGKLOPQRUX", hand.LITTLE: "ACDEGHKLMNOPQRSTUVX"}
# The fingers that must lift to let the thumb in or out.
OVER_THUMB = {"T": 1, "N": 2, "M": 3, "E": 4, "O": 4, "S": 4}


def any_pace(rng: Generator) -> float:
    return float(np.exp(rng.uniform(*np.log(PACES[rng.choice(len(PACES), p=PACE_SHARES)]))))


class Speller:
    """One invented signer, with a pace, a viewpoint and habits."""

    def __init__(self, shapes: Sequence[Shapes], pace: float, rng: Generator) -> None:
        """The first set of shapes that has a letter is mostly used."""
        self._shapes, self.pace, self._rng = shapes, pace, rng
        self._haste = float(np.clip((9 - self.pace) / 5, 0.1, 1)) * rng.uniform(0.3, 1.3)
        self._bounce = rng.normal((0, 0.12), 0.1) * (rng.random() < 0.4) * (self.pace > 7)
        self._relaxes = self.pace > 12 and rng.random() < 0.5
        self._loose = self._haste * rng.uniform(0.1, 0.7)
        self._view = rng.normal((11, 20, 0), (13, 17, 11))

    def spell(self, text: str) -> Scene:
        keys: list[Key] = []
        for word in text.split():
            keys += [*self._pause(keys[-1]), *self._word(word)] if keys else self._word(word)
        scene = self._perform(keys)
        scene.marks[:, SPELLING] = scene.marks[:, POSED] * (len(text) > 1)
        return scene._replace(text=text)

    def sign(self, names: str) -> Scene:
        """The same movements where they are no word: a number, or a sign that opens and closes."""
        keys = self._word(names)
        if self._rng.random() < 0.3:  # the palm faces the signer
            for key in keys:
                if key.symbol not in ("6", "7", "8", "9"):
                    hand.turn_by(key.posture, (0, 140, 0))
        scene = self._perform([Key(key.posture, key.ticks) for key in keys])
        scene.marks[:, :SPELLING] = np.nan
        return scene

    def shape(self, name: str) -> Array:
        name, rng = MADE_AS.get(name, name), self._rng
        sets = [shapes[name] for shapes in self._shapes if name in shapes]
        one, other = (each[rng.integers(len(each))] for each in (sets[0], sets[rng.integers(len(sets))]))
        posture = one + (other - one) * np.float32(rng.beta(0.4, 0.8))
        if name in FREE[hand.THUMB] and rng.random() < self._loose:
            posture[hand.THUMB] += (self.shape("L")[hand.THUMB] - posture[hand.THUMB]) * rng.uniform(0.2, 0.95)
        if name in FREE[hand.RING] and rng.random() < self._loose:
            posture[hand.RING : hand.PALM, hand.BEND] *= 1 - rng.uniform(0, 0.5) * np.array([[0.7], [1]])
        if name in "GHPQ":
            hand.turn_by(posture, rng.normal((5, -5, 0), (14, 12, 10)))
        return posture

    def _word(self, word: str) -> list[Key]:
        rng = self._rng
        keys: list[Key] = []
        ticks = self.pace * np.exp(rng.normal(0, 0.26, len(word))) * [SLOWER.get(letter, 1) for letter in word]
        ticks[0] += rng.uniform(-1.5, 3)
        ticks[-1] += rng.gamma(1.5, 2.6)
        postures = self._coarticulated(word)
        postures[:, hand.PALM, WRIST] = np.cumsum(rng.normal((-0.02, 0), 0.12 * rng.random(), (len(word), 2)), 0)
        aside = 2 * np.linalg.norm(postures[:, hand.PALM, :3], axis=1, keepdims=True)  # the wrist goes with its turn
        postures[:, hand.PALM, WRIST] += aside * (rng.normal((-0.3, -0.15), 0.3) + rng.normal(0, 0.15, (len(word), 2)))
        for place, letter in enumerate(word):
            key = Key(postures[place], ticks[place], letter)
            if 0 < place < len(word) - 1 and rng.random() < 0.035 * self._haste:  # all but left out
                key.ticks = rng.uniform(1, 2)
            if place and letter == word[place - 1] and letter not in "JZ":
                keys += self._again(keys[-1], key, postures[place + 1 :])
            else:
                keys += self._on_the_way(keys[-1], key) if keys else []
                keys += self._traced(key) if letter in "JZ" else [key]
        return keys

    def _coarticulated(self, word: str) -> Array:
        """Each letter's posture, drawn towards its neighbours'."""
        rng, postures = self._rng, np.stack([self.shape(letter) for letter in word])
        pull = np.repeat(rng.beta(0.7, 9, (2, len(word), 1)), 6, 2)
        pull[..., hand.PALM] = rng.beta(1, 4, (2, len(word)))
        for digit, letters in FREE.items():
            free = np.array([letter in letters for letter in word])
            pull[..., digit] += free * rng.beta(0.5, 2.2, (2, len(word)))
        pull = (self._haste * pull / np.maximum(pull.sum(0), 1)).astype(np.float32)[..., None]
        steps = np.diff(postures, axis=0)
        postures[1:] -= steps * pull[0, 1:]
        postures[:-1] += steps * pull[1, :-1]
        lag = min(self._haste * rng.beta(0.7, 1.5), 0.8)
        for place in range(1, len(word)):  # a hand that has turned for G, H, P or Q is slow to turn back
            if word[place] not in "GHPQ":
                turns = postures[:, hand.PALM, hand.TURN]
                turns[place] += (turns[place - 1] - turns[place]) * lag
        return postures

    def _on_the_way(self, last: Key, key: Key) -> list[Key]:
        """Fingers lift before they close over the thumb. A learner's open between letters, or the arm beats time."""
        rng, lifted = self._rng, OVER_THUMB.get(key.symbol, 0)
        if last.symbol in list("MNT") and key.symbol in list("AEIMNOSTY"):
            lifted = max(lifted, OVER_THUMB[last.symbol])
        lifts = lifted and rng.random() < (0.75 if key.symbol in "MNT" else 0.35)
        if not (lifts or self._relaxes or self._bounce.any()):
            return []
        posture = last.posture + (key.posture - last.posture) * np.float32(rng.uniform(0.5, 1))
        fingers = slice(hand.INDEX, hand.INDEX + (4 if self._relaxes else lifted * lifts))
        posture[fingers, hand.BEND] *= rng.uniform(0.1, 0.7) if key.symbol in "MNT" else rng.uniform(0.4, 0.85)
        posture[hand.PALM, WRIST] -= self._bounce
        ticks = min(rng.uniform(0.7, 2) + self.pace * rng.uniform(0.1, 0.3), 12)
        key.ticks = max(key.ticks - ticks / 2, 1)
        return [Key(posture, ticks)]

    def _again(self, last: Key, key: Key, later: Array) -> list[Key]:
        """A double letter slides outwards, bounces, opens a little, or is only held."""
        rng, middle = self._rng, Key(last.posture.copy(), min(self.pace * 0.6, 8))
        key.posture = last.posture.copy()
        way = (
            "hold"
            if rng.random() < 0.4 * self._haste
            else rng.choice(["slide", "bounce", "open"], p=(0.45, 0.17, 0.38))
        )
        if way == "slide" or rng.random() < 0.3:
            slide = rng.normal((-0.55, 0.03), (0.2, 0.1)) * (1 - 0.45 * self._haste)
            for posture, share in ((middle.posture, 0.5), (key.posture, 1), (later, 0.8)):
                posture[..., hand.PALM, WRIST] += slide * share
        if way == "bounce":
            middle.posture[hand.PALM, WRIST] -= rng.normal((0, 0.22), 0.08)
            hand.turn_by(middle.posture, (-rng.uniform(5, 25), 0, 0))
        elif way == "open":
            opened = slice(hand.INDEX, hand.INDEX + OVER_THUMB.get(key.symbol, 4))
            middle.posture[opened, hand.BEND] *= rng.uniform(0.3, 0.75)
            if key.symbol in "LBFR":
                middle.posture[hand.INDEX, hand.BEND] += rng.uniform(0, 0.6)
        last.ticks, key.ticks = last.ticks * 0.8, key.ticks * rng.uniform(0.9 - 0.5 * self._haste, 1)
        return [key] if way in ("slide", "hold") else [middle, key]

    def _traced(self, key: Key) -> list[Key]:
        """J dips and twists. Z is drawn by the arm, the wrist or both."""
        rng, stroke = self._rng, np.clip(self.pace * 0.55, 2.5, 8)
        if key.symbol == "J":
            turns = np.array([(0, 0, 0), (50, 35, 5), (25, 115, 35), (0, 150, 20)]) * rng.uniform(0.55, 1.1)
            path = np.array([(0, 0), (-0.1, 0.3), (0, 0.5), (0.25, 0.35)]) * rng.uniform(0, 1.5)
        else:
            turns = np.array([(0, 0, 12), (0, -10, -18), (25, 10, 15), (25, -10, -18)]) * rng.uniform(0.2, 1.5)
            path = np.array([(0, 0), (-1, 0), (-0.1, 0.6), (-1, 0.65)]) * rng.uniform(0.2, 1.1)
        postures = np.repeat(key.posture[None], 4, 0)
        hand.turn_by(postures, turns + rng.normal(0, 5, (4, 3)))
        postures[:, hand.PALM, WRIST] += path
        ticks = stroke * rng.uniform(0.7, 1.3, 4) + (0, 0, 0, max(key.ticks - 2 * stroke, 0))
        return [Key(*each) for each in zip(postures, ticks, ("", "", key.symbol, ""), strict=True)]

    def _pause(self, last: Key) -> list[Key]:
        """Between two words the last letter is held, and the hand may also relax or shift."""
        rng, posture = self._rng, last.posture.copy()
        last.ticks += rng.uniform(0.5, 3)
        if rng.random() < 0.45:
            return [Key(posture, 1, " ")]
        posture[hand.DIGITS] += (self.shape(rng.choice(list("C5O")))[hand.DIGITS] - posture[hand.DIGITS]) * rng.random()
        posture[hand.PALM, WRIST] += rng.normal(0, 0.3, 2)
        return [Key(posture, rng.uniform(2, 7), " ")]

    def _perform(self, keys: Sequence[Key]) -> Scene:
        postures = np.stack([key.posture for key in keys])
        hand.turn_by(postures, self._rng.normal(0, 4, (len(keys), 3)))
        hand.turn_by(postures, self._view)
        turned = [replace(key, posture=posture) for key, posture in zip(keys, postures, strict=True)]
        return perform(turned, self.pace, self._haste, self._rng)
