import numpy as np
import pytest
from scipy.optimize import nnls
from sklearn.decomposition import NMF

import digitpad
from digitpad.core.errors import BadSetting
from tests.algorithms.fitting import clustered, pixels


def test_it_rebuilds_the_digits_as_well_as_scikit_learn():
    x = pixels(300, "optdigits")
    oracle = NMF(10, init="random", random_state=0, max_iter=2000).fit(x)
    errors = [clustered("nmf", x, seed)[1][-1] for seed in range(3)]
    assert min(errors) == pytest.approx(oracle.reconstruction_err_**2, rel=0.01)


def test_its_error_and_memberships_are_those_of_the_best_weights():
    x = pixels(300, "optdigits")
    found, curve = clustered("nmf", x)
    parts = found.learned["parts"].astype(float)
    weights = np.array([nnls(parts.T, row)[0] for row in x])
    assert (parts >= 0).all()
    assert curve[-1] == pytest.approx(np.square(x - weights @ parts).sum(), rel=2e-3)
    ink = weights * parts.sum(axis=1)
    assert np.abs(found.memberships - ink / ink.sum(axis=1, keepdims=True)).mean() < 0.005


def test_it_is_refused_after_pca():
    with pytest.raises(BadSetting, match=r"nmf cannot come after pca.*negative"):
        digitpad.train("nmf", "optdigits", prep="pca:10")


def test_plain_updates_are_lee_and_seungs():
    x, rng = pixels(300, "optdigits") + 0.1, np.random.default_rng(0)
    a, s = (1 - rng.random((10, n), np.float32) for n in x.shape)
    a, s = a.T.astype(float), s / np.linalg.norm(s, axis=1, keepdims=True)
    errors = []
    for _ in range(6):
        a = a * (x @ s.T) / (a @ s @ s.T)
        s = s * (a.T @ x) / (a.T @ a @ s)
        errors.append(np.square(x - a @ s).sum())
    np.testing.assert_allclose(clustered("nmf:updates=plain,iterations=6", x)[1], errors, rtol=1e-4)
