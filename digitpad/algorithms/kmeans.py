"""k-means by Lloyd's iteration: minimise sum_i |x_i - c_{a(i)}|^2 over centres and assignments."""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.centres.alternation import AlternatingClusterer
from digitpad.algorithms.centres.partition import Partition
from digitpad.algorithms.centres.points import squared_distances
from digitpad.core.archive import Arrays


@dataclass(frozen=True, kw_only=True)
class KMeans(AlternatingClusterer):
    """Gives each digit to the nearest centre, moves each centre to the mean of its digits, and
    repeats until nothing moves. It never sees a label."""

    name = "kmeans"
    title = "k-means"
    objective = "Squared distance to the centres"

    def recentre(self, partition: Partition) -> tuple[np.ndarray, float]:
        # About the means, the cost is sum_i |x_i|^2 - sum_j n_j |c_j|^2.
        means = partition.means()
        cost = partition.points.sum_of_squares - partition.sizes @ np.vecdot(means, means)
        return means.astype(np.float32), max(float(cost), 0)

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return squared_distances(x, learned["centres"]).T / -learned["unit"]
