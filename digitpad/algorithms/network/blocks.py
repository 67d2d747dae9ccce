"""One layer of a convolutional network while it trains: convolve, pool, normalise, ReLU."""

from typing import NamedTuple

import numpy as np

from digitpad.algorithms.network import layers
from digitpad.algorithms.network.layers import Pool

_RECENT = 0.05  # the newest batch's share in the running mean and deviation


class Pass(NamedTuple):
    """What a block made of some samples, all of which its gradients need."""

    x: np.ndarray
    convolved: np.ndarray
    pooled: np.ndarray
    standard: np.ndarray
    statistics: np.ndarray  # (2, filters): the mean and the deviation
    out: np.ndarray


class Block:
    """`forward` and `backward` change nothing, so parts of a batch may take them side by side."""

    def __init__(self, kernel: np.ndarray, pool: Pool, first: bool) -> None:
        self.kernel, self.bias, self.pool = kernel, np.zeros_like(kernel[0, 0, 0]), pool
        self._first, self._batches = first, 0
        self._statistics = np.zeros((2, len(self.bias)), kernel.dtype)

    def forward(self, x: np.ndarray) -> Pass:
        convolved = layers.convolve(as_input(x, self.kernel), self.kernel)
        pooled = layers.max_pool(convolved, self.pool)
        standard, *statistics = layers.standardise(pooled)
        out = layers.relu(standard + self.bias)
        return Pass(x, convolved, pooled, standard, np.array(statistics), out)

    def backward(self, seen: Pass, d_out: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The gradients for the block before, if there is one, the kernel and the bias."""
        x, d_standard = as_input(seen.x, self.kernel), d_out * (seen.out > 0)
        d_bias = layers.channel_sums(d_standard)
        d_pooled = layers.standardise_gradient(seen.standard, seen.statistics[1], d_standard)
        d_convolved = layers.max_pool_gradient(seen.convolved, self.pool, seen.pooled, d_pooled)
        if self._first:
            return np.empty(0), layers.kernel_gradient(x, self.kernel, d_convolved), d_bias
        d_x, d_kernel = layers.convolve_gradients(x, self.kernel, d_convolved)
        return d_x.reshape(seen.x.shape), d_kernel, d_bias

    def remember(self, statistics: np.ndarray) -> None:
        """Add a batch's mean and deviation to the running ones."""
        self._batches += 1
        share = max(_RECENT, 2 / (self._batches + 1))
        self._statistics = self._statistics + share * (statistics - self._statistics)

    def folded(self) -> tuple[np.ndarray, np.ndarray]:
        """A kernel and a bias that do the normalising too: a positive scale passes a maximum."""
        mean, deviation = self._statistics
        return self.kernel / deviation, self.bias - mean / deviation


def as_input(x: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """A 1x1 kernel is a dense layer here: it sees the whole image as one pixel's channels."""
    return x.reshape(len(x), 1, 1, kernel.shape[2]) if kernel.shape[:2] == (1, 1) else x
