"""Running a hard clusterer until it settles, then again, as Jiang, Pham and Xu do (section 3.2)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from digitpad.algorithms.centres.points import Points
from digitpad.algorithms.centres.starts import CentreClusterer
from digitpad.algorithms.contract import Clustering, Samples
from digitpad.core.progress import Report, Snapshot
from digitpad.core.settings import setting

_LARGE, _CREEPING = 5000, 1e-5  # so many samples creep on for steps that change nothing visible
_SHARPNESS = 10  # scores fall by this much over a typical sample's cost


class Partition(NamedTuple):
    """Where a run stands after a step."""

    centres: np.ndarray
    assignment: np.ndarray  # each sample's nearest centre
    cost: float

    def beats(self, cost: float) -> bool:
        return self.cost < cost * (1 - 1e-6)  # by more than rounding


@dataclass(frozen=True, kw_only=True)
class RestartingClusterer(CentreClusterer):
    """A subclass gives the steps of one run."""

    restarts: int = setting(
        3,
        "Start again from a random member of each cluster, until so many tries in a row have "
        "failed or so many have lowered the cost. 0 runs once.",
        0,
        100,
    )
    tolerance: float | str = setting(
        "auto",
        "A run ends once a step lowers the cost by no more than this share; auto is 0 up to "
        f"{_LARGE:,} samples, and {_CREEPING:.5f} above.",
        0.0,
        1.0,
        ("auto",),
    )

    def steps(self, points: Points, centres: np.ndarray) -> Iterator[Partition]:
        raise NotImplementedError

    def polished(self, points: Points, best: Partition) -> Partition:
        """A last chance to improve on the best run."""
        return best

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        points = Points(data.x, report)
        first = self.first_centres(data, points, rng)
        report(0, None, lambda: Snapshot(prototypes=first))
        best, failures, improvements = self.run(points, first), 0, 0
        while max(failures, improvements) < self.restarts:
            drawn = [rng.choice(np.flatnonzero(best.assignment == j)) for j in range(self.clusters)]
            trial = self.run(points, points.x[drawn], to_beat=best.cost)
            if trial.beats(best.cost):
                best, failures, improvements = trial, 0, improvements + 1
            else:
                failures += 1
        best = self.polished(points, best)
        unit = np.array(max(best.cost / len(points), 1e-6) / _SHARPNESS, np.float32)
        return Clustering({"centres": best.centres, "unit": unit}, best.assignment)

    def run(self, points: Points, centres: np.ndarray, to_beat: float = np.inf) -> Partition:
        """One run. It is shown, on the curve and in the replay, only once it is in the lead."""
        usual = _CREEPING if len(points) > _LARGE else 0
        tolerance, before = usual if self.tolerance == "auto" else float(self.tolerance), np.inf
        for now in self.steps(points, centres):
            if now.beats(to_beat):
                points.step(now.cost, lambda: Snapshot(now.assignment))  # noqa: B023
            else:
                points.step()
            if before - now.cost <= tolerance * now.cost:
                break
            before = now.cost
        return now
