"""The linear classifiers reach scikit-learn's optimum of the same objective."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import log_softmax, softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from digitpad.algorithms.lasso import Lasso
from digitpad.algorithms.lda import Lda
from digitpad.algorithms.linear import descent
from digitpad.algorithms.linear_svm import LinearSvm
from digitpad.algorithms.moments import second_moments
from digitpad.algorithms.softmax import Softmax
from digitpad.core.progress import silent
from tests.algorithms.labelled import labelled, learn


def both(algorithm, oracle, data):
    """The weights and bias of each."""
    learned = learn(algorithm, data)
    oracle.fit(data.x.astype(float), data.y)
    return (learned["weights"], learned["bias"]), (oracle.coef_, oracle.intercept_)


def log_loss(data, weights, bias):
    scores = data.x.astype(float) @ weights.T + bias
    return -log_softmax(scores, axis=1)[np.arange(len(data.y)), data.y].sum()


@pytest.mark.parametrize(("source", "shrinkage"), [("optdigits", 0.01), ("mnist16", 0.3)])
def test_lda(source, shrinkage):
    data, ours = labelled(source), Lda(shrinkage=shrinkage)
    oracle = LinearDiscriminantAnalysis("lsqr", shrinkage).fit(data.x.astype(float), data.y)
    probabilities = softmax(ours.scores(learn(ours, data), data.x), axis=1)
    np.testing.assert_allclose(probabilities, oracle.predict_proba(data.x), atol=5e-3)


def test_lda_without_shrinkage_does_not_mind_constant_pixels():
    data, ours = labelled(), Lda(shrinkage=0)
    assert (data.x.std(axis=0) == 0).any()
    expected = LinearDiscriminantAnalysis().fit(data.x.astype(float), data.y).predict(data.x)
    assert np.mean(ours.scores(learn(ours, data), data.x).argmax(axis=1) == expected) > 0.995


def test_leaving_out_blank_margins_changes_no_moment():
    x = labelled("mnist", 5000).x
    np.testing.assert_allclose(second_moments(x, False, silent), x.T @ x / len(x), atol=1e-5)


@pytest.mark.parametrize(("options", "slack"), [({}, 5e-3), ({"tolerance": 1e-6}, 2e-5)])
def test_softmax(options, slack):
    data, oracle = labelled(), LogisticRegression(C=2, tol=1e-8, max_iter=1000)
    ours, best = (
        log_loss(data, weights, bias) + np.square(weights).sum() / 4
        for weights, bias in both(Softmax(penalty=0.5, **options), oracle, data)
    )
    assert ours == pytest.approx(best, rel=slack)


def test_features_too_many_to_invert_lead_to_the_same_optimum(monkeypatch):
    data, ours = labelled(), Softmax(tolerance=1e-6)
    expected = learn(ours, data)["weights"]
    monkeypatch.setattr(descent, "WIDEST_INVERTED", 10)
    np.testing.assert_allclose(learn(ours, data)["weights"], expected, atol=0.02)


def test_softmax_without_a_penalty_where_classes_overlap():
    data = labelled(classes=4)
    data = replace(data, x=np.ascontiguousarray(data.x[:, 18:22]))
    oracle = LogisticRegression(C=np.inf, tol=1e-8, max_iter=1000)
    ours, best = both(Softmax(penalty="none", tolerance=1e-6), oracle, data)
    assert log_loss(data, *ours) == pytest.approx(log_loss(data, *best), rel=1e-4)


def test_softmax_without_a_penalty_learns_separable_classes_by_heart():
    data = labelled(count=200)
    learned = learn(Softmax(penalty="none"), data)
    assert log_loss(data, learned["weights"], learned["bias"]) < 0.1


@pytest.mark.parametrize(("options", "slack"), [({}, 5e-3), ({"tolerance": 1e-6}, 1e-4)])
def test_linear_svm(options, slack):
    # liblinear penalises the bias, but hardly at all once its feature is large.
    data, oracle = labelled(), LinearSVC(C=0.3, intercept_scaling=100, tol=1e-8, dual=False)
    signs = 2 * data.one_hot() - 1
    ours, best = (
        np.square(weights).sum() / 2
        + 0.3 * np.square(np.maximum(1 - signs * (data.x @ weights.T + bias), 0)).sum()
        for weights, bias in both(LinearSvm(cost=0.3, **options), oracle, data)
    )
    assert ours == pytest.approx(best, rel=slack)


@pytest.mark.parametrize("ridge", [0, 1])
@pytest.mark.parametrize(("options", "slack"), [({}, 5e-3), ({"tolerance": 1e-6}, 1e-4)])
def test_lasso(ridge, options, slack):
    data, total = labelled(count=120, classes=5), 0.5 * (1 + ridge)
    oracle = LogisticRegression(
        C=1 / total, l1_ratio=0.5 / total, solver="saga", tol=1e-5, max_iter=5000, random_state=0
    )
    solutions = both(Lasso(strength=0.5, ridge=ridge, **options), oracle, data)
    ours, best = (
        log_loss(data, weights, bias)
        + 0.5 * (np.abs(weights).sum() + ridge * np.square(weights).sum() / 2)
        for weights, bias in solutions
    )
    assert ours == pytest.approx(best, rel=slack)
    assert np.mean((solutions[0][0] == 0) == (solutions[1][0] == 0)) > 0.97


def test_the_lasso_drops_nearly_all_pixels_when_the_labels_mean_nothing():
    data = labelled()
    noise = replace(data, y=np.random.default_rng(0).permutation(data.y))
    real, shuffled = learn(Lasso(), data), learn(Lasso(), noise)
    assert shuffled["strength"] > 5 * real["strength"]
    assert np.mean(shuffled["weights"] == 0) > 0.8 > np.mean(real["weights"] == 0) > 0.3


def test_the_lasso_shows_the_pixels_that_it_dropped():
    data = labelled()
    weights, dropped, unused = Lasso().pictures(learn(Lasso(), data))
    np.testing.assert_array_equal(dropped.rows.reshape(10, 64), weights.rows == 0)
    assert unused.rows.ravel()[data.x.std(axis=0) == 0].all()
