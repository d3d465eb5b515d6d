"""From clips to a model.

>>> model = train(clips)                                                      # doctest: +SKIP
>>> forest = replace(DEFAULT, estimators={"movement": RandomForestClassifier()})  # doctest: +SKIP
>>> assess(train(clips, forest), other_clips).frame_f1                        # doctest: +SKIP
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from signcam.segmenters.augment import Take
from signcam.segmenters.clips import Clip
from signcam.segmenters.ensemble import fit_members, fit_voter
from signcam.segmenters.examples import Examples, drawn_examples, plain_examples
from signcam.segmenters.metrics import runs_of
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import DEFAULT, Recipe
from signcam.segmenters.self_training import count_rounds, self_train
from signcam.segmenters.ticks import LONGEST_STEP_S
from signcam.trackers.errors import SigncamError
from signcam.trackers.values import Array

Progress = Callable[[float], None]

LEAST_SPANS = 2
LEAST_OTHER_S = 2.0
LATER_DRAWS_SHARE = 0.4
VALIDATION_SHARE = 4  # one stretch in this many
# Long recordings are self-trained on in pieces, as if they were clips, and on no more than two hours of them.
PIECE_S = 30.0
MOST_PIECES = 240
LEAST_PIECE_FRAMES = 16


class Learner:
    """A training set that grows, and the model that it gives."""

    def __init__(self, recipe: Recipe, validation: Sequence[Take]) -> None:
        self.recipe = recipe
        self._rng = np.random.default_rng(recipe.seed)
        self._validation = plain_examples(validation, recipe.estimators)
        self._examples, self._first_frames = Examples.joined([]), 0

    def learn(self, takes: Sequence[Take]) -> Model:
        """Add these frames, retrain, and weigh the views again."""
        members = fit_members(self.recipe.estimators, self._add(takes), self._validation)
        return Model(members, self.recipe.rated, self.recipe.smoothing)

    def refit(self, model: Model, takes: Sequence[Take]) -> Model:
        """Add the validation frames, and retrain. Nothing is then left to weigh the views on, so the weights stay."""
        examples, estimators = self._add(takes), self.recipe.estimators
        voters = (
            fit_voter(estimators[each.view], examples.rows[each.view], examples.targets) for each in model.members
        )
        return replace(model, members=tuple(replace(member, voter=next(voters)) for member in model.members))

    def _add(self, takes: Sequence[Take]) -> Examples:
        recipe, rng = self.recipe, self._rng
        if recipe.draws:
            # The first frames get the full number of draws. Later ones get theirs in proportion, up to a limit.
            frames = sum(int(np.count_nonzero(take.targets)) for take in takes)
            self._first_frames = self._first_frames or frames
            share = min(frames / self._first_frames, 1 if not len(self._examples) else LATER_DRAWS_SHARE)
            new = drawn_examples(takes, recipe.estimators, round(recipe.draws * share), rng)
        else:
            new = plain_examples(takes, recipe.estimators)
        self._examples = Examples.joined([self._examples, new])
        return self._examples.sample(recipe.spelled_share, recipe.max_examples, rng)


def train(clips: Sequence[Clip], recipe: Recipe = DEFAULT, progress: Progress = lambda _: None) -> Model:
    """Learn from the clips' labels, and self-train on the rest. `progress` runs from 0 to 1."""
    labelled = labelled_takes(clips)
    unlabelled = unlabelled_takes(clips)
    training, validation = split(labelled)
    learner, rounds = Learner(recipe, validation), count_rounds(unlabelled, recipe.self_training)
    first = learner.learn(training)
    if not any(member.weight for member in first.members):
        raise SigncamError("No view beats chance on these labels; check them, or label more fingerspelling.")
    model = first
    progress(1 / (rounds + 2))
    steps = self_train(first, unlabelled, learner.learn, recipe.self_training)
    for done, model in enumerate(steps, 2):  # noqa: B007 - the last model is the one that is kept
        progress(done / (rounds + 2))
    if recipe.refit:
        model = learner.refit(model, validation)
    progress(1.0)
    return replace(model, about={"recipe": recipe.name, **describe(clips)})


def labelled_takes(clips: Sequence[Clip]) -> list[Take]:
    """The clips with labels, once it is sure that there are enough to learn from."""
    takes = [Take(clip.frames, clip.targets) for clip in clips if clip.targets.any()]
    spans = sum(bool(take.frames["seen"][a:b].sum() > 2) for take in takes for a, b in runs_of(take.targets > 0))
    other_s = sum(_seconds(take.frames, (take.targets < 0) & take.frames["seen"]) for take in takes)
    missing = []
    if spans < LEAST_SPANS:
        missing.append(f"at least {LEAST_SPANS} fingerspelled spans (found {spans})")
    if other_s < LEAST_OTHER_S:
        missing.append(f"at least {LEAST_OTHER_S:g} seconds that are not fingerspelling (found {other_s:.1f})")
    if missing:
        raise SigncamError(f"There are too few labels to train on: label {' and '.join(missing)}, with a hand in view.")
    return takes


def unlabelled_takes(clips: Sequence[Clip]) -> list[Take]:
    """Pieces of the clips, with a target of 1 on the unlabelled frames that have a hand."""
    takes = [
        Take(clip.frames[piece], free)
        for clip in clips
        for piece in _pieces(clip.frames, PIECE_S)
        if (free := clip.unlabelled[piece] & clip.frames["seen"][piece]).sum() >= LEAST_PIECE_FRAMES
    ]
    return takes[:: max(1, -(-len(takes) // MOST_PIECES))]


def split(takes: Sequence[Take]) -> tuple[list[Take], list[Take]]:
    """The same frames twice: with the labels to train on, and with those to validate on. No span is cut in two."""
    training, validation, counts = [], [], {1: 0, -1: 0}
    for frames, targets in takes:
        held = np.zeros(len(targets), bool)
        spelled = [slice(a, b) for a, b in runs_of(targets > 0) if frames["seen"][a:b].sum() > 2]
        others = np.flatnonzero((targets < 0) & frames["seen"])
        seconds = [others[piece] for piece in _pieces(frames[others], LEAST_OTHER_S / 2)]
        for kind, stretches in ((1, spelled), (-1, seconds)):
            for stretch in stretches:
                held[stretch] = counts[kind] % VALIDATION_SHARE == 1
                counts[kind] += 1
        training.append(Take(frames, targets * ~held))
        validation.append(Take(frames, targets * held))
    return training, validation


def describe(clips: Sequence[Clip]) -> dict[str, object]:
    """How much a model learned from. It names no file and no signer, since models get passed around."""
    seconds = np.sum(
        [[_seconds(c.frames, kind) for kind in (c.targets > 0, c.targets < 0, c.unlabelled)] for c in clips], 0
    )
    names = "spelled_s", "other_s", "unlabelled_s"
    return {"signers": len({clip.signer for clip in clips}), **dict(zip(names, seconds.round(1).tolist(), strict=True))}


def _seconds(frames: Array, chosen: Array) -> float:
    return float(np.minimum(np.diff(frames["time"]), LONGEST_STEP_S)[chosen[:-1]].sum())


def _pieces(frames: Array, seconds: float) -> Iterator[slice]:
    if len(frames):
        starts = np.unique((frames["time"] - frames["time"][0]) // seconds, return_index=True)[1]
        yield from map(slice, starts, [*starts[1:], len(frames)])
