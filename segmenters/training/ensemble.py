"""One scikit-learn classifier a view, each weighted by how well it does on validation data."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from signcam.core.values import Array
from signcam.segmenters.letters.reader import Reader
from signcam.segmenters.letters.sightings import to_sightings
from signcam.segmenters.recipes import READER_VOTE
from signcam.segmenters.tiers.tier import Member
from signcam.segmenters.tiers.voters import Estimator, Network, Polynomial, Voter
from signcam.segmenters.training.augment import Take
from signcam.segmenters.training.examples import Examples, labelled_ticks, pieces

SCALING_ROWS = 8000  # enough to find each feature's mean and spread
SUITED_ERROR = 0.25


def fit_voter(estimator: Any, rows: Array, targets: Array) -> Voter:
    """Fit a copy of the estimator on standardised rows, and keep its arrays if it is of a kind that has them."""
    scaler = StandardScaler().fit(rows[:: 1 + len(rows) // SCALING_ROWS])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is what regularises the networks
        warnings.filterwarnings("ignore", "Got `batch_size`")  # with few labels, one batch holds them all
        fitted = clone(estimator).fit(scaler.transform(rows), targets)
    arrays: tuple[Any, ...]
    if isinstance(fitted, MLPClassifier) and len(fitted.coefs_) == 2 and fitted.activation == "relu":
        arrays = fitted.coefs_[0], fitted.intercepts_[0], fitted.coefs_[1][:, 0], fitted.intercepts_[1][0]
        return Network(*_compact(scaler.mean_, scaler.scale_, *arrays))
    if isinstance(fitted, SVC) and fitted.kernel == "poly":
        vectors = fitted.support_vectors_.T * fitted._gamma  # scikit-learn has no public name for the gamma it chose
        arrays = vectors, fitted.coef0, fitted.degree, fitted.dual_coef_[0], fitted.intercept_[0]
        return Polynomial(*_compact(scaler.mean_, scaler.scale_, *arrays))
    if type(fitted).__module__.startswith(("sklearn.linear_model", "sklearn.svm")) and hasattr(fitted, "coef_"):
        line = np.ravel(fitted.coef_)
        arrays = np.stack([line, -line], 1), (0, 0), (1, -1), np.ravel(fitted.intercept_)[0]
        return Network(*_compact(scaler.mean_, scaler.scale_, *arrays))
    return Estimator(make_pipeline(scaler, fitted))


def balanced_error(margins: Array, targets: Array) -> float:
    """The mean of the two classes' error rates: 0.5 for any guess, however rare the tier is.

    A view that makes no mistake is charged half of one, so that it gets a large weight, not an infinite one.
    """
    wrong = (margins > 0) != (targets > 0)
    return max(float(wrong[targets > 0].mean() + wrong[targets < 0].mean()) / 2, 0.5 / len(targets))


def boosting_weights(errors: Sequence[float]) -> Array:
    """½ ln((1 − ε) / ε), scaled to sum to 1.

    A view no better than chance gets 0. If all are such, all get 0, and the model never marks anything.
    """
    clipped = np.clip(errors, 1e-6, 0.5)
    weights = 0.5 * np.log((1 - clipped) / clipped)
    return weights / weights.sum() if weights.any() else weights


def fit_members(estimators: Mapping[str, Any], training: Examples, validation: Examples) -> tuple[Member, ...]:
    voters = {view: fit_voter(each, training.rows[view], training.targets) for view, each in estimators.items()}
    errors = [
        balanced_error(voter.margins(validation.rows[view]), validation.targets) for view, voter in voters.items()
    ]
    weights = boosting_weights(errors).tolist()
    return tuple(Member(*each) for each in zip(voters, voters.values(), errors, weights, strict=True))


def reader_vote(reader: Reader, validation: Sequence[Take], share: float) -> Member:
    """The reader has this share of the vote, or less where it does not suit the labels, as with another alphabet."""
    margins, targets = [], []
    for piece in (piece for take in validation for piece in pieces(take)):
        ticks, own = labelled_ticks(piece)
        used = (own != 0) & (ticks.sides != 0)
        margins.append(reader.networks[0].read_out(to_sightings(ticks))[used, -1])
        targets.append(own[used])
    error = balanced_error(np.concatenate(margins), np.concatenate(targets))
    return replace(READER_VOTE, error=error, weight=share * float(np.clip((0.5 - error) / (0.5 - SUITED_ERROR), 0, 1)))


def _compact(*arrays: Any) -> list[Array]:
    return [np.asarray(array, np.float32) for array in arrays]
