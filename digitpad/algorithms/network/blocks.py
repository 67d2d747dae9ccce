"""One layer of a convolutional network while it trains: convolve, pool, normalise, ReLU."""

import numpy as np

from digitpad.algorithms.network import layers
from digitpad.algorithms.network.layers import Pool

_RECENT = 0.05  # the newest batch's share in the running mean and deviation


class Block:
    def __init__(self, kernel: np.ndarray, pool: Pool, first: bool) -> None:
        self.kernel, self.bias, self.pool = kernel, np.zeros_like(kernel[0, 0, 0]), pool
        self._first, self._batches = first, 0
        self._mean, self._deviation = np.zeros_like(self.bias), np.zeros_like(self.bias)

    def forward(self, x: np.ndarray) -> np.ndarray:
        self._shape, x = x.shape, as_input(x, self.kernel)
        convolved = layers.convolve(x, self.kernel)
        pooled = layers.max_pool(convolved, self.pool)
        standard, mean, deviation = layers.standardise(pooled)
        out = layers.relu(standard + self.bias)
        self._seen = x, convolved, pooled, standard, deviation, out
        self._batches += 1
        share = max(_RECENT, 2 / (self._batches + 1))
        self._mean += share * (mean - self._mean)
        self._deviation += share * (deviation - self._deviation)
        return out

    def backward(self, d_out: np.ndarray) -> np.ndarray:
        """Sets `d_kernel` and `d_bias`, and returns the gradient for the block before, if any."""
        x, convolved, pooled, standard, deviation, out = self._seen
        d_standard = d_out * (out > 0)
        self.d_bias = layers.channel_sums(d_standard)
        d_pooled = layers.standardise_gradient(standard, deviation, d_standard)
        d_convolved = layers.max_pool_gradient(convolved, self.pool, pooled, d_pooled)
        if self._first:
            self.d_kernel = layers.kernel_gradient(x, self.kernel, d_convolved)
            return np.empty(0)
        d_x, self.d_kernel = layers.convolve_gradients(x, self.kernel, d_convolved)
        return d_x.reshape(self._shape)

    def folded(self) -> tuple[np.ndarray, np.ndarray]:
        """A kernel and a bias that do the normalising too: a positive scale passes a maximum."""
        return self.kernel / self._deviation, self.bias - self._mean / self._deviation


def as_input(x: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """A 1x1 kernel is a dense layer here: it sees the whole image as one pixel's channels."""
    return x.reshape(len(x), 1, 1, kernel.shape[2]) if kernel.shape[:2] == (1, 1) else x
