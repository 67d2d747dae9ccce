"""The pass of EM's M-step."""

import numpy as np

from digitpad.algorithms.compiled.centres import kernel, products, weighted_sums

_ROWS = 120  # at a time, so that they are still in the cache when they are read again


@kernel
def moments(
    x: np.ndarray,
    norms: np.ndarray,
    weights: np.ndarray,
    least: float,
    probes: np.ndarray,
    sums: np.ndarray,
) -> tuple[float, float]:
    """Over the samples of weight w >= `least`: sum w and sum w |x|^2.

    It adds sum w x to the first row of `sums`, and sum w (probe . x) x to the others.
    """
    rows, count, size, squares = np.empty(len(x), np.intp), 0, 0.0, 0.0
    for i in range(len(x)):
        rows[count] = i
        count += weights[i] >= least
    for start in range(0, count, _ROWS):
        some = rows[start : min(start + _ROWS, count)]
        along = products(x, some, probes)
        factors = np.empty((len(sums), len(some)), np.float32)
        for i in range(len(some)):
            factors[0, i] = weight = weights[some[i]]
            size, squares = size + weight, squares + weight * norms[some[i]]
            for j in range(len(probes)):
                factors[j + 1, i] = weight * along[j, i]
        part = weighted_sums(x, some, factors)
        for j in range(len(sums)):
            for f in range(x.shape[1]):
                sums[j, f] += part[j, f]
    return size, squares
