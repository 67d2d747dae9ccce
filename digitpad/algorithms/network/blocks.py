"""One layer of a convolutional network while it trains: convolve, pool, batch norm, ReLU."""

from typing import NamedTuple

import numpy as np

from digitpad.algorithms.network.layers import Pool
from digitpad.algorithms.network.patches import Patches, patches_of

_RECENT = 0.05  # the newest batch's share in the running mean and deviation


class Pass(NamedTuple):
    """What a block made of some samples, all of which its gradients need."""

    patches: Patches
    padded: np.ndarray  # its input with its margin, flat
    pooled: np.ndarray  # (tiles, filters and any spare lanes)
    winners: np.ndarray  # the place of each of those values in its tile
    statistics: np.ndarray  # (2, filters): the mean and the deviation
    out: np.ndarray


class Block:
    """`forward` and `backward` change nothing, so parts of a batch may take them side by side."""

    def __init__(self, kernel: np.ndarray, pool: Pool, first: bool) -> None:
        self.kernel, self.bias, self.pool = kernel, np.zeros_like(kernel[0, 0, 0]), pool
        self._first, self._batches = first, 0
        self._statistics = np.zeros((2, len(self.bias)), kernel.dtype)

    def forward(self, x: np.ndarray) -> Pass:
        from digitpad.algorithms.compiled.convolutions import batch_norm_relu

        patches, padded, pooled, winners = _convolved(
            as_input(x, self.kernel), self.kernel, self.pool
        )
        filters = len(self.bias)
        out, statistics = np.empty((len(pooled), filters), "f"), np.empty((2, filters), "f")
        batch_norm_relu(pooled, self.bias, statistics, out)
        maps = out.reshape(len(x), *patches.tiles, filters)
        return Pass(patches, padded, pooled, winners, statistics, maps)

    def backward(self, seen: Pass, d_out: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The gradients for the block before, if there is one, the kernel and the bias."""
        from digitpad.algorithms.compiled.convolutions import (
            batch_norm_relu_gradient,
            convolution_gradients,
        )

        patches, d = seen.patches, d_out.copy().reshape(-1, len(self.bias))
        d_bias = batch_norm_relu_gradient(
            seen.pooled, seen.statistics, seen.out.reshape(d.shape), d
        )
        filters = patches.in_pieces(self.kernel)
        # With no pooling to thin it out, the input's gradient is quicker as a convolution itself.
        scattered = not self._first and self.pool != (1, 1)
        d_filters, d_x = np.zeros_like(filters), patches.blank() if scattered else seen.padded[:0]
        where = patches.corners, seen.winners, patches.pieces
        convolution_gradients(seen.padded, *where, filters, d, d_filters, d_x)
        if scattered:
            d_x = patches.within(d_x)
        elif not self._first:
            flipped = self.kernel[::-1, ::-1].swapaxes(2, 3)
            d_x = _convolved(d.reshape(seen.out.shape), flipped, (1, 1))[2][:, : flipped.shape[3]]
        return d_x, patches.as_kernel(d_filters).reshape(self.kernel.shape), d_bias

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


def _convolved(
    images: np.ndarray, kernel: np.ndarray, pool: Pool
) -> tuple[Patches, np.ndarray, np.ndarray, np.ndarray]:
    """The first four parts of a `Pass`."""
    from digitpad.algorithms.compiled.convolutions import convolve_and_pool

    patches = patches_of(images.shape, len(kernel), pool)
    padded, grouped = patches.blank(), patches.grouped(kernel)
    patches.within(padded)[:] = images
    pooled = np.full((len(patches.corners), grouped[:, 0].size), -np.inf, np.float32)
    winners = np.zeros(pooled.shape, np.uint32)
    convolve_and_pool(
        padded, patches.corners, patches.places, patches.taps, grouped, pooled, winners
    )
    return patches, padded, pooled, winners
