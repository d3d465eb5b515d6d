"""Fit a model to one user's footage, starting from what it knows."""

from collections.abc import Sequence
from dataclasses import replace

from signcam.segmenters.clips import Clip
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import Recipe
from signcam.segmenters.tiers.tier import Tier
from signcam.segmenters.training import Learner, Progress
from signcam.segmenters.training.augment import Take
from signcam.segmenters.training.letters.adaptation import adapt_reader
from signcam.segmenters.training.self_training import self_train
from signcam.segmenters.training.splits import count_spans, describe, labelled_takes, unlabelled_takes
from signcam.segmenters.values import FINGERSPELLING

# The user's views get up to this share of the vote, and half of that with `HALFWAY_SPANS` confirmed spans.
PERSONAL_SHARE = 0.8
HALFWAY_SPANS = 2


def adapt(model: Model, clips: Sequence[Clip], recipe: Recipe, progress: Progress = lambda _: None) -> Model:
    """The model, with new views on the recipe's tier: learned from these labels, and self-trained on the rest.

    Where the model knows the tier, its views vote beside the new ones, so nothing that it knows is overwritten and its
    corpus is not needed. Labels are too precious here to keep any for validation, so the new views are weighed on the
    labels that they learn. Confirmed words of fingerspelling also teach the reader.
    """
    known = model.complete().tiers.get(recipe.tier.name)
    labelled, unlabelled = labelled_takes(clips, recipe.tier, least_spans=1), unlabelled_takes(clips, recipe.tier)
    learner, spans = Learner(recipe, labelled, model.reader), count_spans(labelled)
    steps = len(recipe.self_training.groups(unlabelled)) + 1

    def learn(takes: list[Take]) -> Tier:
        learned = learner.learn(takes)
        if not known:
            return learned
        # The reader's vote in the known tier goes to the new views, as far as the reader does not suit these labels.
        unsuited = 1 - learned.reader_share / recipe.reader_share if recipe.reader_share else 0
        members = (replace(m, weight=m.weight * (1 - unsuited * (m.view == "letters"))) for m in known.members)
        return blend(replace(known, members=tuple(members)), learned, PERSONAL_SHARE * spans / (spans + HALFWAY_SPANS))

    adapted = learn(labelled)
    progress(1 / steps)
    for done, better in enumerate(self_train(adapted, unlabelled, learn, recipe.self_training, model.reader), 2):
        adapted = better
        progress(done / steps)
    adapted = replace(adapted, about={**(known.about if known else {}), "adapted_to": describe(clips)})
    reader = adapt_reader(model.reads, clips) if adapted.name == FINGERSPELLING else None
    return model | Model({adapted.name: adapted}, reader)


def blend(general: Tier, personal: Tier, share: float) -> Tier:
    """One tier in which the personal one has that share of the vote, and all that the general one leaves unused."""
    shares = (general, 1 - share), (personal, 1 - (1 - share) * sum(member.weight for member in general.members))
    members = (replace(member, weight=member.weight * part) for tier, part in shares for member in tier.members)
    return replace(personal, members=tuple(members))
