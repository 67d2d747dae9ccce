import numpy as np
from scipy.special import softmax
from sklearn.naive_bayes import BernoulliNB, GaussianNB

import digitpad
from digitpad.algorithms.contract import Labelled
from digitpad.algorithms.naive_bayes import NaiveBayes
from digitpad.core.progress import silent
from digitpad.features.contract import Layout


def test_pixels_agree_with_scikit_learn():
    data = digitpad.load_dataset("mnist16").limited(1000)
    model = digitpad.train("naive-bayes", data, smoothing=1, calibrate=False)
    oracle = BernoulliNB(alpha=1).fit(data.images.reshape(1000, -1), data.labels)
    images = data.test.images[:200]
    expected = oracle.predict_proba(images.reshape(200, -1))
    np.testing.assert_allclose(model.probabilities(images), expected, atol=1e-4)


def test_other_features_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=600)
    x = (rng.normal(size=(600, 5)) + rng.normal(size=(3, 5))[y]).astype(np.float32)
    learned = NaiveBayes().fit(Labelled(x, Layout(5, signed=True), y, 3), rng, silent)
    ours = softmax(NaiveBayes().scores(learned, x), axis=1)
    np.testing.assert_allclose(ours, GaussianNB().fit(x, y).predict_proba(x), atol=0.02)
