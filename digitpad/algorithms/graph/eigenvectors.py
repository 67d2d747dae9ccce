"""A graph's smoothest eigenvectors, by subspace iteration with a Chebyshev filter.

A whole block of vectors is improved at once, so a graph in several parts, whose leading
eigenvalue repeats, needs no special care.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import scipy

from digitpad.core.threads import Tick

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_DEGREE = 16
_ROUNDS = 12
_TOLERANCE = 0.02  # for a typical residual, as a share of the range of the block's eigenvalues
_FIRST_CUT = 0.8


def leading_eigenvectors(
    links: "csr_array", count: int, rng: np.random.Generator, tick: Tick
) -> np.ndarray:
    """(n, count) eigenvectors of D^-1/2 W D^-1/2, from the largest eigenvalue down."""
    size, width = links.shape[0], count + max(3, count // 5)
    scale = scipy.sparse.diags_array(np.maximum(links.sum(axis=1), 1e-30) ** -0.5)
    matrix = (scale @ links @ scale).astype(np.float32).tocsr()
    if size <= 10 * width:
        return np.linalg.eigh(matrix.toarray())[1][:, ::-1][:, :count]

    def times(block: np.ndarray) -> np.ndarray:
        tick()
        return matrix @ block

    vectors, cut = rng.standard_normal((size, width), dtype=np.float32), _FIRST_CUT
    for _ in range(_ROUNDS):
        basis = scipy.linalg.qr(_filtered(times, vectors, cut), mode="economic")[0]
        images = times(basis)
        values, turn = np.linalg.eigh(basis.T @ images)
        values, turn = values[::-1], turn[:, ::-1]
        vectors = basis @ turn
        residuals = images @ turn[:, :count] - vectors[:, :count] * values[:count]
        if np.linalg.norm(residuals) / np.sqrt(count) < _TOLERANCE * (1 - values[-1]):
            break
        cut = max(float(values[-1]), _FIRST_CUT)  # any lower, and float32 would lose the rest
    return vectors[:, :count]


def _filtered(
    times: Callable[[np.ndarray], np.ndarray], vectors: np.ndarray, cut: float
) -> np.ndarray:
    """The polynomial that is at most 1 for eigenvalues from -1 to `cut`, and soars above it."""
    middle, half = (cut - 1) / 2, (cut + 1) / 2
    before, now = vectors, (times(vectors) - middle * vectors) / half
    for _ in range(_DEGREE - 1):
        following = times(now)
        following -= middle * now
        following *= 2 / half
        following -= before
        before, now = now, following
    return now
