"""Fit a model to one user's footage, starting from what it knows."""

from collections.abc import Sequence
from dataclasses import replace

from signcam.segmenters.clips import Clip
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import PERSONAL, Recipe
from signcam.segmenters.training import Learner, Progress
from signcam.segmenters.training.augment import Take
from signcam.segmenters.training.self_training import self_train
from signcam.segmenters.training.splits import count_spans, describe, labelled_takes, unlabelled_takes

# The user's views get up to this share of the vote, and half of that with `HALFWAY_SPANS` confirmed spans.
PERSONAL_SHARE = 0.8
HALFWAY_SPANS = 2


def adapt(model: Model, clips: Sequence[Clip], progress: Progress = lambda _: None, recipe: Recipe = PERSONAL) -> Model:
    """A model in which the given one votes beside new views, learned from these labels and self-trained on the rest.

    Nothing that the given model knows is overwritten, and its corpus is not needed. Labels are too precious here to
    keep any for validation, so the new views are weighed on the labels that they learn.
    """
    labelled, unlabelled = labelled_takes(clips, least_spans=1), unlabelled_takes(clips)
    learner, spans = Learner(recipe, labelled), count_spans(labelled)
    steps = len(recipe.self_training.groups(unlabelled)) + 1

    def learn(takes: list[Take]) -> Model:
        return blend(model, learner.learn(takes), PERSONAL_SHARE * spans / (spans + HALFWAY_SPANS))

    adapted = learn(labelled)
    progress(1 / steps)
    for done, better in enumerate(self_train(adapted, unlabelled, learn, recipe.self_training), 2):
        adapted = better
        progress(done / steps)
    return replace(adapted, about={**model.about, "adapted_to": describe(clips)})


def blend(general: Model, personal: Model, share: float) -> Model:
    """One model in which the personal one has that share of the vote."""
    shares = (general, 1 - share), (personal, share)
    members = (replace(member, weight=member.weight * part) for model, part in shares for member in model.members)
    return replace(personal, members=tuple(members))
