"""Spectral clustering: minimise the normalised cut, sum_c cut(c) / volume(c), of a graph.

As Ng, Jordan and Weiss do it: link each sample to its nearest neighbours, with weights W and
degrees D; take the k leading eigenvectors of D^-1/2 W D^-1/2; and run k-means on their rows.

That cut gives a cluster to any rare style that keeps to itself, and pays by joining two digits. So
by default the eigenvectors also cut a few pieces too many, which are merged again on a graph of
wider links that a rare style must leave, and the cheapest of these results is kept.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

import numpy as np
import scipy

from digitpad.algorithms.centres.points import squared_distances
from digitpad.algorithms.contract import Case, Clustering, FixedClusterer, Samples
from digitpad.algorithms.graph import cuts
from digitpad.algorithms.graph.neighbours import Cells, nearest
from digitpad.algorithms.moments import class_sums, total_variance, typical
from digitpad.core.archive import Arrays
from digitpad.core.figures import Evidence, Inside
from digitpad.core.progress import Report, Snapshot
from digitpad.core.settings import setting
from digitpad.core.threads import Tick, blocks, no_tick, share_out
from digitpad.features.contract import Layout

if TYPE_CHECKING:
    from scipy.sparse import csr_array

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
    directions: int | str = setting(
        60,
        "Distances are measured along so many main directions of the features.",
        1,
        4096,
        ("all",),
    )
    search: str = setting(
        "approximate",
        "approximate rounds distances to three figures, and above 4,000 samples looks for "
        "neighbours only nearby; exact takes time as the square of the samples.",
        choices=("approximate", "exact"),
    )
    merging: str = setting(
        "yes",
        "Also cut a few pieces too many and merge them again, so that a rare style does not take a "
        "whole cluster. Without that (no), it is the textbook method.",
        choices=("yes", "no"),
    )

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        kept = self.directions if isinstance(self.directions, int) else data.layout.width
        mean, directions = _main_directions(data.x, kept, rng, lambda: report(0))
        points, copies = _distinct(_projected(data.x, mean, directions, lambda: report(0.1)))
        cells = Cells.of(points, self._exact, rng, lambda: report(0.2))
        graph, reach = self._neighbour_graph(cells, lambda: report(0.3))
        least = np.inf
        for found in self._cuts(graph, points, rng, lambda: report(0.6)):
            cost = cuts.cost(cuts.between(graph, found, self.clusters))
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
        return Clustering(learned | vars(cells), best[copies])

    def _neighbour_graph(self, cells: Cells, tick: Tick) -> tuple["csr_array", float]:
        """W, where mutual neighbours count for more; and the squared length of a long link."""
        rows, squares = cells.search(cells.points, self._linked(cells) + 1, self._exact, tick)
        others = slice(1 if len(rows) > 1 else 0, None)  # the nearest is the sample itself
        found = np.isfinite(squares[:, others])
        links = _links(rows[:, others], _by_rank(found))
        reach = max(float(np.quantile(squares[:, others][found], 0.95)), 1e-6)
        return (links + links.T) / 4 + links.multiply(links.T).sqrt() / 2, reach

    def _cuts(
        self, graph: "csr_array", points: np.ndarray, rng: np.random.Generator, tick: Tick
    ) -> Iterator[np.ndarray]:
        """Ways to cut the graph, each as the cluster of every point."""
        if self.merging == "no":
            yield cuts.pieces(cuts.leading_eigenvectors(graph, self.clusters, rng, tick))
            return
        wide, tethers = self._wide_links(points, rng, tick)
        links = graph + _TETHER_SHARE * (tethers + tethers.T)
        merging = (1 - _WIDE_SHARE) * graph + _WIDE_SHARE * wide
        counts = {min(round(self.clusters * (1 + spare)), len(points)) for spare in _SPARE_PIECES}
        vectors = cuts.leading_eigenvectors(links, max(counts), rng, tick)
        for count in sorted(counts):
            pieces = cuts.pieces(vectors[:, :count])
            clusters = cuts.merged(cuts.between(merging, pieces, count), self.clusters)
            yield cuts.settled(links, clusters[pieces], self.clusters)

    def _wide_links(
        self, points: np.ndarray, rng: np.random.Generator, tick: Tick
    ) -> tuple["csr_array", "csr_array"]:
        """To the nearest of some landmarks; and to the farthest of those alone, as a tether, so
        that a knot of near copies is never a graph of its own."""
        landmarks = rng.permutation(len(points))[:_LANDMARKS]
        count = max(2, round(_WIDE_REACH * len(landmarks) / max(self.clusters, 10)))
        rows = landmarks[nearest(points, points[landmarks], count, self._exact, tick).rows]
        return _links(rows, np.ones(rows.shape)), _links(rows[:, -1:], np.ones((len(rows), 1)))

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        points, rows, weights = self._voters(learned, x)
        to_means = squared_distances(learned["means"], points) / learned["spread"]
        votes = _CENTRE_VOTE / (1 + to_means)
        np.add.at(votes, (np.arange(len(x))[:, None], learned["clusters"][rows]), weights)
        return np.log(votes)

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        rows, votes = (each[0, :10] for each in self._voters(learned, case.x[None])[1:])
        features = learned["points"][rows] @ learned["directions"].T + learned["mean"]
        names = [case.names[cluster] for cluster in learned["clusters"][rows]]
        note = "The nearest training digits, as the model holds them. Each votes for its cluster."
        return [Evidence("Neighbours", case.draw(features, False), names, votes, "Vote", note=note)]

    def working_memory(self, samples: int, layout: Layout) -> int:
        kept = self.directions if isinstance(self.directions, int) else layout.width
        return samples * (1000 + 16 * kept + 150 * self.neighbours + 60 * self.clusters)

    def _voters(self, learned: Arrays, x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """New samples as points; the rows of their neighbours; and the neighbours' votes."""
        points = _projected(x, learned["mean"], learned["directions"])
        cells = Cells(*(learned[field.name] for field in fields(Cells)))
        rows, squares = cells.search(points, self._linked(cells), self._exact)
        # Ink that is unlike every sample gets few votes, and so little confidence.
        centred = x - learned["mean"]
        squares += (np.vecdot(centred, centred) - np.vecdot(points, points))[:, None]  # the rest
        return points, rows, _by_rank(np.exp(4 - 4 * np.maximum(squares / learned["reach"], 1)))

    @property
    def _exact(self) -> bool:
        return self.search == "exact"

    def _linked(self, cells: Cells) -> int:
        """Few enough neighbours for a cluster of the average size to hold them."""
        return min(self.neighbours, max(len(cells.points) // self.clusters - 1, 1))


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
    x: np.ndarray, count: int, rng: np.random.Generator, tick: Tick
) -> tuple[np.ndarray, np.ndarray]:
    """The mean, and orthonormal columns that nearly span the first principal components.

    Distances need only the span, which power iteration finds much sooner than the components.
    """
    sample = typical(x)
    mean = sample.mean(axis=0)
    if x.shape[1] <= count:
        return mean, np.eye(x.shape[1], dtype=np.float32)
    centred = sample - mean
    directions = rng.choice(centred, count).T
    for _ in range(2):
        tick()
        directions = scipy.linalg.qr(centred.T @ (centred @ directions), mode="economic")[0]
    return mean, directions


def _projected(
    x: np.ndarray, mean: np.ndarray, directions: np.ndarray, tick: Tick = no_tick
) -> np.ndarray:
    parts = share_out(lambda block: x[block] @ directions, blocks(len(x), 2048), tick)
    return np.concatenate(parts) - mean @ directions
