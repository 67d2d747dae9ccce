import numpy as np
import pytest
from sklearn.decomposition import PCA

import digitpad
from digitpad.core.errors import BadSetting
from digitpad.features import pca
from digitpad.features.chain import Preparation, parse_steps


def prepared(text, images):
    return Preparation.fit(parse_steps(text), images, np.random.default_rng(0))


def test_it_agrees_with_scikit_learn():
    data = digitpad.load_dataset("optdigits")
    oracle = PCA(12).fit(data.images.reshape(-1, 64).astype(float))
    preparation, _ = prepared("pca:12", data.images)
    expected = oracle.transform(data.test.images.reshape(-1, 64))
    np.testing.assert_allclose(preparation.apply(data.test.images), expected, atol=1e-3)
    variances = preparation.learned[0]["variances"]
    np.testing.assert_allclose(variances, oracle.explained_variance_, rtol=1e-3)


def test_a_draw_from_a_large_set_keeps_nearly_as_much_variance():
    images = digitpad.load_dataset("optdigits").images
    whole = prepared("pca:12:all", images)[1]
    drawn = prepared("pca:12:samples=1600", images)[1]
    assert 0.995 < drawn.var(axis=0).sum() / whole.var(axis=0).sum() < 1


@pytest.mark.parametrize("text", ["pca:64", "pca:30,pca:10", "pca:10,pca:10"])
def test_enough_components_restore_the_images(text):
    images = digitpad.load_dataset("optdigits").images[:10]
    preparation, x = prepared(text, images)
    np.testing.assert_allclose(preparation.as_images(x), images, atol=1e-4)


@pytest.mark.parametrize("width", [1, 2, 5])
def test_constant_features_give_orthonormal_components(width):
    _, components, variances = pca.principal_components(np.ones((4, width), np.float32), width)
    np.testing.assert_allclose(components @ components.T, np.eye(width), atol=1e-6)
    assert not variances.any()


def test_more_components_than_features_are_refused():
    with pytest.raises(BadSetting, match="80 directions of only 64 features"):
        digitpad.train("kmeans", "optdigits", prep="pca:80")
