"""k-medians: minimise sum_i |x_i - c_{a(i)}|_1 over centres c and assignments a.

It takes the two steps of k-means with the Manhattan (L1) distance, under which the best centre of
a cluster is the median of each feature.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.centres.assignment import NearestCentre
from digitpad.algorithms.centres.points import Points, read_only
from digitpad.algorithms.centres.restarts import Partition, RestartingClusterer
from digitpad.core.archive import Arrays


@dataclass(frozen=True, kw_only=True)
class KMedians(RestartingClusterer):
    """Like k-means, but it adds up the pixels' differences without squaring them, and takes each
    pixel's median as the centre, so that odd digits pull less."""

    name = "kmedians"
    title = "k-medians"
    objective = "Absolute distance to the centres"
    centres_title = "Medians"
    manhattan = True

    def steps(self, points: Points, centres: np.ndarray) -> Iterator[Partition]:
        nearest = NearestCentre(points, self.clusters, self.manhattan)
        assignment = nearest(centres)
        for _ in range(self.iterations):
            centres, cost = medians(points, assignment, centres)  # the update step
            before, assignment = assignment, nearest(centres)  # the assignment step
            yield Partition(centres, assignment, cost)
            if np.array_equal(assignment, before):
                return

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        from digitpad.algorithms.compiled.centres import manhattan

        # Compiled code checks no index, and the centres may have come from a damaged file.
        if learned["centres"].shape[1:] != x.shape[1:]:
            raise ValueError("the centres do not fit the features")
        return manhattan(read_only(x), np.arange(len(x)), learned["centres"]).T / -learned["unit"]


def medians(points: Points, assignment: np.ndarray, old: np.ndarray) -> tuple[np.ndarray, float]:
    """Each cluster's median, and the cost with them.

    Counting is quicker than sorting, and an old value with under half of its cluster on either
    side is still the median, as most are. So only the others are found afresh.
    """
    from digitpad.algorithms.compiled.centres import sides

    centres = old.copy()

    def update(j: int) -> float:
        members = np.flatnonzero(assignment == j)
        below, above, costs = sides(points.x, members, old[j])
        stale = np.flatnonzero(2 * np.maximum(below, above) >= len(members))
        values = np.sort(points.x[members[None, :], stale[:, None]])  # a row for each feature
        middle = (values[:, (len(members) - 1) // 2] + values[:, len(members) // 2]) / 2
        centres[j, stale], costs[stale] = middle, np.abs(values - middle[:, None]).sum(axis=1)
        return float(costs.sum(dtype=np.float64))

    return centres, sum(points.each_cluster(update, len(centres)))
