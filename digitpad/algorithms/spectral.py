"""Spectral clustering: minimise the normalised cut, sum_c cut(c) / volume(c), of a graph.

The graph joins each sample to its nearest neighbours. Left to itself, its best cut gives a cluster
to any rare style that keeps to itself, and pays by joining two digits. So the eigenvectors cut a
few pieces too many, which are merged again on a graph of wider links that a rare style must leave.
Of several such results the cheapest is kept, with a charge for any cluster that is a mere crumb.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

import numpy as np
import scipy

from digitpad.algorithms.centres.points import squared_distances
from digitpad.algorithms.contract import Clustering, FixedClusterer, Samples
from digitpad.algorithms.graph import cuts
from digitpad.algorithms.graph.eigenvectors import leading_eigenvectors
from digitpad.algorithms.graph.neighbours import Index, nearest
from digitpad.algorithms.moments import class_sums, total_variance, typical
from digitpad.core.archive import Arrays
from digitpad.core.progress import Report, Snapshot
from digitpad.core.settings import setting
from digitpad.core.threads import Tick, blocks, no_tick, share_out
from digitpad.features.contract import Layout

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_DIRECTIONS = 60  # in which distances are measured
_SPARE_PIECES = (0, 0.2, 0.4)  # of the number of clusters
_LANDMARKS = 500
_WIDE_REACH = 0.4  # of an average cluster: how many of the landmarks a sample is linked to
_WIDE_SHARE = 0.65  # of the weight, when pieces are merged
_TETHER_SHARE = 0.01  # of the weight, when the graph is cut
_CENTRE_VOTE = 0.1  # beside the nearest neighbour's 1: it ranks the clusters that get no vote


@dataclass(frozen=True, kw_only=True)
class Spectral(FixedClusterer):
    """Links each digit to the few most like it, and cuts that web where it is thinnest, so that a
    cluster can have any shape. A new digit joins its neighbours. It never sees a label."""

    name = "spectral"
    title = "Spectral clustering"
    objective = "Normalised cut"
    default_prep = "deskew,gradients"

    clusters: int = setting(10, "How many groups to look for.", 1, 200)
    neighbours: int = setting(10, "How many of the most similar digits each is linked to.", 2, 100)

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        mean, directions = _main_directions(data.x, rng, lambda: report(0))
        points, copies = _distinct(_projected(data.x, mean, directions, lambda: report(0.1)))
        index = Index.of(points, rng, lambda: report(0.2))
        close, reach = self._close_links(index, lambda: report(0.3))
        wide, tethers = self._wide_links(points, rng, lambda: report(0.5))
        links = close + _TETHER_SHARE * (tethers + tethers.T)
        merging = (1 - _WIDE_SHARE) * close + _WIDE_SHARE * wide
        least = np.inf
        for found in self._candidates(links, merging, rng, lambda: report(0.6)):
            cost = cuts.cost(cuts.between(close, found, self.clusters))
            if cost < least:
                least, best = cost, found
            report(0.6, least, lambda: Snapshot(best[copies]))  # noqa: B023
        sizes = np.maximum(np.bincount(best, minlength=self.clusters), 1).astype(np.float32)
        learned = {
            "mean": mean,
            "directions": directions,
            "clusters": best,
            "means": class_sums(points, best, self.clusters) / sizes[:, None],
            "reach": np.array(reach, np.float32),
            "spread": np.array(total_variance(points), np.float32),
        }
        return Clustering(learned | vars(index), best[copies])

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        points = _projected(x, learned["mean"], learned["directions"])
        index = Index(*(learned[field.name] for field in fields(Index)))
        rows, squares = index.search(points, self._neighbours(index))
        to_means = squared_distances(learned["means"], points) / learned["spread"]
        votes = _CENTRE_VOTE / (1 + to_means)
        voters = np.arange(len(x))[:, None], learned["clusters"][rows]
        # Ink that is unlike every sample gets few votes, and so little confidence.
        centred = x - learned["mean"]
        squares += (np.vecdot(centred, centred) - np.vecdot(points, points))[:, None]  # the rest
        nearness = np.exp(4 - 4 * np.maximum(squares / learned["reach"], 1))
        np.add.at(votes, voters, _by_rank(nearness))
        return np.log(votes)

    def working_memory(self, samples: int, layout: Layout) -> int:
        return samples * (2000 + 150 * self.neighbours + 60 * self.clusters)

    def _neighbours(self, index: Index) -> int:
        """Few enough for a cluster of the average size to hold them."""
        return min(self.neighbours, max(len(index.points) // self.clusters - 1, 1))

    def _close_links(self, index: Index, tick: Tick) -> tuple["csr_array", float]:
        """The graph, where mutual neighbours count for more; and a long link's squared length."""
        rows, squares = index.search(index.points, self._neighbours(index) + 1, tick)
        others = slice(1 if len(rows) > 1 else 0, None)  # the nearest is the sample itself
        found = np.isfinite(squares[:, others])
        links = _links(rows[:, others], _by_rank(found))
        reach = max(float(np.quantile(squares[:, others][found], 0.95)), 1e-6)
        return (links + links.T) / 4 + links.multiply(links.T).sqrt() / 2, reach

    def _wide_links(
        self, points: np.ndarray, rng: np.random.Generator, tick: Tick
    ) -> tuple["csr_array", "csr_array"]:
        """To the nearest of some landmarks; and to the farthest of those alone, as a tether, so
        that a knot of near copies is never a graph of its own."""
        landmarks = rng.permutation(len(points))[:_LANDMARKS]
        count = max(2, round(_WIDE_REACH * len(landmarks) / max(self.clusters, 10)))
        rows = landmarks[nearest(points, points[landmarks], count, tick)[0]]
        return _links(rows, np.ones(rows.shape)), _links(rows[:, -1:], np.ones((len(rows), 1)))

    def _candidates(
        self, links: "csr_array", merging: "csr_array", rng: np.random.Generator, tick: Tick
    ) -> Iterator[np.ndarray]:
        counts = {min(round(self.clusters * (1 + s)), links.shape[0]) for s in _SPARE_PIECES}
        vectors = leading_eigenvectors(links, max(counts), rng, tick)
        for count in sorted(counts):
            pieces = cuts.pieces(vectors[:, :count])
            clusters = cuts.merged(cuts.between(merging, pieces, count), self.clusters)
            yield cuts.settled(links, clusters[pieces], self.clusters)


def _distinct(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each point once, or its copies would be its only neighbours; and the row that each became."""
    rows = points.view(f"V{points[0].nbytes}").ravel()
    _, first, copies = np.unique(rows, return_index=True, return_inverse=True)
    kept = np.sort(first)  # in the samples' order: that of their bytes changes with any rounding
    return points[kept], np.searchsorted(kept, first)[copies]


def _by_rank(weights: np.ndarray) -> np.ndarray:
    return weights / np.sqrt(1 + np.arange(weights.shape[1]))


def _links(rows: np.ndarray, weights: np.ndarray) -> "csr_array":
    """From each sample to its (n, k) rows, with weights that sum to 1 on average."""
    size, count = rows.shape
    weights = (weights.ravel() * (size / weights.sum())).astype(np.float32)
    starts = np.arange(size + 1, dtype=np.int32) * count
    return scipy.sparse.csr_array((weights, rows.ravel().astype(np.int32), starts), (size, size))


def _main_directions(
    x: np.ndarray, rng: np.random.Generator, tick: Tick
) -> tuple[np.ndarray, np.ndarray]:
    """The mean, and orthonormal columns that nearly span the first principal components.

    Distances need only the span, which power iteration finds much sooner than the components.
    """
    sample = typical(x)
    mean = sample.mean(axis=0)
    if x.shape[1] <= _DIRECTIONS:
        return mean, np.eye(x.shape[1], dtype=np.float32)
    centred = sample - mean
    directions = rng.choice(centred, _DIRECTIONS).T
    for _ in range(2):
        tick()
        directions = scipy.linalg.qr(centred.T @ (centred @ directions), mode="economic")[0]
    return mean, directions


def _projected(
    x: np.ndarray, mean: np.ndarray, directions: np.ndarray, tick: Tick = no_tick
) -> np.ndarray:
    parts = share_out(lambda block: x[block] @ directions, blocks(len(x), 2048), tick)
    return np.concatenate(parts) - mean @ directions
