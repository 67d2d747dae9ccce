from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from digitpad.algorithms.margins import kernels
from digitpad.algorithms.svm import Svm
from tests.algorithms.labelled import labelled, learn


def assert_agrees_with_libsvm(ours, data, atol=0.01):
    learned = learn(ours, data)
    x, gamma = data.x - learned["centre"], float(learned["scale"]) ** 2 / 2
    assert gamma == pytest.approx(ours.gamma / data.x.var(axis=0).sum(), rel=0.05)
    kernel, inputs = {"polynomial": "poly"}.get(ours.kernel, ours.kernel), x
    if kernel == "linear":  # libsvm's has no gamma
        inputs = x * gamma**0.5
    oracle = SVC(C=ours.cost, kernel=kernel, gamma=gamma, coef0=1, decision_function_shape="ovo")
    expected = oracle.fit(inputs, data.y).decision_function(inputs).reshape(len(x), -1)
    first, second = np.triu_indices(data.classes, 1)
    outputs = ours.outputs(learned, data.x)[:, first, second]
    np.testing.assert_allclose(-outputs if data.classes == 2 else outputs, expected, atol=atol)


@pytest.mark.parametrize("kernel", ["rbf", "polynomial", "linear"])
def test_each_kernel_agrees_with_libsvm(kernel):
    assert_agrees_with_libsvm(Svm(kernel=kernel, tolerance=1e-4), labelled(count=400))


def test_the_default_tolerance_is_close_enough():
    assert_agrees_with_libsvm(Svm(), labelled(count=400), atol=0.05)


@pytest.mark.parametrize("cost", [0.01, 0.3, 10])
def test_working_sets_reach_the_same_optimum(cost):
    assert_agrees_with_libsvm(Svm(cost=cost, tolerance=1e-4), labelled("mnist16", 1600, classes=3))


def test_more_support_vectors_than_the_cache_holds(monkeypatch):
    monkeypatch.setattr(kernels, "CACHED_FLOATS", 0)
    data = labelled("mnist16", 1000, classes=2)
    noise = replace(data, y=np.random.default_rng(0).permutation(data.y))
    assert_agrees_with_libsvm(Svm(cost=1, tolerance=1e-3), noise)


def test_a_class_that_beats_all_others_clearly_is_the_answer():
    data, ours = labelled(), Svm()
    learned = learn(ours, labelled(count=200))
    outputs = ours.outputs(learned, data.x) + np.eye(10)
    rows, winners = np.nonzero((outputs > 0.5).all(axis=2))
    assert len(rows) > 200
    np.testing.assert_array_equal(ours.scores(learned, data.x).argmax(axis=1)[rows], winners)
