"""Learning from unlabelled frames, which get their labels from their neighbours by way of smoothing."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from signcam.segmenters.letters.reader import Reader
from signcam.segmenters.model import Model
from signcam.segmenters.pseudo_labels import SelfTraining, SurestFrames, WholeSpans
from signcam.segmenters.segmenter import segment
from signcam.segmenters.tiers.tier import Tier
from signcam.segmenters.training.augment import Take


def self_train(
    tier: Tier,
    takes: Sequence[Take],
    learn: Callable[[list[Take]], Tier],
    settings: SelfTraining,
    reader: Reader | None = None,
) -> Iterator[Tier]:
    """The tier after each round. In `takes`, a target other than 0 marks each frame that may be given a label.

    `learn` adds newly labelled frames to all that it was given before, retrains, and weighs the views again.
    """
    for group in settings.groups(takes):
        labelled = [_labelled(take, Model({tier.name: tier}, reader), tier.name, settings.choice) for take in group]
        if any(take.targets.any() for take in labelled):
            tier = learn(labelled)
        yield tier


def _labelled(take: Take, model: Model, tier: str, choice: SurestFrames | WholeSpans) -> Take:
    free, targets = np.flatnonzero(take.targets), np.zeros(len(take.frames), np.int8)
    scores, _ = segment(model, take.frames, tier)
    targets[free] = choice.choose(np.array([score.value for score in scores])[free], take.frames["time"][free])
    return Take(take.frames, targets)
