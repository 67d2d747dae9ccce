"""Assign, move the centres, repeat; and restart as Jiang, Pham and Xu do (section 3.2)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from digitpad.algorithms.centres.partition import Partition
from digitpad.algorithms.centres.points import Points
from digitpad.algorithms.centres.starts import CentreClusterer
from digitpad.algorithms.contract import Clustering, Samples
from digitpad.core.progress import Report, Snapshot
from digitpad.core.settings import setting

TOLERANCE = 1e-2
# A large set creeps on for many steps that change nothing visible, so it also stops at this share.
_LARGE, _SETTLED = 5000, 1e-5
_SHARPNESS = 10  # scores fall by this much over a typical sample's cost


@dataclass(frozen=True, kw_only=True)
class AlternatingClusterer(CentreClusterer):
    """A hard clusterer. A subclass says only where a cluster's centre belongs."""

    manhattan: ClassVar[bool] = False  # whether distances are L1, rather than Euclidean

    restarts: int = setting(
        3,
        "Start again from a random member of each cluster, until so many tries in a row have "
        "failed or so many have lowered the cost. 0 runs once.",
        0,
        100,
    )

    def recentre(self, partition: Partition) -> tuple[np.ndarray, float]:
        """The best centres for these clusters, none of them empty, and the cost with them."""
        raise NotImplementedError

    def finish(self, partition: Partition, cost: float) -> tuple[Partition, float]:
        """A last chance to improve on the best run."""
        return partition, cost

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        points = Points(data.x, report)
        first = self.first_centres(data, points, rng)
        report(0, None, lambda: Snapshot(prototypes=first))
        best, cost = self.converge(points, first)
        failures = improvements = 0
        while max(failures, improvements) < self.restarts:
            groups = [rows if len(rows) else points.rows for rows in best.members()]
            places = rng.integers([len(rows) for rows in groups])
            drawn = [rows[place] for rows, place in zip(groups, places, strict=True)]
            trial, trial_cost = self.converge(points, points.x[drawn], cost)
            if trial_cost < cost - TOLERANCE:
                best, cost, failures, improvements = trial, trial_cost, 0, improvements + 1
            else:
                failures += 1
        best, cost = self.finish(best, cost)
        unit = np.float32(max(cost / len(points), 1e-6) / _SHARPNESS)
        return Clustering({"centres": best.centres, "unit": np.array(unit)}, best.labels)

    def converge(
        self, points: Points, centres: np.ndarray, to_beat: float = np.inf
    ) -> tuple[Partition, float]:
        """One run. It is shown, on the curve and in snapshots, only once it is in the lead."""
        partition, cost = Partition(points, centres, self.manhattan), np.inf
        settled = _SETTLED if len(points) > _LARGE else 0
        for _ in range(self.iterations):
            partition.fill_empty_clusters()
            previous, (centres, cost) = cost, self.recentre(partition)
            if cost < to_beat - TOLERANCE:
                points.step(cost, lambda: Snapshot(partition.labels))
            else:
                points.step()
            moved = partition.assign(centres)
            if not moved or previous - cost < max(TOLERANCE, settled * cost):
                break
        return partition, cost
