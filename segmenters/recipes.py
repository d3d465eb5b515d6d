"""What to train and how: the paper's settings (`CLASSIC`), and signcam's (`DEFAULT`)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from signcam.segmenters.smoothing import Smoothing


@dataclass(frozen=True)
class Recipe:
    """`estimators` gives each view its scikit-learn classifier.

    With `copies` of 0, the labelled frames are used as they are, in equal numbers from both classes. Otherwise each
    clip is varied that many times, beside spliced and invented ones. `max_examples` bounds the time of one fit.
    """

    name: str
    estimators: Mapping[str, Any]
    rated: bool
    smoothing: Smoothing
    copies: int
    max_examples: int
    seed: int = 0


def network(units: int) -> MLPClassifier:
    """Small, held back hard and stopped early, because a few signers are easily learned by heart."""
    return MLPClassifier((units,), alpha=1.0, max_iter=6, batch_size=256, learning_rate_init=0.002, random_state=0)


CLASSIC = Recipe(
    "classic",
    dict.fromkeys(("curvature", "curvature_change"), SVC(kernel="poly", degree=3, coef0=1)),
    rated=False,
    smoothing=Smoothing(sigma_ticks=2.0, margin=0.0, hold_ticks=0),
    copies=0,
    max_examples=3000,
)
DEFAULT = Recipe(
    "default",
    dict.fromkeys(("handshape", "movement", "placement", "signing"), network(32)),
    rated=True,
    smoothing=Smoothing(),
    copies=6,
    max_examples=80_000,
)
RECIPES = {recipe.name: recipe for recipe in (DEFAULT, CLASSIC)}
