import numpy as np
import pytest
from scipy import ndimage, signal

from digitpad.algorithms.network import layers
from digitpad.algorithms.network.augmentation import distorted
from digitpad.algorithms.network.optimisers import Adam, orthogonalised


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("size", [(1, 1), (3, 3), (5, 3), (1, 7), (2, 4)])
def test_convolution_matches_scipy(size, channels, monkeypatch):
    monkeypatch.setattr(layers, "_CACHED_FLOATS", 1200)  # several blocks of samples
    rng = np.random.default_rng(0)
    x, kernel = rng.normal(size=(5, 6, 11, channels)), rng.normal(size=(*size, channels, 2))
    padded = np.pad(x, [(0, 0), *(((side - 1) // 2, side // 2) for side in size), (0, 0)])
    expected = [signal.correlate(padded, kernel[None, ..., f], "valid") for f in range(2)]
    np.testing.assert_allclose(layers.convolve(x, kernel), np.concatenate(expected, axis=3))


@pytest.mark.parametrize("pool", [(1, 1), (2, 1), (2, 2), (3, 2)])
def test_pooling_takes_each_whole_tiles_maximum(pool):
    x = np.random.default_rng(0).normal(size=(2, 7, 9, 3))
    rows, columns = 7 // pool[0], 9 // pool[1]
    tiles = x[:, : rows * pool[0], : columns * pool[1]].reshape(2, rows, pool[0], columns, -1, 3)
    np.testing.assert_array_equal(layers.max_pool(x, pool), tiles.max(axis=(2, 4)))


def test_orthogonalising_evens_out_singular_values():
    matrix = np.random.default_rng(0).normal(size=(8, 40)) * np.geomspace(1, 10, 8)[:, None]
    singular = np.linalg.svd(orthogonalised(matrix), compute_uv=False)
    assert singular.min() > 0.6 and singular.max() < 1.3


def test_adam_finds_the_bottom_of_a_narrow_bowl():
    point, steepness = np.float32([3, -2]), np.float32([100, 0.01])
    adam = Adam([point])
    for step in range(400):
        adam.step([steepness * (point - 1)], 0.1 * (1 - step / 400))
    np.testing.assert_allclose(point, 1, atol=0.01)


def test_distortion_is_nothing_at_strength_zero_and_mild_at_one():
    rng = np.random.default_rng(0)
    images = np.pad(ndimage.gaussian_filter(rng.random((20, 8, 12), "f"), 1), ((0,), (3,), (3,)))
    np.testing.assert_allclose(distorted(images, 0, False, rng), images, atol=1e-5)
    warped = distorted(images, 1, False, rng)
    assert 0.6 < np.corrcoef(warped.ravel(), images.ravel())[0, 1] < 0.99
    assert set(np.unique(distorted(images.round(), 1, True, rng))) == {0, 1}
