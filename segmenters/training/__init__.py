"""From clips to a model, with any scikit-learn classifier on each view:

forest = replace(DEFAULT, estimators={"movement": RandomForestClassifier(), "handshape": SVC()})
print(assess(train(clips, forest), other_clips).frame_f1)
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from signcam.core.errors import SigncamError
from signcam.segmenters.clips import Clip
from signcam.segmenters.letters.reader import Reader
from signcam.segmenters.model import Model, shipped_reader
from signcam.segmenters.recipes import DEFAULT, Recipe
from signcam.segmenters.tiers.tier import Tier
from signcam.segmenters.training.augment import Take
from signcam.segmenters.training.ensemble import fit_members, fit_voter, reader_vote
from signcam.segmenters.training.examples import Examples, drawn_examples, plain_examples
from signcam.segmenters.training.self_training import self_train
from signcam.segmenters.training.splits import count_spans, describe, labelled_takes, split, unlabelled_takes

Progress = Callable[[float], None]

# Frames that are added later get draws in proportion to their number, up to this share of the first frames' draws.
LATER_DRAWS_SHARE = 0.5


class Learner:
    """A training set that grows, and the tier that it gives."""

    def __init__(self, recipe: Recipe, validation: Sequence[Take], reader: Reader | None = None) -> None:
        self.recipe = recipe
        self._reading = (
            reader_vote(reader or shipped_reader(), validation, recipe.reader_share) if recipe.reader_share else None
        )
        self._rng = np.random.default_rng(recipe.seed)
        self._validation = plain_examples(validation, recipe)
        self._examples, self._first_frames = Examples.joined([]), 0

    def learn(self, takes: Sequence[Take]) -> Tier:
        """Add these frames, retrain, and weigh the views again."""
        members = fit_members(self.recipe.estimators, self._add(takes), self._validation)
        if reading := self._reading:
            members = (*(replace(each, weight=each.weight * (1 - reading.weight)) for each in members), reading)
        return replace(self.recipe.tier, members=members)

    def refit(self, tier: Tier, takes: Sequence[Take]) -> Tier:
        """Add the validation frames, and retrain. Nothing is then left to weigh the views on, so the weights stay."""
        examples, estimators = self._add(takes), self.recipe.estimators
        voters = {view: fit_voter(each, examples.rows[view], examples.targets) for view, each in estimators.items()}
        return replace(
            tier, members=tuple(replace(each, voter=voters.get(each.view, each.voter)) for each in tier.members)
        )

    def _add(self, takes: Sequence[Take]) -> Examples:
        recipe, rng = self.recipe, self._rng
        if recipe.draws:
            frames = sum(int(np.count_nonzero(take.targets)) for take in takes)
            self._first_frames = self._first_frames or frames
            share = min(frames / self._first_frames, 1 if not len(self._examples) else LATER_DRAWS_SHARE)
            new = drawn_examples(takes, recipe, round(recipe.draws * share), rng)
        else:
            new = plain_examples(takes, recipe)
        self._examples = Examples.joined([self._examples, new])
        return self._examples.sample(recipe.positive_share, recipe.max_examples, rng)


def train(
    clips: Sequence[Clip], recipe: Recipe = DEFAULT, progress: Progress = lambda _: None, reader: Reader | None = None
) -> Model:
    """Learn from the clips' labels, and self-train on the rest. `progress` runs from 0 to 1.

    The model reads letters with the given `reader`, or with the shipped one.
    """
    labelled = labelled_takes(clips, recipe.tier, least_spans=2)  # one to train on, one to validate on
    unlabelled = unlabelled_takes(clips, recipe.tier)
    training, validation = split(labelled)
    # A good view can miss one or two odd spans, and would lose its whole vote. Then every label helps to judge.
    judged_on = validation if count_spans(validation) >= recipe.least_validation_spans else labelled
    learner, rounds = Learner(recipe, judged_on, reader), len(recipe.self_training.groups(unlabelled))
    tier = learner.learn(training)
    if not any(member.weight for member in tier.members):
        raise SigncamError("No view beats chance on these labels; check them, or label more spans.")
    progress(1 / (rounds + 2))
    for done, better in enumerate(self_train(tier, unlabelled, learner.learn, recipe.self_training, reader), 2):
        tier = better
        progress(done / (rounds + 2))
    if recipe.refit:
        tier = learner.refit(tier, validation)
    progress(1.0)
    return Model({tier.name: replace(tier, about={"recipe": recipe.name, **describe(clips)})}, reader)
