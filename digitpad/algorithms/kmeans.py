"""k-means by Lloyd's iteration: minimise sum_i |x_i - c_{a(i)}|^2 over centres and assignments."""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.centres.alternation import AlternatingClusterer
from digitpad.algorithms.centres.partition import Partition
from digitpad.core.archive import Arrays


@dataclass(frozen=True, kw_only=True)
class KMeans(AlternatingClusterer):
    """Gives each digit to the nearest centre, moves each centre to the mean of its digits, and
    repeats until nothing moves. It never sees a label."""

    name = "kmeans"
    title = "k-means"
    objective = "Squared distance to the centres"
    scored_at_once = 2500

    def recentre(self, partition: Partition) -> tuple[np.ndarray, float]:
        return partition.means()

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        # -|x - c|^2, but for |x|^2, which is the same for every centre.
        centres = learned["centres"]
        pull = centres / learned["unit"]
        scores = x @ (pull + pull).T
        scores -= np.vecdot(centres, pull)
        return scores
