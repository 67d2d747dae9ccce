from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax
from sklearn.neural_network import MLPClassifier

import digitpad
from digitpad.algorithms.mlp import Mlp
from tests.algorithms.labelled import labelled, learn

ACTIVATIONS = ["relu", "sigmoid", "tanh"]


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradients_match_finite_differences(activation):
    rng, mlp = np.random.default_rng(0), Mlp(activation=activation, layers=2)
    layers = [(rng.normal(size=(a, b)), rng.normal(size=b)) for a, b in pairwise([4, 5, 5, 3])]
    x, y = rng.normal(size=(7, 4)), rng.integers(3, size=7)
    _, *gradients = mlp.backpropagate(layers, x, y)
    for array, gradient in zip([a for layer in layers for a in layer], gradients, strict=True):

        def loss(values, array=array):
            array.flat = values
            return mlp.backpropagate(layers, x, y)[0]

        original = array.flatten()
        np.testing.assert_allclose(gradient.ravel(), approx_fprime(original, loss), atol=1e-5)
        array.flat = original


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_it_is_an_ordinary_perceptron_on_the_pixels(activation):
    data, ours = labelled(count=100), Mlp(activation=activation, hidden=12, epochs=5)
    learned = learn(ours, data)
    oracle = MLPClassifier(12, activation.replace("sigmoid", "logistic"), max_iter=1)
    oracle.fit(data.x, data.y)
    oracle.coefs_ = [learned["weights0"], learned["weights1"]]
    oracle.intercepts_ = [learned["bias0"], learned["bias1"]]
    probabilities = softmax(ours.scores(learned, data.x), axis=1)
    np.testing.assert_allclose(probabilities, oracle.predict_proba(data.x), atol=1e-4)


def test_it_learns_a_label_that_lies_in_one_faint_pixel():
    data = labelled("mnist16", 2500)
    x, y = data.x.copy(), np.random.default_rng(0).integers(2, size=2500)
    x[:, 0] = 0.05 * y
    learned = learn(Mlp(), replace(data, x=x[:2000], y=y[:2000], classes=2))
    assert np.mean(Mlp().scores(learned, x[2000:]).argmax(axis=1) == y[2000:]) > 0.95


def test_a_sigmoid_network_learns_unless_plain_descent_overshoots():
    data = digitpad.load_dataset("optdigits").limited(1000)

    def accuracy(**settings):
        model = digitpad.train(
            "mlp", data, calibrate=False, activation="sigmoid", layers=2, **settings
        )
        return np.mean(model.predict(data.test.images) == data.test.labels)

    assert accuracy() > 0.9
    assert accuracy(descent="plain", rate=3, epochs=60) > 0.85
    assert accuracy(descent="plain", rate=20) < 0.4


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("descent", ["adam", "plain"])
def test_a_run_that_diverges_still_ends_in_numbers(descent):
    data, ours = labelled(count=100), Mlp(descent=descent, rate=1000, layers=4, hidden=40)
    assert np.isfinite(ours.scores(learn(ours, data), data.x)).all()
