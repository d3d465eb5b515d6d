"""Fit a model to one user's footage, starting from what it knows."""

from collections.abc import Sequence
from dataclasses import replace

from signcam.segmenters.augment import Take
from signcam.segmenters.clips import Clip
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import DEFAULT, Recipe
from signcam.segmenters.self_training import count_rounds, self_train
from signcam.segmenters.training import Learner, Progress, describe, labelled_takes, split, unlabelled_takes

PERSONAL_SHARE = 0.5


def adapt(model: Model, clips: Sequence[Clip], progress: Progress = lambda _: None, recipe: Recipe = DEFAULT) -> Model:
    """A model in which the given one votes beside new views, learned from these clips' labels and self-trained on
    the rest. Nothing that the given model knows is overwritten, and its own corpus is not needed.
    """
    labelled, unlabelled = labelled_takes(clips), unlabelled_takes(clips)
    training, validation = split(labelled)
    learner, rounds = Learner(recipe, validation), count_rounds(unlabelled, recipe.self_training)
    personal = learner.learn(training)
    progress(1 / (rounds + 2))

    def learn(takes: list[Take]) -> Model:
        nonlocal personal
        personal = learner.learn(takes)
        return blend(model, personal)

    for done, _ in enumerate(self_train(blend(model, personal), unlabelled, learn, recipe.self_training), 2):
        progress(done / (rounds + 2))
    adapted = blend(model, learner.refit(personal, validation))
    progress(1.0)
    return replace(adapted, about={**model.about, "adapted_to": describe(clips)})


def blend(general: Model, personal: Model, share: float = PERSONAL_SHARE) -> Model:
    shares = (general, 1 - share), (personal, share)
    members = (replace(member, weight=member.weight * part) for model, part in shares for member in model.members)
    return replace(personal, members=tuple(members))
