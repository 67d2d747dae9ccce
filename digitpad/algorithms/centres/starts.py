"""The first centres (Jiang, Pham and Xu, section 3.1)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from digitpad.algorithms.centres.evidence import SHOWN
from digitpad.algorithms.centres.points import Points, squared_distances
from digitpad.algorithms.contract import Case, FixedClusterer, Samples
from digitpad.core.archive import Arrays
from digitpad.core.figures import Evidence, Inside
from digitpad.core.settings import setting
from digitpad.core.threads import Tick, blocks, share_out
from digitpad.features.contract import Layout, Learnt

_POOL = 2048  # samples: all of the papers' sets, and a fair picture of a larger one
_DRAWN = 512  # samples, which offer k-means++ much the same choice as all of them
_SHORTLIST = 256
_PAIRS = 500_000  # measured at once


@dataclass(frozen=True, kw_only=True)
class CentreClusterer(FixedClusterer):
    """A clusterer that starts from one centre for each cluster, and moves them."""

    centres_title: ClassVar[str] = "Centres"
    manhattan: ClassVar[bool] = False  # whether distances are L1, rather than Euclidean

    init: str = setting(
        "kmeans++",
        "The first centres: samples far apart (kmeans++), any (random), the first few (first), "
        "the most central (cost), or built-in drawings of the digits (prototypes).",
        choices=("kmeans++", "random", "first", "cost", "prototypes"),
    )
    pool: str = setting(
        "some",
        f"Above {_POOL:,} samples, kmeans++ and cost save time by looking at only some of them.",
        choices=("some", "all"),
    )
    iterations: int = setting(300, "The most steps that one run may take.", 1, 100_000)

    def first_centres(self, data: Samples, points: Points, rng: np.random.Generator) -> np.ndarray:
        x, whole = points.x, self.pool == "all" or len(points) <= _POOL
        if self.init == "first":
            return x[: self.clusters].copy()
        if self.init == "random":
            return x[rng.choice(len(x), self.clusters, replace=False)]
        if self.init == "cost":
            pool = x if whole else x[:: -(-len(x) // _POOL)].copy()
            return x[lowest_cost(points, pool, self.clusters)]
        pool = x if whole else x[rng.permutation(len(x))[: max(_DRAWN, 8 * self.clusters)]]
        centres = kmeans_plus_plus(pool, self.clusters, rng, points.tick)
        if self.init == "prototypes":
            assert data.prototypes is not None
            drawn = data.prototypes()[: self.clusters]
            centres[: len(drawn)] = drawn
        return centres

    def working_memory(self, samples: int, layout: Layout) -> int:
        rows = 4 * _POOL + 64 * self.clusters
        return samples * (12 * self.clusters + 100) + rows * layout.width

    def pictures(self, learned: Arrays) -> list[Learnt]:
        return [Learnt(self.centres_title, learned["centres"])]

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        centres, best = learned["centres"], case.best(SHOWN)
        distances = np.linalg.norm(centres[best] - case.x, 1 if self.manhattan else 2, axis=1)
        captions = [f"{case.names[j]}\n{d:.3g} away" for j, d in zip(best, distances, strict=True)]
        pictures, closeness = (
            case.draw(centres[best], False),
            (distances[0] + 1e-9) / (distances + 1e-9),
        )
        note = "The nearest gives the answer. Closeness is its distance, divided by each one's own."
        return [Evidence(self.centres_title, pictures, captions, closeness, "Closeness", note=note)]


def kmeans_plus_plus(
    pool: np.ndarray, count: int, rng: np.random.Generator, tick: Tick
) -> np.ndarray:
    """Draw each centre with a chance proportional to D(x)^2, from the nearest centre so far."""
    chosen, norms = [rng.integers(len(pool))], np.vecdot(pool, pool)
    squares = np.full(len(pool), np.inf)
    for draw in rng.random(count - 1):
        tick()
        squares = np.minimum(squares, squared_distances(pool, pool[chosen[-1:]], norms)[0])
        chances = np.maximum(squares, 1e-12).cumsum()
        chosen.append(chances.searchsorted(draw * chances[-1]))
    return pool[chosen]


def lowest_cost(points: Points, pool: np.ndarray, count: int) -> np.ndarray:
    """Park and Jun's start: the samples j with the lowest v_j = sum_i d_ij / sum_l d_il.

    Both sums run over the pool. The lowest few are then scored again, with i running over all.
    """

    def sums(rows: np.ndarray, others: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each row, the weighted sum of its distances to the others."""
        norms = np.vecdot(others, others)
        parts = share_out(
            lambda block: np.sqrt(squared_distances(others, rows[block], norms)) @ weights,
            blocks(len(rows), max(_PAIRS // len(others), 32)),
            points.tick,
        )
        return np.maximum(np.concatenate(parts), 1e-12)  # every sample may be the same

    x, ones = points.x, np.ones(len(pool), np.float32)
    totals, costs = sums(x, pool, np.column_stack([ones, 1 / sums(pool, pool, ones)])).T
    shortlist = np.argsort(costs, kind="stable")[: count + _SHORTLIST]
    return shortlist[np.argsort(sums(x[shortlist], x, 1 / totals), kind="stable")[:count]]
