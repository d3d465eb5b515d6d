"""Real words and real handshapes, found in footage by a reader that has not been told what the footage says."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.letters.alignment import letter_ticks
from signcam.segmenters.letters.decoding import to_chances, unbroken
from signcam.segmenters.letters.network import softmax
from signcam.segmenters.letters.reader import Reader
from signcam.segmenters.letters.sightings import to_sightings
from signcam.segmenters.letters.symbols import SYMBOLS, spelled
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import DEFAULT, READER_VOTE
from signcam.segmenters.segmenter import segment
from signcam.segmenters.tiers.spans import runs_of
from signcam.segmenters.training.letters import anatomy as hand
from signcam.segmenters.training.letters.footage import Footage, Word
from signcam.segmenters.training.letters.speller import Shapes
from signcam.segmenters.views.ticks import to_ticks

SURE_WORD, SURE_SPAN, SURE_SHAPE = 0.35, 0.85, 0.8
SHORTEST_WORD = 4  # shorter ones are read by chance too often
CLEAR_S = 0.5  # what is this far from anything that looks like spelling is not spelling
APPROACH_S = 0.07
USUAL_TURN = (15, 22, 0)
SIDEWAYS = list("GHPQ")


def mine(reader: Reader, clip: Clip, hints: Sequence[str]) -> Clip:
    """The clip with what the reader is sure of added to its labels. `hints` are words that may be spelled in it."""
    model = Model({DEFAULT.tier.name: replace(DEFAULT.tier, members=(READER_VOTE,))}, reader)
    scores, spans = segment(model, clip.frames, words=[each for each in hints if len(each) >= SHORTEST_WORD])
    stretches, times = list(clip.stretches), clip.frames["time"]
    for span in spans:
        sure = span.reading and span.reading.confidence > SURE_WORD and len(span.value) >= SHORTEST_WORD
        found = Stretch(span.start - APPROACH_S, span.end + APPROACH_S, True, span.value if sure else "")
        if clip.unlabelled[clip.frames_in(found)].all():
            stretches += [found] * bool(sure or span.confidence > SURE_SPAN)
        for place, known in enumerate(clip.stretches):
            same = max(abs(known.start - found.start), abs(known.end - found.end)) < 0.3
            if same and known.present and not known.text:
                stretches[place] = replace(known, text=found.text)
    doubtful = np.array([-np.inf, *(score.time for score in scores if score.value > -0.5), np.inf])
    after = doubtful.searchsorted(times)
    clear = np.minimum(doubtful[after] - times, times - doubtful[after - 1]) > CLEAR_S
    others = [Stretch(times[start], times[stop - 1], False) for start, stop in runs_of(clear & clip.unlabelled)]
    return replace(clip, stretches=(*stretches, *others))


def words_in(clip: Clip, footage: Footage, reader: Reader | None) -> list[Word]:
    """The clip's fingerspelling. With a reader, each letter of a known word gets its time."""
    words = [Word(footage, each.start, each.end, spelled(each.text)) for each in clip.stretches if each.present]
    return [_aligned(word, clip, reader) if reader and word.text else word for word in words if word.is_shown()]


def _aligned(word: Word, clip: Clip, reader: Reader) -> Word:
    frames = clip.frames[clip.frames_in(Stretch(word.start - 1, word.end + 0.5, True))]
    ticks, clock = to_ticks(frames)
    times = np.interp(np.arange(len(ticks)), clock, frames["time"])
    inside, letters = (times >= word.start) & (times <= word.end), word.text.replace(" ", "")
    if inside.sum() < 2 * len(letters):
        return replace(word, text="")
    chances = unbroken(to_chances(reader.read_out(to_sightings(ticks))[inside])) + 1e-6
    return replace(word, times=tuple(times[inside][letter_ticks(chances, letters)]))


def spelled_shapes(words: Iterable[Word]) -> Shapes:
    """The postures in which these words' letters were made."""
    found = [
        (letter, word.footage.postures[word.footage.times[:-1].searchsorted(time + lag)])
        for word in words
        for letter, time in zip(word.text.replace(" ", ""), word.times, strict=False)
        for lag in (-0.02, 0.02)
    ]
    return _by_letter(np.array([each for _, each in found]), np.array([each for each, _ in found])) if found else {}


def signed_shapes(reader: Reader, clips: Iterable[Clip]) -> Shapes:
    """Many signs pass through a letter's shape, so any signing shows how a tracker sees the alphabet."""
    hands = np.concatenate([clip.frames["hands"][clip.frames["seen"], 0] for clip in clips])
    chances = softmax(reader.networks[0].single_hands(hands[..., :2].swapaxes(1, 2).reshape(-1, 42)))
    letters, postures = np.array(list(SYMBOLS))[chances.argmax(1)], hand.to_postures(hands)
    upright = (hand.turn_of(postures) * hand.turning(USUAL_TURN).inv()).magnitude() < 0.8
    across = np.isin(letters, SIDEWAYS) & (hands[:, 6, 0] > hands[:, 0, 0])
    kept = (chances.max(1) > SURE_SHAPE) & (upright | across)
    return {name: each for name, each in _by_letter(postures[kept], letters[kept]).items() if len(each) >= 4}


def _by_letter(postures: Array, letters: Array) -> Shapes:
    hand.set_turn(postures, hand.turning(USUAL_TURN).inv() * hand.turn_of(postures))
    return {str(letter): postures[letters == letter] for letter in np.unique(letters) if letter not in "JZ"}
