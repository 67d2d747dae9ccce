"""The papers' measures of a clustering, and the tables behind them."""

import numpy as np
import scipy

_BLOCK = 4096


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


def sse(images: np.ndarray, assignment: np.ndarray, memberships: np.ndarray | None) -> float:
    """Squared distances from the pixels to their clusters' means, weighted by membership.

    With memberships that sum to 1 this is sum |x|^2 - sum_j |sum_i u_ij x_i|^2 / sum_i u_ij.
    """
    pixels = images.reshape(len(images), -1)
    clusters = assignment.max() + 1 if memberships is None else memberships.shape[1]
    sums, sizes, squares = np.zeros((clusters, pixels.shape[1])), np.zeros(clusters), 0.0
    for start in range(0, len(pixels), _BLOCK):
        block = slice(start, start + _BLOCK)
        weights = np.eye(clusters)[assignment[block]] if memberships is None else memberships[block]
        x = pixels[block].astype(np.float64)
        sums += weights.T @ x
        sizes += weights.sum(axis=0)
        squares += np.vdot(x, x)
    used = sizes > 0
    return max(0.0, float(squares - ((sums[used] ** 2).sum(axis=1) / sizes[used]).sum()))
