"""k-means by Lloyd's iteration: minimise sum_i |x_i - c_{a(i)}|^2 over centres and assignments."""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.contract import Clustering, FixedClusterer, Samples
from digitpad.core.archive import Arrays
from digitpad.core.progress import Report, Snapshot
from digitpad.core.settings import setting

TOLERANCE = 1e-2


@dataclass(frozen=True, kw_only=True)
class KMeans(FixedClusterer):
    """Gives each digit to the nearest centre, moves each centre to the mean of its digits, and
    repeats until nothing moves. It never sees a label."""

    name = "kmeans"
    title = "k-means"
    objective = "Squared distance to the centres"

    init: str = setting(
        "kmeans++", "How the first centres are chosen.", choices=("kmeans++", "random", "first")
    )
    iterations: int = setting(300, "The most steps that one run may take.", 1, 100_000)

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        x = data.x
        norms = np.einsum("ij,ij->i", x, x)
        centres, previous = self._first_centres(x, norms, rng), np.inf
        for step in range(self.iterations):
            distances = squared_distances(x, norms, centres)
            assignment, nearest = distances.argmin(axis=1), distances.min(axis=1)
            cost = nearest.sum(dtype=np.float64)
            report(step / (step + 20), cost, lambda: Snapshot(assignment))  # noqa: B023
            if previous - cost < TOLERANCE or step == self.iterations - 1:
                break
            members = np.eye(self.clusters, dtype=np.float32)[assignment]
            sizes = members.sum(axis=0)
            centres, previous = members.T @ x / np.maximum(sizes, 1)[:, None], cost
            if (empty := np.flatnonzero(sizes == 0)).size:
                centres[empty] = x[np.argsort(nearest)[-len(empty) :]]
        spread = np.array(max(cost / len(x), 1e-6))
        return Clustering({"centres": centres, "spread": spread}, assignment)

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        distances = squared_distances(x, np.einsum("ij,ij->i", x, x), learned["centres"])
        return -10 * distances / learned["spread"]

    def _first_centres(
        self, x: np.ndarray, norms: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        if self.init == "first":
            return x[: self.clusters]
        if self.init == "random":
            return x[rng.choice(len(x), self.clusters, replace=False)]
        chosen, nearest = [int(rng.integers(len(x)))], np.full(len(x), np.inf)
        while len(chosen) < self.clusters:
            nearest = np.minimum(nearest, squared_distances(x, norms, x[chosen[-1:]])[:, 0] + 1e-12)
            chosen.append(rng.choice(len(x), p=nearest / nearest.sum()))
        return x[chosen]


def squared_distances(x: np.ndarray, norms: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.maximum(norms[:, None] - 2 * (x @ centres.T) + (centres**2).sum(axis=1), 0)
