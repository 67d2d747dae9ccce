import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit, rel_entr

import digitpad
from digitpad.core.errors import BadSetting
from digitpad.features.autoencoder import Objective
from digitpad.features.chain import Preparation, parse_steps


def test_the_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    objective = Objective(rng.random((600, 6)), hidden=4)
    point = objective.start(rng) + rng.normal(size=58)
    expected = approx_fprime(point, lambda point: objective(point)[0], 1e-7)
    np.testing.assert_allclose(objective(point)[1], expected, atol=1e-5)


def test_what_it_stores_is_near_a_minimum_of_ngs_loss():
    images = digitpad.load_dataset("optdigits").images[:300]
    x = images.reshape(300, 64)
    preparation, codes = Preparation.fit(
        parse_steps("autoencoder:20"), images, np.random.default_rng(0)
    )
    w1, b1, w2, b2 = preparation.learned[0].values()

    def loss(w1, w2):
        h = expit(x @ w1.T + b1)
        error, active = np.square(expit(h @ w2 + b2) - x).sum() / 300, h.mean(axis=0)
        divergence = rel_entr(0.1, active) + rel_entr(0.9, 1 - active)
        return error / 2 + 3e-3 * np.square([w1, w2]).sum() / 2 + 3 * divergence.sum()

    for scale in (0.9, 1.1):
        assert loss(w1, w2) < min(loss(scale * w1, w2), loss(w1, scale * w2))
    np.testing.assert_allclose(codes, expit(x @ w1.T + b1), atol=1e-5)
    assert codes.mean() == pytest.approx(0.1, abs=0.02)
    assert np.square(preparation.as_images(codes) - images).mean() < 0.5 * x.var(axis=0).mean()


def test_blank_images_give_no_nan():
    steps, blank = parse_steps("autoencoder:5"), np.zeros((20, 4, 4), np.float32)
    assert np.isfinite(Preparation.fit(steps, blank, np.random.default_rng(0))[1]).all()


def test_it_is_refused_after_pca():
    with pytest.raises(BadSetting, match="autoencoder cannot come after pca"):
        digitpad.train("kmeans", "optdigits", prep="pca:10,autoencoder:5")
