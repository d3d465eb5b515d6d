"""Fit a model to one user's footage, starting from what it knows."""

from collections.abc import Sequence
from dataclasses import replace

from signcam.segmenters.clips import Clip
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import Recipe
from signcam.segmenters.tiers.tier import Tier
from signcam.segmenters.training import Learner, Progress
from signcam.segmenters.training.augment import Take
from signcam.segmenters.training.self_training import self_train
from signcam.segmenters.training.splits import count_spans, describe, labelled_takes, unlabelled_takes

# The user's views get up to this share of the vote, and half of that with `HALFWAY_SPANS` confirmed spans.
PERSONAL_SHARE = 0.8
HALFWAY_SPANS = 2


def adapt(model: Model, clips: Sequence[Clip], recipe: Recipe, progress: Progress = lambda _: None) -> Model:
    """The model, with new views on the recipe's tier: learned from these labels, and self-trained on the rest.

    Where the model knows the tier, its views vote beside the new ones, so nothing that it knows is overwritten and its
    corpus is not needed. Labels are too precious here to keep any for validation, so the new views are weighed on the
    labels that they learn.
    """
    known = model.complete().tiers.get(recipe.tier.name)
    labelled, unlabelled = labelled_takes(clips, recipe.tier, least_spans=1), unlabelled_takes(clips, recipe.tier)
    learner, spans = Learner(recipe, labelled), count_spans(labelled)
    steps = len(recipe.self_training.groups(unlabelled)) + 1

    def learn(takes: list[Take]) -> Tier:
        learned = learner.learn(takes)
        return blend(known, learned, PERSONAL_SHARE * spans / (spans + HALFWAY_SPANS)) if known else learned

    adapted = learn(labelled)
    progress(1 / steps)
    for done, better in enumerate(self_train(adapted, unlabelled, learn, recipe.self_training), 2):
        adapted = better
        progress(done / steps)
    return model | Model.of(replace(adapted, about={**(known.about if known else {}), "adapted_to": describe(clips)}))


def blend(general: Tier, personal: Tier, share: float) -> Tier:
    """One tier in which the personal one has that share of the vote."""
    shares = (general, 1 - share), (personal, share)
    members = (replace(member, weight=member.weight * part) for tier, part in shares for member in tier.members)
    return replace(personal, members=tuple(members))
