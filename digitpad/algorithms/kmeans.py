"""k-means by Lloyd's iteration: minimise sum_i |x_i - c_{a(i)}|^2 over centres c and assignments a.

With the centres held still, the best a(i) is the nearest centre: the assignment step. With the
assignments held still, the best c_j is the mean of its samples: the update step. Neither can raise
the cost, so taking them in turn ends at a local minimum. Which one depends on the first centres
(`init`), so the base class runs these steps from several starts (`restarts`) and keeps the best.

    assignment step:  a(i) = argmin_j |x_i - c_j|^2
    update step:      c_j = the mean of the x_i with a(i) = j

Late in a run few samples change cluster, so each step below revisits only those that may have. The
result is the same as if it went through them all.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.centres.assignment import NearestCentre
from digitpad.algorithms.centres.points import Points
from digitpad.algorithms.centres.restarts import Partition, RestartingClusterer
from digitpad.core.archive import Arrays


@dataclass(frozen=True, kw_only=True)
class KMeans(RestartingClusterer):
    """Gives each digit to the nearest centre, moves each centre to the mean of its digits, and
    repeats until nothing moves. It never sees a label."""

    name = "kmeans"
    title = "k-means"
    objective = "Squared distance to the centres"
    scored_at_once = 2500

    def steps(self, points: Points, centres: np.ndarray) -> Iterator[Partition]:
        nearest = NearestCentre(points, self.clusters)  # skips samples that cannot have moved
        means = RunningMeans(points, self.clusters)
        assignment = nearest(centres)
        for _ in range(self.iterations):
            centres, cost = means(assignment)  # the update step
            before, assignment = assignment, nearest(centres)  # the assignment step
            yield Partition(centres, assignment, cost)
            if np.array_equal(assignment, before):
                return

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        # -|x - c|^2, but for |x|^2, which is the same for every centre.
        centres = learned["centres"]
        pull = centres / learned["unit"]
        scores = x @ (pull + pull).T
        scores -= np.vecdot(centres, pull)
        return scores


class RunningMeans:
    """Each cluster's mean, from a sum that only the samples that come and go are added to."""

    def __init__(self, points: Points, clusters: int) -> None:
        self._points = points
        self._sums = np.zeros((clusters, points.x.shape[1]))
        self._summed = np.full(len(points), -1)  # the assignment that the sums stand for

    def __call__(self, assignment: np.ndarray) -> tuple[np.ndarray, float]:
        """The means, and the cost with them, which is sum_i |x_i|^2 - sum_j n_j |c_j|^2."""
        from digitpad.algorithms.compiled.centres import transfer

        transfer(self._points.x, self._summed, assignment, self._sums)
        self._summed = assignment
        means = self._sums / np.bincount(assignment)[:, None]
        cost = self._points.sum_of_squares - float(np.vdot(means, self._sums))
        return means.astype(np.float32), max(cost, 0)
