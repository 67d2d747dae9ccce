"""Fuzzy k-means (Bezdek): minimise Q = sum_ij u_ij^m |x_i - c_j|^2, where sum_j u_ij = 1.

In turn, the membership u_ij is made proportional to |x_i - c_j|^(-2 / (m - 1)), and the centre c_j
the mean of the samples weighted by u_ij^m. Near m = 1 that power overflows, so it is taken in
logarithms.
"""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.centres.evidence import deciding_centres
from digitpad.algorithms.centres.points import Points, squared_distances
from digitpad.algorithms.centres.starts import CentreClusterer
from digitpad.algorithms.contract import Case, Clustering, Samples
from digitpad.core.archive import Arrays
from digitpad.core.figures import Inside
from digitpad.core.progress import Report, Snapshot
from digitpad.core.settings import setting

_TOUCHING = 1e-12  # a squared distance; a centre may start on a sample
_LEAST_LOG = -60  # keeps weights clear of zero, and of subnormal numbers, which are slow
_MERGED = 0.01  # a squared distance between centres, as a share of the samples' variance


@dataclass(frozen=True, kw_only=True)
class FuzzyKMeans(CentreClusterer):
    """Like k-means, but every digit belongs a little to every cluster, and most to the nearest.
    Each centre is the mean of all digits, weighted by how much they belong."""

    name = "fuzzy-kmeans"
    title = "Fuzzy k-means"
    objective = "Weighted squared distance to the centres"
    soft = True

    m: float = setting(
        1.02,
        "Fuzziness. Near 1 it is k-means; the textbook's 2 merges every cluster of raw pixels.",
        1.001,
        10.0,
    )
    tolerance: float = setting(
        1e-6, "The run ends once a step lowers the cost by no more than this share.", 0.0, 1.0
    )

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        points = Points(data.x, report)
        centres, cost = self.first_centres(data, points, rng), np.inf
        u = np.empty((self.clusters, len(points)), np.float32)

        def membership_step(block: slice) -> tuple[np.ndarray, np.ndarray, float]:
            """Sets u. Gives sum_i u^m x_i, sum_i u^m and Q, while the samples are at hand."""
            squares = squared_distances(points.x[block], centres, points.norms[block])
            log_u = self._log_memberships(squares)
            u[:, block], weights = np.exp(log_u), np.exp(np.maximum(self.m * log_u, _LEAST_LOG))
            return weights @ points.x[block], weights.sum(axis=1), float(np.vdot(weights, squares))

        for step in range(1, self.iterations + 1):
            before, (sums, sizes, cost) = cost, points.summed(membership_step, self.clusters)
            points.step(cost, lambda: Snapshot(u.argmax(axis=0)))
            if before - cost <= self.tolerance * cost or step == self.iterations:
                break
            centres = sums / sizes[:, None]  # the update step
        notes = self._collapse_notes(points, centres, u)
        return Clustering({"centres": centres}, u.argmax(axis=0), u.T, notes)

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return self._log_memberships(squared_distances(x, learned["centres"])).T

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        note = "The digit belongs a little to every centre, and most to the nearest."
        return [deciding_centres(case, learned["centres"], "Centres", "Membership", note)]

    def _log_memberships(self, squares: np.ndarray) -> np.ndarray:
        squares = np.maximum(squares, _TOUCHING)
        logs = np.log(squares.min(axis=0) / squares) / (self.m - 1)
        return logs - np.log(np.exp(np.maximum(logs, _LEAST_LOG)).sum(axis=0))

    def _collapse_notes(
        self, points: Points, centres: np.ndarray, memberships: np.ndarray
    ) -> tuple[str, ...]:
        mean = memberships.mean(axis=1) @ centres
        variance = points.sum_of_squares / len(points) - mean @ mean
        merged = squared_distances(centres - mean, centres - mean) < _MERGED * variance
        distinct = int((~np.tril(merged, -1).any(axis=1)).sum())
        if distinct == self.clusters:
            return ()
        left = "one" if distinct == 1 else distinct
        return (
            f"The run collapsed: with m = {self.m:g}, the {self.clusters} centres merged into "
            f"{left}. Try an m nearer to 1, or fewer features.",
        )
