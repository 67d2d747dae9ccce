"""From a graph to its eigenvectors, from those to clusters, and what that cut costs."""

from typing import TYPE_CHECKING

import numpy as np
import scipy

from digitpad.algorithms.moments import class_sums
from digitpad.core.threads import Tick

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_TURNS = 3
_CRUMB = 1 / 3  # of the average cluster
_TINY = 1e-12


def leading_eigenvectors(
    links: "csr_array", count: int, rng: np.random.Generator, tick: Tick
) -> np.ndarray:
    """(n, count) eigenvectors of D^-1/2 W D^-1/2, from the largest eigenvalue down."""
    size, roots = links.shape[0], np.sqrt(np.maximum(links.sum(axis=1), 1e-30))
    scale = scipy.sparse.diags_array(1 / roots)
    matrix = (scale @ links @ scale).astype(np.float32).tocsr()
    if size <= 10 * max(count, 10):
        return np.linalg.eigh(matrix.toarray())[1][:, ::-1][:, :count]
    # Each island of the graph has an eigenvalue of 1, and Lanczos's method would miss the repeats.
    # Their eigenvectors are known, so they are taken out of its way.
    islands = scipy.sparse.csgraph.connected_components(matrix, connection="strong")[1]
    largest = np.argsort(-np.bincount(islands), kind="stable")[:count]
    known = _unit((islands == largest[:, None]) * roots).astype(np.float32)
    if len(known) == count:
        return known.T

    def times(vector: np.ndarray) -> np.ndarray:
        tick()
        return matrix @ vector - 2 * np.dot(known @ vector, known)

    operator = scipy.sparse.linalg.LinearOperator(matrix.shape, times, dtype=np.float32)
    start = rng.standard_normal(size, dtype=np.float32)
    found = scipy.sparse.linalg.eigsh(operator, count - len(known), which="LA", v0=start, tol=1e-4)
    return np.hstack([known.T, found[1][:, ::-1]])


def pieces(vectors: np.ndarray) -> np.ndarray:
    """A piece for each column: k-means on the rows' directions (Ng, Jordan and Weiss).

    It starts from the rows that a pivoted QR picks (Damle, Minden and Ying), so it needs no luck.
    """
    count = vectors.shape[1]
    pivots = scipy.linalg.qr(vectors.T, mode="r", pivoting=True, check_finite=False)[1][:count]
    directions, centres = _unit(vectors), vectors[pivots]
    for _ in range(_TURNS):
        found = (directions @ _unit(centres).T).argmax(axis=1)
        centres = class_sums(directions, found, count)
    return found


def between(links: "csr_array", groups: np.ndarray, count: int) -> np.ndarray:
    """(count, count) the weight of the links from each group to each, both ways."""
    cells = np.repeat(groups * count, np.diff(links.indptr)) + groups[links.indices]
    table = np.bincount(cells, links.data, count * count).reshape(count, count)
    return table + table.T


def cost(table: np.ndarray) -> float:
    """Shi and Malik's normalised cut, plus up to a half for each cluster that is a mere crumb."""
    whole = table.sum(axis=1)
    shortfall = np.maximum(1 - whole / (_CRUMB * whole.mean()), 0)
    return float((_leaving(table.diagonal(), whole) + shortfall / 2).sum())


def merged(table: np.ndarray, count: int) -> np.ndarray:
    """Each group's cluster, on joining the pair that lowers the cut most until `count` remain."""
    clusters = np.arange(len(table))
    while len(table) > count:
        inside, whole = table.diagonal(), table.sum(axis=1)
        apart = _leaving(inside, whole)
        joined = _leaving(inside[:, None] + inside + 2 * table, whole[:, None] + whole)
        change = joined - apart[:, None] - apart
        np.fill_diagonal(change, np.inf)
        kept, gone = sorted(np.unravel_index(change.argmin(), change.shape))
        becomes = np.insert(np.arange(len(table) - 1), gone, kept)
        joining = np.eye(len(table) - 1)[becomes]
        table, clusters = joining.T @ table @ joining, becomes[clusters]
    return clusters


def settled(links: "csr_array", clusters: np.ndarray, count: int) -> np.ndarray:
    """Each sample moved to the cluster that its neighbours, and theirs, mostly belong to."""
    votes = links @ np.eye(count, dtype=np.float32)[clusters]
    votes += links @ (votes / np.maximum(votes.sum(axis=1, keepdims=True), _TINY))
    moved = votes.argmax(axis=1)
    outvoted = np.bincount(moved, minlength=count) == 0  # such a cluster keeps its samples
    return np.where(outvoted[clusters], clusters, moved)


def _leaving(inside: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return 1 - inside / np.maximum(whole, _TINY)


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.sqrt(np.vecdot(rows, rows)), _TINY)[:, None]
