"""Fitted classifiers as plain arrays, so that models hold no code and live video never loads scikit-learn."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from signcam.core.values import Array


class Voter(Protocol):
    def margins(self, rows: Array) -> Array:
        """For each row a number that is positive where the tier occurs, and larger the surer: log-odds, or the like."""


@dataclass(frozen=True, eq=False)
class Network:
    """Standardised features through one layer of rectifiers. A linear classifier is a pair of opposite ones."""

    centre: Array
    spread: Array
    hidden: Array
    hidden_bias: Array
    output: Array
    bias: Array

    def activations(self, rows: Array) -> Array:
        return np.maximum((rows - self.centre) / self.spread @ self.hidden + self.hidden_bias, 0)

    def margins(self, rows: Array) -> Array:
        return self.activations(rows) @ self.output + self.bias


@dataclass(frozen=True, eq=False)
class Polynomial:
    """Standardised features through a support vector machine with a polynomial kernel."""

    centre: Array
    spread: Array
    vectors: Array
    offset: Array
    degree: Array
    output: Array
    bias: Array

    def margins(self, rows: Array) -> Array:
        products = (rows - self.centre) / self.spread @ self.vectors + self.offset
        return products ** int(self.degree) @ self.output + self.bias


@dataclass(frozen=True, eq=False)
class Estimator:
    """Any other fitted scikit-learn classifier. It votes and self-trains like the rest, but cannot be saved."""

    fitted: Any

    def margins(self, rows: Array) -> Array:
        if hasattr(self.fitted, "decision_function"):
            return self.fitted.decision_function(rows)
        if hasattr(self.fitted, "predict_proba"):
            chances = np.clip(self.fitted.predict_proba(rows), 1e-4, None)
            return np.log(chances[:, 1] / chances[:, 0])
        return self.fitted.predict(rows).astype(float)


KINDS: dict[str, type[Network] | type[Polynomial]] = {"network": Network, "polynomial": Polynomial}
