import numpy as np
import pytest
from scipy.special import log_softmax
from threadpoolctl import threadpool_limits

import digitpad
from digitpad.algorithms.cnn import Cnn
from digitpad.algorithms.network.blocks import as_input
from digitpad.algorithms.network.layers import convolve, max_pool, relu
from digitpad.algorithms.network.stack import Network
from digitpad.core.errors import BadSetting
from digitpad.features.contract import Layout


def small_network(shape, rng, filters=2):
    blocks = Cnn(filters=filters, depth=2, hidden=5).blocks(shape, rng)
    for block in blocks:
        block.bias += rng.normal(0, 0.3, len(block.bias))
    return Network(blocks, 3, rng)


def plain_loss(network, parameters, images, y):
    """The same network in float64 numpy, whose layers are checked against scipy."""
    count, out = len(network.blocks), images[..., None]
    kernels, (weights, bias, *biases) = parameters[:count], parameters[count:]
    for block, kernel, shift in zip(network.blocks, kernels, biases, strict=True):
        out = max_pool(convolve(as_input(out, kernel), kernel), block.pool)
        out = relu((out - out.mean((0, 1, 2))) / np.sqrt(out.var((0, 1, 2)) + 1e-4) + shift)
    return -log_softmax(out.reshape(len(y), -1) @ weights + bias, axis=1)[range(len(y)), y].mean()


@pytest.mark.parametrize(("shape", "filters"), [((8, 8), 2), ((17, 11), 9), ((33, 3), 1)])
def test_gradients_match_finite_differences(shape, filters):
    rng = np.random.default_rng(0)
    network, y = small_network(shape, rng, filters), np.arange(7) % 3
    images = rng.random((7, *shape), np.float32)
    found = network.backpropagate(images, y)
    kernels, biases = zip(*((block.kernel, block.bias) for block in network.blocks), strict=True)
    parameters = [each.astype(float) for each in (*kernels, network.weights, network.bias, *biases)]
    assert found.loss == pytest.approx(plain_loss(network, parameters, images, y), rel=1e-4)
    for parameter, gradient in zip(parameters, found.kernels + found.others, strict=True):
        step, losses = 1e-7 * rng.normal(size=parameter.shape), []
        for move in (step, -2 * step, step):
            parameter += move
            losses.append(plain_loss(network, parameters, images, y))
        slope = (losses[0] - losses[1]) / 2
        assert slope == pytest.approx(np.vdot(gradient, step), rel=2e-3, abs=1e-11)


def test_the_saved_network_scores_as_the_training_one_did():
    rng = np.random.default_rng(0)
    network, images, y = small_network((16, 16), rng), rng.random((9, 16, 16)), np.arange(9) % 3
    loss, *_, statistics = network.backpropagate(images, y)
    network.remember(statistics)
    scores = Cnn().scores({"shape": np.array([16, 16]), **network.learned()}, images.reshape(9, -1))
    assert -log_softmax(scores, axis=1)[range(9), y].mean() == pytest.approx(loss, rel=1e-4)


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
