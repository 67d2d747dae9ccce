"""The layers of a convolutional network while it trains, forwards and backwards.

Convolving and pooling are one loop, so the convolution itself is never stored. Only the winner of
each pooling tile has a gradient, so going backwards skips three quarters of the products.

`x` is a stack of padded images, flat, with channels last. A patch of it starts at the corner of a
tile plus one of the tile's `places`, and each of the patch's rows is then one stretch of `x`.
"""

import numpy as np
from numba import uint64

from digitpad.algorithms.compiled import jit
from digitpad.algorithms.compiled.vectors import LANES, add_scaled, keep_larger, load, store, zeros

_FAST = {"fastmath": True, "error_model": "numpy"}
_CACHED_TILES = 32


@jit("(f4[::1], u4[::1], u4[::1], u4[::1], f4[:, :, ::1], f4[:, ::1], u4[:, ::1])", **_FAST)
def convolve_and_pool(
    x: np.ndarray,
    corners: np.ndarray,
    places: np.ndarray,
    taps: np.ndarray,
    kernel: np.ndarray,
    pooled: np.ndarray,
    winners: np.ndarray,
) -> None:
    """Raises (tiles, filters) `pooled` to each tile's largest value, and notes its place.

    The kernel is (groups of filters, taps, LANES), and `taps` says where each lies in a patch.
    Four tiles and one group are summed at once, which fills the registers.
    """
    last, filters = len(corners) - 1, pooled.shape[1]
    for group in range(len(kernel)):
        for a in range(0, len(corners), 4):
            b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
            for place in places:
                at_a, at_b = corners[a] + place, corners[b] + place
                at_c, at_d = corners[c] + place, corners[d] + place
                sum_a = sum_b = sum_c = sum_d = zeros()
                for i in range(len(taps)):
                    tap, weights = taps[i], load(kernel, (group * len(taps) + i) * LANES)
                    sum_a = add_scaled(sum_a, x[at_a + tap], weights)
                    sum_b = add_scaled(sum_b, x[at_b + tap], weights)
                    sum_c = add_scaled(sum_c, x[at_c + tap], weights)
                    sum_d = add_scaled(sum_d, x[at_d + tap], weights)
                keep_larger(pooled, winners, a * filters + group * LANES, sum_a, place)
                keep_larger(pooled, winners, b * filters + group * LANES, sum_b, place)
                keep_larger(pooled, winners, c * filters + group * LANES, sum_c, place)
                keep_larger(pooled, winners, d * filters + group * LANES, sum_d, place)


@jit(inline="always")
def _load_three(array: np.ndarray, index: int) -> tuple:
    return load(array, index), load(array, index + LANES), load(array, index + 2 * LANES)


@jit(
    "(f4[::1], u4[::1], u4[:, ::1], u4[::1], f4[:, ::1], f4[:, ::1], f4[:, ::1], f4[::1])", **_FAST
)
def convolution_gradients(
    x: np.ndarray,
    corners: np.ndarray,
    winners: np.ndarray,
    pieces: np.ndarray,
    filters: np.ndarray,
    d_pooled: np.ndarray,
    d_filters: np.ndarray,
    d_x: np.ndarray,
) -> None:
    """Adds to `d_filters` each winning patch, and to `d_x`, unless it is empty, each filter.

    A filter is a row of pieces, each of LANES values, and `pieces` says where each lies in a patch.
    Three are taken at once.
    """
    for first in range(0, len(corners), _CACHED_TILES):
        for i in range(0, len(pieces), 3):
            for f in range(len(filters)):
                a, b, c, own = (
                    pieces[i],
                    pieces[i + 1],
                    pieces[i + 2],
                    (f * len(pieces) + i) * LANES,
                )
                of_a, of_b, of_c = _load_three(filters, own)
                sum_a, sum_b, sum_c = _load_three(d_filters, own)
                for tile in range(uint64(first), uint64(min(first + _CACHED_TILES, len(corners)))):
                    at, d = corners[tile] + winners[tile, f], d_pooled[tile, f]
                    sum_a = add_scaled(sum_a, d, load(x, at + a))
                    sum_b = add_scaled(sum_b, d, load(x, at + b))
                    sum_c = add_scaled(sum_c, d, load(x, at + c))
                    if len(d_x):
                        store(d_x, at + a, add_scaled(load(d_x, at + a), d, of_a))
                        store(d_x, at + b, add_scaled(load(d_x, at + b), d, of_b))
                        store(d_x, at + c, add_scaled(load(d_x, at + c), d, of_c))
                store(d_filters, own, sum_a)
                store(d_filters, own + LANES, sum_b)
                store(d_filters, own + 2 * LANES, sum_c)


@jit("(f4[:, ::1], f4[::1], f4[:, ::1], f4[:, ::1])", **_FAST)
def batch_norm_relu(
    x: np.ndarray, bias: np.ndarray, statistics: np.ndarray, out: np.ndarray
) -> None:
    """out = relu((x - mean) / deviation + bias) in each column. `statistics` gets those two."""
    n, channels = out.shape
    mean, scale = np.zeros(channels, np.float32), np.zeros(channels, np.float32)
    for i in range(n):
        for c in range(channels):
            mean[c] += x[i, c]
    for c in range(channels):
        mean[c] /= n
    for i in range(n):
        for c in range(channels):
            scale[c] += (x[i, c] - mean[c]) ** 2
    for c in range(channels):
        statistics[0, c], statistics[1, c] = mean[c], np.sqrt(scale[c] / n + 1e-4)
        scale[c] = 1 / statistics[1, c]
    for i in range(n):
        for c in range(channels):
            out[i, c] = max((x[i, c] - mean[c]) * scale[c] + bias[c], np.float32(0))


@jit("f4[::1](f4[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1])", **_FAST)
def batch_norm_relu_gradient(
    x: np.ndarray, statistics: np.ndarray, out: np.ndarray, d: np.ndarray
) -> np.ndarray:
    """Turns d from the gradient for `out` into that for x, and returns that for the bias."""
    (n, channels), mean, scale = d.shape, statistics[0], np.empty(d.shape[1], np.float32)
    d_bias, along = np.zeros(channels, np.float32), np.zeros(channels, np.float32)
    for i in range(n):
        for c in range(channels):
            passed = d[i, c] * np.float32(out[i, c] > 0)
            d[i, c] = passed
            d_bias[c] += passed
            along[c] += passed * (x[i, c] - mean[c])
    for c in range(channels):
        scale[c] = 1 / statistics[1, c]
        along[c] *= scale[c] ** 2
    share = np.float32(1 / n)
    for i in range(n):
        for c in range(channels):
            d[i, c] = scale[c] * (d[i, c] - share * (d_bias[c] + along[c] * (x[i, c] - mean[c])))
    return d_bias


@jit("f4[:, ::1](f4[:, :, ::1], f4[:, ::1], f4[:, ::1])", **_FAST)
def bilinear(images: np.ndarray, down: np.ndarray, across: np.ndarray) -> np.ndarray:
    """Each image's values at its (n, points) positions, with paper beyond the edges."""
    (_, rows, columns), one, zero = images.shape, np.float32(1), np.float32(0)
    out, padded = np.empty_like(down), np.zeros((rows + 3, columns + 3), np.float32)
    for n in range(len(images)):
        for row in range(rows):
            for column in range(columns):
                padded[row + 1, column + 1] = images[n, row, column]
        for i in range(down.shape[1]):
            y = min(max(down[n, i] + one, zero), np.float32(rows + 1))
            x = min(max(across[n, i] + one, zero), np.float32(columns + 1))
            top, left = np.uint32(np.int32(y)), np.uint32(np.int32(x))
            bottom, right = top + np.uint32(1), left + np.uint32(1)
            y, x = y - np.floor(y), x - np.floor(x)
            upper = padded[top, left] + (padded[top, right] - padded[top, left]) * x
            lower = padded[bottom, left] + (padded[bottom, right] - padded[bottom, left]) * x
            out[n, i] = upper + (lower - upper) * y
    return out
