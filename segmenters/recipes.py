"""What to train and how: the paper's settings (`CLASSIC`), and signcam's (`DEFAULT`)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from signcam.core.values import Array
from signcam.segmenters.pseudo_labels import SelfTraining, WholeSpans
from signcam.segmenters.tiers.smoothing import Smoothing
from signcam.segmenters.tiers.tier import Member, Tier
from signcam.segmenters.tiers.voters import Network
from signcam.segmenters.values import FINGERSPELLING, NOD, SHAKE


@dataclass(frozen=True)
class Recipe:
    """How to train a `tier`. `estimators` gives each view its scikit-learn classifier, which is fitted on at most
    `max_examples` rows, `positive_share` of them of the tier. They come from `draws` varied pieces of footage, or with
    0 draws from the labelled frames as they are. With `refit`, the validation labels are learned too once they have set
    the weights. If they hold fewer than `least_validation_spans`, the weights are set on all the labels. The letter
    reader gets up to `reader_share` of the vote.
    """

    name: str
    tier: Tier
    estimators: Mapping[str, Any]
    self_training: SelfTraining
    draws: int
    positive_share: float
    max_examples: int
    refit: bool
    least_validation_spans: int = 0
    reader_share: float = 0.0
    seed: int = 0


class SettlingNetwork(MLPClassifier):
    """Ends with two passes of small steps. Without them, the last few batches shift every score up or down."""

    def fit(self, X: Array, y: Array) -> "SettlingNetwork":
        settings = self.get_params()
        super().fit(X, y)
        self.set_params(warm_start=True, learning_rate_init=self.learning_rate_init / 10, max_iter=2)
        super().fit(X, y)
        return self.set_params(**settings)


def network(units: int, passes: int = 3) -> SettlingNetwork:
    """Small, held back hard and stopped early, because a few signers are easily learned by heart."""
    return SettlingNetwork(
        (units,), alpha=1.5, max_iter=passes, batch_size=512, learning_rate_init=0.004, random_state=0
    )


# The reader gives log-odds already, so its vote needs no classifier: they only pass through a pair of rectifiers.
_AS_IT_IS = Network(*(np.array(each, np.float32) for each in ([0], [1], [[1, -1]], [0, 0], [1, -1], 0)))
READER_VOTE = Member("letters", _AS_IT_IS, error=0.0, weight=1.0)
LANDMARK_VIEWS = dict.fromkeys(("handshape", "movement", "placement", "signing"), network(32))
CLASSIC = Recipe(
    "classic",
    Tier(FINGERSPELLING, "hand", "spelling", Smoothing(sigma_ticks=2.0, margin=0.0, hold_ticks=0), rated=False),
    dict.fromkeys(("curvature", "curvature_change"), SVC(kernel="poly", degree=3, coef0=1)),
    self_training=SelfTraining(),
    draws=0,
    positive_share=0.5,
    max_examples=1000,
    refit=False,
)
DEFAULT = Recipe(
    "default",
    Tier(FINGERSPELLING, "hand", "spelling", Smoothing(margin=0.3)),
    {"curvature": network(8), "outline_change": network(16, passes=6)} | LANDMARK_VIEWS,
    self_training=SelfTraining(WholeSpans(), rounds=3),
    draws=1600,
    positive_share=0.35,
    max_examples=80_000,
    refit=True,
    least_validation_spans=3,
    reader_share=0.5,
)
RECIPES = {recipe.name: recipe for recipe in (DEFAULT, CLASSIC)}

GESTURES = {
    name: Recipe(
        "gesture",
        Tier(name, "head", smoothing=Smoothing(margin=0.7)),
        {"head_swing": MLPClassifier((32,), alpha=0.05, max_iter=30, batch_size=256, random_state=0)},
        SelfTraining(WholeSpans(), rounds=1),
        draws=0,
        positive_share=0.15,
        max_examples=150_000,
        refit=True,
    )
    for name in (NOD, SHAKE)
}

# What learns from a user's labels. One retraining adapts several times, to test itself, so these are lighter.
_LIGHT = replace(
    DEFAULT, estimators=LANDMARK_VIEWS, self_training=SelfTraining(WholeSpans(), rounds=2), draws=800, reader_share=0
)
PERSONAL = {FINGERSPELLING: replace(_LIGHT, reader_share=DEFAULT.reader_share)} | {
    name: replace(_LIGHT, tier=recipe.tier, estimators={"head_swing": network(16, passes=12)}, draws=300)
    for name, recipe in GESTURES.items()
}


def personal(tier: str) -> Recipe:
    """For a tier that signcam ships, or for one of the user's own, which may be about the hands or the head."""
    estimators = dict.fromkeys((*LANDMARK_VIEWS, "posture"), network(32, passes=12))
    return PERSONAL.get(tier) or replace(_LIGHT, tier=Tier(tier), estimators=estimators, draws=400, positive_share=0.5)
