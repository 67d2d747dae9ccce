"""The papers' measures of a clustering, and the tables behind them."""

import numpy as np
import scipy

from digitpad.core.progress import Report, silent
from digitpad.core.threads import blocks

_BLOCK = 2048
_SILHOUETTE_EXACT, _SILHOUETTE_SAMPLE = 5000, 2000  # it takes the distance of every pair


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


def silhouette(images: np.ndarray, assignment: np.ndarray, report: Report = silent) -> float:
    """The mean of (b - a) / max(a, b), from -1 to 1 (Rousseeuw 1987); 0 for a single cluster.

    a is a sample's mean distance to the rest of its cluster, and b to the nearest other cluster.
    """
    if len(images) > _SILHOUETTE_EXACT:
        chosen = np.random.default_rng(0).choice(len(images), _SILHOUETTE_SAMPLE, replace=False)
        images, assignment = images[chosen], assignment[chosen]
    _, own, sizes = np.unique(assignment, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return 0.0
    x, members = images.reshape(len(images), -1), np.eye(len(sizes), dtype=images.dtype)[own]
    squares, sums = np.vecdot(x, x), np.empty(members.shape)
    for block in blocks(len(x), 512):
        report(block.start / len(x))
        distances = np.sqrt(np.maximum(squares[block, None] - 2 * x[block] @ x.T + squares, 0))
        np.fill_diagonal(distances[:, block], 0)
        sums[block] = distances @ members
    a = sums[members > 0] / np.maximum(sizes[own] - 1, 1)
    b = np.where(members > 0, np.inf, sums / sizes).min(axis=1)
    return float(np.mean((sizes[own] > 1) * (b - a) / np.maximum(np.maximum(a, b), 1e-12)))
