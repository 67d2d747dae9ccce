"""k-medoids (Park and Jun, 2009): minimise sum_i |x_i - c_{a(i)}|, with every centre a sample."""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.centres.alternation import AlternatingClusterer
from digitpad.algorithms.centres.partition import Partition
from digitpad.algorithms.centres.points import squared_distances
from digitpad.core.archive import Arrays
from digitpad.core.threads import share_out
from digitpad.features.contract import Learnt

_CANDIDATES = 10


@dataclass(frozen=True, kw_only=True)
class KMedoids(AlternatingClusterer):
    """Like k-means, but each centre is a real digit: the member of its cluster that is nearest to
    all the others."""

    name = "kmedoids"
    title = "k-medoids"
    objective = "Distance to the medoids"

    def recentre(self, partition: Partition) -> tuple[np.ndarray, float]:
        points, members = partition.points, partition.members()
        means = partition.means().astype(np.float32)

        def medoid(cluster: int) -> tuple[np.ndarray, float]:
            rows = members[cluster]
            from_mean = points.distances(rows, means[cluster : cluster + 1])[0]
            candidates = points.x[rows[from_mean.argsort()[:_CANDIDATES]]]
            totals = points.distances(rows, candidates).sum(axis=1, dtype=np.float64)
            return candidates[totals.argmin()], totals.min()

        medoids, costs = zip(*share_out(medoid, range(len(means)), points.tick), strict=True)
        return np.array(medoids), float(sum(costs))

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return np.sqrt(squared_distances(x, learned["centres"])).T / -learned["unit"]

    def pictures(self, learned: Arrays) -> list[Learnt]:
        return [Learnt("Medoids", learned["centres"])]
