"""k-medoids (Park and Jun, 2009): minimise sum_i |x_i - c_{a(i)}|, with every centre a sample.

It takes the two steps of k-means, but a cluster's centre is its medoid: the member with the least
sum of distances to the others. That seldom gets far from where it starts, so a fit ends by swapping
medoids with other samples while the cost falls, as PAM does.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.centres.assignment import NearestCentre
from digitpad.algorithms.centres.points import Points, squared_distances
from digitpad.algorithms.centres.restarts import Partition, RestartingClusterer
from digitpad.algorithms.kmeans import RunningMeans
from digitpad.core.archive import Arrays
from digitpad.core.settings import setting
from digitpad.core.threads import blocks, share_out
from digitpad.features.contract import Layout

_SWAP_CANDIDATES = 100  # in all
_SWAP_ROUNDS = 10
_PAIRS = 200_000  # measured at once


@dataclass(frozen=True, kw_only=True)
class KMedoids(RestartingClusterer):
    """Like k-means, but each centre is a real digit: the member of its cluster that is nearest to
    all the others."""

    name = "kmedoids"
    title = "k-medoids"
    objective = "Distance to the medoids"
    centres_title = "Medoids"

    candidates: int | str = setting(
        "auto",
        "How many members, nearest to its mean, are tried as a cluster's medoid; auto is 4 to 39. "
        "Trying all, in the swaps too, takes time as the square of the samples.",
        1,
        100_000,
        ("auto", "all"),
    )
    swaps: str = setting(
        "yes",
        "Finish by trying central digits in place of every medoid, as PAM does. Park and Jun's "
        "method alone (no) seldom gets far from where it starts.",
        choices=("yes", "no"),
    )

    def steps(self, points: Points, centres: np.ndarray) -> Iterator[Partition]:
        nearest, means = NearestCentre(points, self.clusters), RunningMeans(points, self.clusters)
        assignment = nearest(centres)
        for _ in range(self.iterations):
            tried = shortlists(points, assignment, centres, means, self._tried(points))
            centres, cost = medoids(points, assignment, tried)  # the update step
            before, assignment = assignment, nearest(centres)  # the assignment step
            yield Partition(centres, assignment, cost)
            if np.array_equal(assignment, before):
                return

    def polished(self, points: Points, best: Partition) -> Partition:
        if self.swaps == "no" or self.clusters == 1:
            return best
        some = max(1, _SWAP_CANDIDATES // self.clusters - 1)
        each = len(points) if self.candidates == "all" else some
        means = RunningMeans(points, self.clusters)
        lists = shortlists(points, best.assignment, best.centres, means, each)
        present = np.cumsum([0, *map(len, lists[:-1])])
        centres = swapped(points, points.x[np.concatenate(lists)], present)
        trial = self.run(points, centres, to_beat=best.cost)
        return trial if trial.beats(best.cost) else best

    def working_memory(self, samples: int, layout: Layout) -> int:
        tried = samples if self.candidates == "all" else max(2 * self.clusters, _SWAP_CANDIDATES)
        swapping = 4 * tried * (samples + layout.width) if self.swaps == "yes" else 0
        return super().working_memory(samples, layout) + swapping

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return np.sqrt(squared_distances(x, learned["centres"])).T / -learned["unit"]

    def _tried(self, points: Points) -> int:
        if self.candidates == "auto":
            # With few features the mean is a poorer guide, but a candidate costs less.
            return min(max(1280 // points.x.shape[1], 5), 40) - 1
        return len(points) if self.candidates == "all" else int(self.candidates)


def medoids(
    points: Points, assignment: np.ndarray, candidates: list[np.ndarray]
) -> tuple[np.ndarray, float]:
    """Of each cluster's candidates, the one nearest to all its members; and the cost with them."""
    from digitpad.algorithms.compiled.centres import euclidean

    members = [np.flatnonzero(assignment == j) for j in range(len(candidates))]

    def best_of(task: tuple[int, np.ndarray]) -> tuple[float, int]:
        cluster, rows = task
        distances = euclidean(points.x, points.norms, members[cluster], points.x[rows])
        sums = distances.sum(axis=1, dtype=np.float64)
        return float(sums.min()), rows[sums.argmin()]

    tasks = [
        (j, rows[part])
        for j, rows in enumerate(candidates)
        for part in blocks(len(rows), max(_PAIRS // len(members[j]), 5))
    ]
    costs, chosen = np.full(len(members), np.inf), np.zeros(len(members), np.intp)
    for (j, _), (cost, row) in zip(tasks, share_out(best_of, tasks, points.tick), strict=True):
        if cost < costs[j]:
            costs[j], chosen[j] = cost, row
    return points.x[chosen], float(costs.sum())


def swapped(points: Points, candidates: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The medoids after every swap that lowers the cost (FasterPAM). `chosen` are the first."""
    distances = np.empty((len(candidates), len(points)), np.float32)

    def measure(block: slice) -> None:
        np.sqrt(squared_distances(points.x[block], candidates), out=distances[:, block])

    points.in_blocks(measure, len(candidates) // 2)
    last_swap = -1
    for turn in range(_SWAP_ROUNDS * len(candidates)):
        if turn - last_swap > len(candidates):
            break
        if turn == last_swap + 1:  # each sample's medoid, and how far its nearest two are
            assignment = distances[chosen].argmin(axis=0)
            first, second = np.sort(distances[chosen], axis=0)[:2]
        points.tick()
        newcomer = distances[turn % len(candidates)]
        added = np.minimum(newcomer, first)  # the costs, were no medoid to make way for it
        losses = np.bincount(assignment, np.minimum(newcomer, second) - added, len(chosen))
        if (added - first).sum() + losses.min() < -1e-6 * first.sum():
            chosen[losses.argmin()], last_swap = turn % len(candidates), turn
    return candidates[chosen]


def shortlists(
    points: Points, assignment: np.ndarray, centres: np.ndarray, means: RunningMeans, count: int
) -> list[np.ndarray]:
    """For each cluster: the member nearest to its present centre, then `count` nearest its mean.

    The member with the least sum of *squared* distances is the nearest to the mean, and the medoid
    is almost always among the next few.
    """
    from digitpad.algorithms.compiled.centres import euclidean

    targets = np.stack([centres, means(assignment)[0]], axis=1)

    def shortlist(j: int) -> np.ndarray:
        members = np.flatnonzero(assignment == j)
        to_centre, to_mean = euclidean(points.x, points.norms, members, targets[j])
        return members[np.append(to_centre.argmin(), np.argsort(to_mean)[:count])]

    return points.each_cluster(shortlist, len(centres))
