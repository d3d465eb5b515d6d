import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from signcam.segmenters.recipes import CLASSIC, network
from signcam.segmenters.tiers.voters import Estimator
from signcam.segmenters.training.ensemble import balanced_error, boosting_weights, fit_voter

ROWS = np.random.default_rng(0).normal(3, (1, 5, 0.1, 1), (600, 4)).astype(np.float32)
TARGETS = np.where(ROWS[:, 0] + (ROWS[:, 1] - 3) ** 2 / 25 > 4, 1, -1)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "estimator", [CLASSIC.estimators["curvature"], SVC(kernel="poly"), LogisticRegression(), LinearSVC(), network(8)]
)
def test_arrays_give_the_same_margins_as_scikit_learn(estimator):
    voter, reference = fit_voter(estimator, ROWS, TARGETS), make_pipeline(StandardScaler(), clone(estimator))
    assert not isinstance(voter, Estimator)
    assert voter.margins(ROWS) == pytest.approx(Estimator(reference.fit(ROWS, TARGETS)).margins(ROWS), abs=2e-3)


@pytest.mark.parametrize("estimator", [RandomForestClassifier(10, random_state=0), SVC()])
def test_any_other_estimator_votes_too(estimator):
    assert balanced_error(fit_voter(estimator, ROWS[:400], TARGETS[:400]).margins(ROWS[400:]), TARGETS[400:]) < 0.15


def test_weights_follow_the_papers_formula():
    assert boosting_weights([0.1, 0.25]) == pytest.approx([2 / 3, 1 / 3])  # ln 9 is twice ln 3


def test_a_perfect_view_leads_but_leaves_the_others_a_say():
    weights = boosting_weights([balanced_error(TARGETS, TARGETS), 0.2])
    assert 0.7 < weights[0] < 0.95 and weights.sum() == pytest.approx(1)


def test_a_view_no_better_than_chance_has_no_say():
    guesses = [balanced_error(margins, TARGETS) for margins in (np.ones(600), -np.ones(600), -TARGETS)]
    assert boosting_weights([*guesses, 0.3]).tolist() == [0, 0, 0, 1]
    assert not boosting_weights(guesses).any()
