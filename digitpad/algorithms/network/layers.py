"""The layers of a trained network, and the loss, on arrays of (n, rows, columns, channels)."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.lib.stride_tricks import as_strided

Pool = tuple[int, int]

_CACHED_FLOATS = 1 << 18  # patches are unrolled this many at a time, to stay in the cache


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


def relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0)


def max_pool(x: np.ndarray, pool: Pool) -> np.ndarray:
    """The largest value in each (height, width) tile. Rows and columns left over are dropped."""
    return _largest(_largest(x, 1, pool[0]), 2, pool[1])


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


def _largest(x: np.ndarray, axis: int, run: int) -> np.ndarray:
    before, end = (slice(None),) * axis, x.shape[axis] // run * run
    return reduce(np.maximum, [x[(*before, slice(place, end, run))] for place in range(run)])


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
