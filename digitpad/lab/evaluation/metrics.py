"""The papers' measures of a clustering, and the tables behind them."""

import numpy as np
import scipy

from digitpad.core.progress import Report, silent
from digitpad.core.threads import blocks

_BLOCK = 2048


def count_table(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """How often each pair of indexes occurs: clusters by classes, or truth by prediction."""
    cells = rows.astype(np.intp) * shape[1] + columns
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def agreement(table: np.ndarray) -> dict[str, float]:
    """How well clusters (rows) match classes (columns), in four ways."""
    total, sizes, commonest = table.sum(), table.sum(axis=1), table.max(axis=1)
    matched = scipy.optimize.linear_sum_assignment(table, maximize=True)
    return {
        "purity": float(commonest.sum() / total),
        "miscategorisation": float(1 - table.max(axis=0).sum() / total),
        "cluster_accuracy": float(np.mean(commonest[sizes > 0] / sizes[sizes > 0])),
        "matched_accuracy": float(table[matched].sum() / total),
    }


def sse(
    images: np.ndarray,
    assignment: np.ndarray,
    memberships: np.ndarray | None,
    report: Report = silent,
) -> float:
    """Squared distances from the pixels to their clusters' means, weighted by membership.

    With memberships that sum to 1 this is sum |x|^2 - sum_j |sum_i u_ij x_i|^2 / sum_i u_ij.
    """
    pixels = images.reshape(len(images), -1)
    clusters = assignment.max() + 1 if memberships is None else memberships.shape[1]
    sums, sizes, squares = np.zeros((clusters, pixels.shape[1])), np.zeros(clusters), 0.0
    for block in blocks(len(pixels), _BLOCK):
        report(block.start / len(pixels))
        x = pixels[block]
        if memberships is None:
            cells = np.ones(len(x), x.dtype), assignment[block], np.arange(len(x) + 1)
            weights = scipy.sparse.csc_array(cells, shape=(clusters, len(x)))
        else:
            weights = memberships[block].T.astype(x.dtype)
        sums += weights @ x
        sizes += weights.sum(axis=1, dtype=np.float64)
        squares += np.vecdot(x, x).sum(dtype=np.float64)
    used = sizes > 0
    return max(0.0, float(squares - ((sums[used] ** 2).sum(axis=1) / sizes[used]).sum()))
