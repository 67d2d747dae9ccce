"""Non-negative matrix factorisation: minimise |X - A S|^2 over weights A >= 0 and parts S >= 0.

Lee and Seung's updates are A <- A * (X S') / (A S S') and S <- S * (A' X) / (A' A S). Only the
numerators touch the samples, so each update is repeated a few times with the same numerator
(Gillis and Glineur, 2012). The parts drift slowly, so each step starts a little further along their
last move, and is thrown away if the error rises (Ang and Gillis, 2019).

A sample's memberships are the shares of its rebuilt ink that come from each part.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from digitpad.algorithms.centres.points import Points
from digitpad.algorithms.contract import Clustering, FixedClusterer, Samples
from digitpad.core.archive import Arrays
from digitpad.core.progress import Report, Snapshot
from digitpad.core.settings import setting
from digitpad.features.contract import Layout, Learnt

_TOLERANCE = 1e-4  # of the squared error
_REPEATS = 10
_WEIGHING_REPEATS = 40  # for samples whose weights start from nothing
_MOMENTUM = 0.9
_FLOOR = 1e-4  # an entry of zero could never be multiplied back to life


@dataclass(frozen=True, kw_only=True)
class Nmf(FixedClusterer):
    """Builds every digit by adding up a few shared parts, and never subtracts one. A digit joins
    the cluster of the part that gives it most ink."""

    name = "nmf"
    title = "Non-negative matrix factorisation"
    objective = "Squared error of the rebuilt digits"
    soft = True

    iterations: int = setting(200, "The most steps that a run may take.", 1, 100_000)

    def check(self, layout: Layout) -> None:
        layout.require_unsigned(self.name, "it only adds parts together")

    def working_memory(self, samples: int, layout: Layout) -> int:
        return self.clusters * (16 * samples + 100 * layout.width)

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        from digitpad.algorithms.compiled import centres as kernels

        points, error = Points(data.x, report), np.inf
        x = points.x
        weights = 1 - rng.random((self.clusters, len(x)), np.float32)  # A'
        parts = 1 - rng.random((self.clusters, x.shape[1]), np.float32)
        parts /= np.linalg.norm(parts, axis=1, keepdims=True)
        ahead, streak = parts, 0

        def sweep(block: slice) -> tuple[np.ndarray, np.ndarray]:
            rows = points.rows[block]
            projections = kernels.products(x, rows, ahead)
            weights[:, block] = own = multiplied(weights[:, block], projections, overlaps, _REPEATS)
            return kernels.weighted_sums(x, rows, own), own @ own.T

        for _ in range(self.iterations):
            overlaps = ahead @ ahead.T
            sums, usage = points.summed(sweep, self.clusters)
            moved = multiplied(ahead, sums, usage, _REPEATS)
            explained = np.sum((2 * sums - usage @ moved) * moved, dtype=np.float64)
            gain = error - (new_error := max(points.sum_of_squares - float(explained), 0))
            if gain < 0 and streak > 0:
                ahead, streak = parts, 0
                continue
            if gain < 0:
                break
            lengths = np.sqrt(np.vecdot(moved, moved))[:, None]
            moved /= lengths
            weights *= lengths
            push = min(_MOMENTUM, streak / (streak + 2)) * (moved - parts)
            parts, ahead = moved, np.maximum(moved + push, moved / 2)
            error, streak = new_error, streak + 1
            points.step(error, partial(_snapshot, weights, parts))
            if gain <= _TOLERANCE * error and streak > 3:
                break
        # Weighed afresh, as new samples are, so that the model agrees with its own clusters.
        shares = np.concatenate(points.in_blocks(lambda b: _shares(parts, x[b]), self.clusters))
        return Clustering({"parts": parts}, shares.argmax(axis=1), shares)

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return np.log(_shares(learned["parts"], x))

    def pictures(self, learned: Arrays) -> list[Learnt]:
        parts = learned["parts"]
        return [Learnt("Parts", parts / parts.max(axis=1, keepdims=True))]


def multiplied(
    factor: np.ndarray, numerator: np.ndarray, gram: np.ndarray, repeats: int
) -> np.ndarray:
    """Either factor after so many multiplicative updates, with the other held still.

    The first is Lin's variant, in which a small entry that should grow does so at the pace of an
    average one. Without it, entries stick near zero and the run stalls.
    """
    downhill = numerator - gram @ factor
    pace = np.maximum(factor, (downhill > 0) * factor.mean(axis=0))
    factor = np.maximum(factor + pace * downhill / (gram @ pace), _FLOOR)
    for _ in range(repeats - 1):
        ratio = gram @ factor
        np.divide(numerator, ratio, out=ratio)
        ratio *= factor
        factor = np.maximum(ratio, _FLOOR, out=ratio)
    return factor


def _shares(parts: np.ndarray, x: np.ndarray) -> np.ndarray:
    projections = parts @ x.T
    weights = multiplied(projections + _FLOOR, projections, parts @ parts.T, _WEIGHING_REPEATS)
    ink = weights * parts.sum(axis=1, keepdims=True)
    return (ink / ink.sum(axis=0)).T


def _snapshot(weights: np.ndarray, parts: np.ndarray) -> Snapshot:
    return Snapshot((weights * parts.sum(axis=1, keepdims=True)).argmax(axis=0))
