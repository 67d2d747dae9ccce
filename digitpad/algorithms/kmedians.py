"""k-medians: minimise sum_i |x_i - c_{a(i)}|_1, for which the best centre is the median."""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.centres.alternation import AlternatingClusterer
from digitpad.algorithms.centres.partition import Partition
from digitpad.algorithms.centres.points import for_kernels
from digitpad.core.archive import Arrays
from digitpad.core.threads import blocks
from digitpad.features.contract import Learnt

_SORTED_AT_ONCE = 2_000_000  # values


@dataclass(frozen=True, kw_only=True)
class KMedians(AlternatingClusterer):
    """Like k-means, but it adds up the pixels' differences without squaring them, and takes each
    pixel's median as the centre, so that odd digits pull less."""

    name = "kmedians"
    title = "k-medians"
    objective = "Absolute distance to the centres"
    manhattan = True

    def recentre(self, partition: Partition) -> tuple[np.ndarray, float]:
        from digitpad.algorithms.compiled import centres as kernels

        points, centres, members = partition.points, partition.centres.copy(), partition.members()

        def survey(cluster: int) -> np.ndarray:
            return kernels.sides(points.x, members[cluster], centres[cluster])

        def find_medians(task: tuple[int, np.ndarray]) -> None:
            cluster, features = task
            values = kernels.columns(points.x, members[cluster], features)
            values.sort()
            size = values.shape[1]
            centres[cluster, features] = (values[:, (size - 1) // 2] + values[:, size // 2]) / 2
            lower, upper = values[:, : size // 2], values[:, (size + 1) // 2 :]
            costs[cluster, features] = upper.sum(axis=1) - lower.sum(axis=1)

        below, above, costs = np.stack(points.for_each(survey, range(len(centres))), axis=1)
        # A value with under half of its cluster on either side is still the median, as most are.
        stale = 2 * np.maximum(below, above) >= partition.sizes[:, None]
        tasks = [
            (cluster, features[block])
            for cluster, features in enumerate(map(np.flatnonzero, stale))
            for block in blocks(len(features), _SORTED_AT_ONCE // len(members[cluster]))
        ]
        points.for_each(find_medians, tasks)
        return centres, float(costs.sum(dtype=np.float64))

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        from digitpad.algorithms.compiled import centres as kernels

        # Compiled code checks no index, and the centres may have come from a damaged file.
        if learned["centres"].shape[1:] != x.shape[1:]:
            raise ValueError("the centres do not fit the features")
        distances = kernels.manhattan(for_kernels(x), np.arange(len(x)), learned["centres"])
        return distances.T / -learned["unit"]

    def pictures(self, learned: Arrays) -> list[Learnt]:
        return [Learnt("Medians", learned["centres"])]
