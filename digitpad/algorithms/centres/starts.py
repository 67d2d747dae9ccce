"""The first centres (Jiang, Pham and Xu, section 3.1)."""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.centres.points import Points, squared_distances
from digitpad.algorithms.contract import FixedClusterer, Samples
from digitpad.core.archive import Arrays
from digitpad.core.settings import setting
from digitpad.core.threads import share_out
from digitpad.features.contract import Layout, Learnt

_DRAWN = 512  # samples, which offer k-means++ much the same choice as all of them
_POOL = 2048  # samples: all of the papers' sets, and a fair picture of a larger one
_SHORTLIST = 256


@dataclass(frozen=True, kw_only=True)
class CentreClusterer(FixedClusterer):
    """A clusterer that starts from one centre for each cluster, and moves them."""

    init: str = setting(
        "kmeans++",
        "The first centres: samples far apart (kmeans++), any (random), the first few (first), "
        "the most central (cost), or built-in drawings of the digits (prototypes).",
        choices=("kmeans++", "random", "first", "cost", "prototypes"),
    )
    iterations: int = setting(300, "The most steps that one run may take.", 1, 100_000)

    def first_centres(self, data: Samples, points: Points, rng: np.random.Generator) -> np.ndarray:
        if self.init == "first":
            return points.x[: self.clusters].copy()
        if self.init == "random":
            return points.x[rng.choice(len(points), self.clusters, replace=False)]
        if self.init == "cost":
            return points.x[lowest_cost(points, self.clusters)]
        centres = points.x[far_apart(points, self.clusters, rng)]
        if self.init == "prototypes":
            assert data.prototypes is not None
            drawn = data.prototypes()[: self.clusters]
            centres[: len(drawn)] = drawn
        return centres

    def working_memory(self, samples: int, layout: Layout) -> int:
        return (
            samples * (12 * self.clusters + 100) + (4 * _POOL + 64 * self.clusters) * layout.width
        )

    def pictures(self, learned: Arrays) -> list[Learnt]:
        return [Learnt("Centres", learned["centres"])]


def far_apart(points: Points, count: int, rng: np.random.Generator) -> np.ndarray:
    """k-means++: draw each centre with a chance proportional to D(x)^2, from a random pool."""
    pool = rng.choice(len(points), min(len(points), max(_DRAWN, 8 * count)), replace=False)
    x, norms = points.x[pool], points.norms[pool]
    chosen, nearest = [0], np.full(len(x), np.inf)
    for draw in rng.random(count - 1):
        points.tick()
        latest = chosen[-1]
        nearest = np.minimum(nearest, norms - 2 * (x @ x[latest]) + norms[latest])
        chances = np.maximum(nearest, 1e-12).cumsum()
        chosen.append(int(chances.searchsorted(draw * chances[-1])))
    return pool[chosen]


def lowest_cost(points: Points, count: int) -> np.ndarray:
    """Park and Jun's start: the samples j with the lowest v_j = sum_i d_ij / sum_l d_il.

    Both sums run over an evenly spaced pool, which is every sample of a small set. Of a large one,
    the lowest few are then scored again, with i running over all samples.
    """
    x, pool = points.x, points.x[:: -(-len(points) // _POOL)].copy()

    def distances(block: slice, others: np.ndarray) -> np.ndarray:
        squares = squared_distances(others, x[block])
        return np.sqrt(squares, out=squares)

    def pool_totals(block: slice) -> np.ndarray:
        return np.sqrt(squared_distances(pool, pool[block])).sum(axis=1)

    within = share_out(pool_totals, points.blocks(len(pool) // 8, len(pool)), points.tick)
    weights = np.stack([np.ones(len(pool), np.float32), _reciprocal(np.concatenate(within))], 1)
    sums = points.in_blocks(lambda block: distances(block, pool) @ weights, len(pool) // 8)
    all_totals, costs = np.concatenate(sums).T
    shortlist = np.argsort(costs, kind="stable")[: count + _SHORTLIST]
    if len(pool) < len(points):
        rivals, shares = x[shortlist], _reciprocal(all_totals)
        parts = points.in_blocks(lambda b: shares[b] @ distances(b, rivals), len(rivals) // 8)
        shortlist = shortlist[np.argsort(np.sum(parts, axis=0, dtype=np.float64), kind="stable")]
    return shortlist[:count]


def _reciprocal(totals: np.ndarray) -> np.ndarray:
    return 1 / np.maximum(totals, 1e-12)  # every sample may be the same
