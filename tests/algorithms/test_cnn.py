import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import digitpad
from digitpad.algorithms.cnn import Cnn
from digitpad.algorithms.network.stack import Network
from digitpad.core.errors import BadSetting
from digitpad.features.contract import Layout


def small_network(shape, rng):
    blocks = Cnn(filters=2, depth=2, hidden=5).blocks(shape, rng)
    for block in blocks:
        block.kernel, block.bias = block.kernel.astype(float), rng.normal(0, 0.3, len(block.bias))
    return Network(blocks, 3, rng)


@pytest.mark.parametrize("shape", [(8, 8), (17, 11)])
def test_gradients_match_finite_differences(shape):
    rng = np.random.default_rng(0)
    network, images, y = small_network(shape, rng), rng.random((6, *shape)), np.arange(6) % 3
    found = network.backpropagate(images, y)
    kernels, biases = zip(*((block.kernel, block.bias) for block in network.blocks), strict=True)
    parameters = [*kernels, network.weights, network.bias, *biases]
    for parameter, gradient in zip(parameters, found.kernels + found.others, strict=True):
        step, losses = 1e-7 * rng.normal(size=parameter.shape), []
        for move in (step, -2 * step, step):
            parameter += move
            losses.append(network.backpropagate(images, y).loss)
        assert (losses[0] - losses[1]) / 2 == pytest.approx(np.vdot(gradient, step), rel=1e-4)


def test_the_saved_network_scores_as_the_training_one_did():
    rng = np.random.default_rng(0)
    network, images, y = small_network((16, 16), rng), rng.random((9, 16, 16)), np.arange(9) % 3
    loss, *_, statistics = network.backpropagate(images, y)
    network.remember(statistics)
    scores = Cnn().scores({"shape": np.array([16, 16]), **network.learned()}, images.reshape(9, -1))
    assert np.mean(np.log(np.exp(scores).sum(axis=1)) - scores[range(9), y]) == pytest.approx(loss)


@pytest.mark.parametrize("name", ["optdigits", "mnist16", "mnist"])
def test_it_learns_from_a_few_hundred_digits_on_any_grid(name):
    data = digitpad.load_dataset(name)
    model = digitpad.train("cnn", data.limited(500), calibrate=False, epochs=5, filters=8, batch=32)
    assert np.mean(model.predict(data.test.images[:500]) == data.test.labels[:500]) > 0.88
    assert model.algorithm.pictures(model.learned)[0].rows.shape == (8, 5, 5)


def test_the_same_network_is_learnt_on_one_core_and_on_two():
    data, learnt = digitpad.load_dataset("mnist16").limited(256), []
    for cores in (1, 2):
        with threadpool_limits(cores, "blas"):
            learnt.append(digitpad.train("cnn", data, calibrate=False, epochs=1).learned)
    np.testing.assert_equal(*learnt)


def test_features_that_are_not_pixels_are_refused():
    with pytest.raises(BadSetting, match="cannot come after pca"):
        Cnn().check(Layout(40, made_by="pca"))
