"""Layers and their gradients, on arrays of shape (n, rows, columns, channels)."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.lib.stride_tricks import as_strided

Pool = tuple[int, int]

_CACHED_FLOATS = 1 << 18  # patches are unrolled this many at a time, to stay in the cache
_VARIANCE_FLOOR = 1e-4


def convolve(x: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """Slide a (height, width, channels, filters) kernel over x, padded to keep its size.

    As in PyTorch, the kernel is not flipped, and an even one has its extra padding at the end.
    """
    height, width, _, filters = kernel.shape
    out = np.empty((*x.shape[:3], filters), dtype=np.result_type(x, kernel))
    matrix = kernel.reshape(-1, filters)
    for block, patches in _patches(x, height, width):
        np.matmul(patches, matrix, out=out[block].reshape(-1, filters))
    return out


def kernel_gradient(x: np.ndarray, kernel: np.ndarray, d_out: np.ndarray) -> np.ndarray:
    """The gradient of `convolve` for its kernel alone, which is all that a first layer needs."""
    height, width, _, filters = kernel.shape
    d_kernel = np.zeros_like(kernel).reshape(-1, filters)
    for block, patches in _patches(x, height, width):
        d_kernel += patches.T @ d_out[block].reshape(-1, filters)
    return d_kernel.reshape(kernel.shape)


def convolve_gradients(
    x: np.ndarray, kernel: np.ndarray, d_out: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gradients for x and for a kernel of odd sides, from one unrolling of `d_out`."""
    height, width, channels, filters = kernel.shape
    flipped = kernel[::-1, ::-1].swapaxes(2, 3).reshape(-1, channels)
    d_x, d_flipped = np.empty(x.shape, x.dtype), np.zeros_like(flipped)
    for block, patches in _patches(d_out, height, width):
        np.matmul(patches, flipped, out=d_x[block].reshape(-1, channels))
        d_flipped += patches.T @ x[block].reshape(-1, channels)
    return d_x, d_flipped.reshape(height, width, filters, channels)[::-1, ::-1].swapaxes(2, 3)


def relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0)


def max_pool(x: np.ndarray, pool: Pool) -> np.ndarray:
    """The largest value in each (height, width) tile. Rows and columns left over are dropped."""
    return _largest(_largest(x, 1, pool[0]), 2, pool[1])


def max_pool_gradient(x: np.ndarray, pool: Pool, out: np.ndarray, d_out: np.ndarray) -> np.ndarray:
    """Each tile's gradient goes to one largest value only; on blank paper, all of them tie."""
    halfway = _largest(x, 1, pool[0])
    d_halfway = _largest_gradient(halfway, 2, pool[1], out, d_out)
    return _largest_gradient(x, 1, pool[0], halfway, d_halfway)


def standardise(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Batch normalisation: x with each channel at mean 0 and deviation 1, and what those were."""
    mean = channel_sums(x) / (x.size // x.shape[-1])
    out = x - mean
    deviation = np.sqrt(_channel_means_of_product(out, out) + _VARIANCE_FLOOR)
    out *= 1 / deviation
    return out, mean, deviation


def standardise_gradient(out: np.ndarray, deviation: np.ndarray, d_out: np.ndarray) -> np.ndarray:
    d_x = out * -_channel_means_of_product(out, d_out)
    d_x += d_out
    d_x -= channel_sums(d_out) / (out.size // out.shape[-1])
    d_x *= 1 / deviation
    return d_x


def cross_entropy(scores: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """The mean of -log softmax(scores)[y], and its gradient for the scores."""
    shifted, own = scores - scores.max(axis=1, keepdims=True), (np.arange(len(y)), y)
    p = np.exp(shifted.clip(-30, 0))  # smaller numbers only slow the processor down
    totals = p.sum(axis=1, keepdims=True)
    loss = float(np.log(totals).sum() - shifted[own].sum()) / len(y)
    p *= 1 / (totals * len(y))
    p[own] -= 1 / len(y)
    return loss, p


def channel_sums(x: np.ndarray) -> np.ndarray:
    flat = x.reshape(-1, x.shape[-1])
    return np.ones(len(flat), x.dtype) @ flat  # several times as fast as `sum`


def _channel_means_of_product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return channel_sums(a * b) / (a.size // a.shape[-1])


def _largest(x: np.ndarray, axis: int, run: int) -> np.ndarray:
    return reduce(np.maximum, _places(x, axis, run))


def _largest_gradient(
    x: np.ndarray, axis: int, run: int, out: np.ndarray, d_out: np.ndarray
) -> np.ndarray:
    if run == 1:
        return d_out
    d_x = np.zeros_like(x) if x.shape[axis] % run else np.empty_like(x)
    *d_places, d_last = _places(d_x, axis, run)
    for place, d_place in zip(_places(x, axis, run), d_places, strict=False):
        d_place[:] = claimed = d_out * (place == out)
        d_out = d_out - claimed
    d_last[:] = d_out
    return d_x


def _places(x: np.ndarray, axis: int, run: int) -> list[np.ndarray]:
    """For each place in a run of pixels along an axis, a view of that place in every run."""
    before, end = (slice(None),) * axis, x.shape[axis] // run * run
    return [x[(*before, slice(place, end, run))] for place in range(run)]


def _patches(x: np.ndarray, height: int, width: int) -> Iterator[tuple[slice, np.ndarray]]:
    """Blocks of samples, each unrolled to one row for each pixel: the patch around it."""
    n, rows, columns, channels = x.shape
    if height == width == 1:
        yield slice(None), x.reshape(-1, channels)
        return
    padded = np.zeros((n, rows + height - 1, columns + width - 1, channels), x.dtype)
    top, left = (height - 1) // 2, (width - 1) // 2
    padded[:, top : top + rows, left : left + columns] = x
    steps, size = padded.strides, height * width * channels
    windows = as_strided(
        padded, (n, rows, columns, height, width, channels), steps[:3] + steps[1:], writeable=False
    )
    samples = max(1, _CACHED_FLOATS // (rows * columns * size))
    for start in range(0, n, samples):
        block = slice(start, start + samples)
        if channels == 1:  # copying whole image rows is faster than copying short patch rows
            yield block, windows[block].transpose(3, 4, 5, 0, 1, 2).reshape(size, -1).T
        else:
            yield block, windows[block].reshape(-1, size)
