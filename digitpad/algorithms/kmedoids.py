"""k-medoids (Park and Jun, 2009): minimise sum_i |x_i - c_{a(i)}|, with every centre a sample.

Trying every member as its cluster's medoid would take time as the square of the samples. But the
member with the least sum of squared distances is the one nearest to the mean, and the medoid is
almost always among the next few; so only those are tried.
"""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.centres.alternation import TOLERANCE, AlternatingClusterer
from digitpad.algorithms.centres.partition import Partition
from digitpad.algorithms.centres.points import squared_distances
from digitpad.core.archive import Arrays
from digitpad.core.settings import setting
from digitpad.core.threads import Tick
from digitpad.features.contract import Layout, Learnt

_SWAP_CANDIDATES = 100  # in all
_SWAP_ROUNDS = 10


@dataclass(frozen=True, kw_only=True)
class KMedoids(AlternatingClusterer):
    """Like k-means, but each centre is a real digit: the member of its cluster that is nearest to
    all the others."""

    name = "kmedoids"
    title = "k-medoids"
    objective = "Distance to the medoids"

    swaps: str = setting(
        "yes",
        "Finish by trying central digits in place of every medoid, as PAM does. Park and Jun's "
        "method alone (no) seldom gets far from where it starts.",
        choices=("yes", "no"),
    )

    def recentre(self, partition: Partition) -> tuple[np.ndarray, float]:
        from digitpad.algorithms.compiled.medoids import most_central

        points, members, means = partition.points, partition.members(), partition.means()[0]
        # With few features the mean is a poorer guide to the medoid, but a candidate costs less.
        tried = min(max(1280 // points.x.shape[1], 5), 40)

        def medoid(j: int) -> tuple[int, float]:
            present = partition.centres[j]
            return most_central(points.x, points.norms, members[j], present, means[j], tried)

        medoids, costs = zip(*points.for_each(medoid, range(self.clusters)), strict=True)
        return points.x[list(medoids)], float(sum(costs))

    def finish(self, partition: Partition, cost: float) -> tuple[Partition, float]:
        if self.swaps == "no" or self.clusters == 1:
            return partition, cost
        partition.fill_empty_clusters()
        points, each = partition.points, max(2, _SWAP_CANDIDATES // self.clusters)
        shortlists = _shortlists(partition, each)
        medoids = np.cumsum([0, *map(len, shortlists[:-1])])  # each list starts with its medoid
        candidates = points.x[np.concatenate(shortlists)]
        distances = np.empty((len(candidates), len(points)), np.float32)

        def measure(block: slice) -> None:
            np.sqrt(squared_distances(points.x[block], candidates), out=distances[:, block])

        points.in_blocks(measure, len(candidates) // 2)
        if not _swap(distances, medoids, points.tick):
            return partition, cost
        swapped = self.converge(points, candidates[medoids], cost)
        return swapped if swapped[1] < cost - TOLERANCE else (partition, cost)

    def working_memory(self, samples: int, layout: Layout) -> int:
        candidates = max(2 * self.clusters, _SWAP_CANDIDATES) if self.swaps == "yes" else 0
        return super().working_memory(samples, layout) + 4 * candidates * samples

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return np.sqrt(squared_distances(x, learned["centres"])).T / -learned["unit"]

    def pictures(self, learned: Arrays) -> list[Learnt]:
        return [Learnt("Medoids", learned["centres"])]


def _shortlists(partition: Partition, count: int) -> list[np.ndarray]:
    from digitpad.algorithms.compiled.medoids import shortlist

    points, medoids, means = partition.points, partition.centres, partition.means()[0]
    members = partition.members()
    return points.for_each(
        lambda j: shortlist(points.x, members[j], medoids[j], means[j], count), range(len(members))
    )


def _swap(distances: np.ndarray, medoids: np.ndarray, tick: Tick) -> bool:
    """Make each swap that lowers the cost, in place, as FasterPAM does; say if there was any.

    `distances` are from each candidate to every sample, and `medoids` are rows of it.
    """
    from digitpad.algorithms.compiled.medoids import best_swap, two_nearest

    (labels, first, second), latest = two_nearest(distances, medoids), -1
    for turn in range(_SWAP_ROUNDS * len(distances)):
        if turn - latest > len(distances):
            break
        if turn % 20 == 0:
            tick()
        candidate = turn % len(distances)
        replaced, change = best_swap(distances[candidate], labels, first, second, len(medoids))
        if change < -TOLERANCE:
            medoids[replaced], latest = candidate, turn
            labels, first, second = two_nearest(distances, medoids)
    return latest >= 0
