"""Non-negative matrix factorisation: minimise |X - A S|^2 over weights A >= 0 and parts S >= 0.

Lee and Seung's updates are A <- A * (X S') / (A S S') and S <- S * (A' X) / (A' A S). Only the
numerators touch the samples, so each update is repeated a few times with the same numerator
(Gillis and Glineur, 2012). A sample's memberships are its weights, scaled to sum to 1.
"""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.centres.points import Points
from digitpad.algorithms.contract import Clustering, FixedClusterer, Samples
from digitpad.core.archive import Arrays
from digitpad.core.errors import BadSetting
from digitpad.core.progress import Report, Snapshot
from digitpad.core.settings import setting
from digitpad.features.contract import Layout, Learnt

_TOLERANCE = 1e-4  # of the squared error
_REPEATS = 6
_WEIGHING_REPEATS = 50  # for samples whose weights start from nothing
_FLOOR = 1e-6  # a factor that reached zero could never be multiplied back to life


@dataclass(frozen=True, kw_only=True)
class Nmf(FixedClusterer):
    """Builds every digit by adding up a few shared parts, and never subtracts one. A digit joins
    the cluster of the part that it uses most."""

    name = "nmf"
    title = "Non-negative matrix factorisation"
    objective = "Squared error of the rebuilt digits"
    soft = True

    iterations: int = setting(200, "The most steps that a run may take.", 1, 100_000)

    def check(self, layout: Layout) -> None:
        if layout.signed:
            raise BadSetting(
                f"nmf cannot come after {layout.made_by}: it only adds parts together, "
                f"and {layout.made_by} makes negative features."
            )

    def working_memory(self, samples: int, layout: Layout) -> int:
        return self.clusters * (16 * samples + 100 * layout.width)

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        from digitpad.algorithms.kernels import centres as kernels

        points, error = Points(data.x, report), np.inf
        x = points.x
        weights = 1 - rng.random((self.clusters, len(x)), np.float32)  # A'
        parts = _unit_rows(1 - rng.random((self.clusters, x.shape[1]), np.float32))

        def sweep(block: slice) -> tuple[np.ndarray, np.ndarray]:
            projections = kernels.products(x, points.rows[block], parts)
            weights[:, block] = own = multiplied(weights[:, block], projections, overlaps, _REPEATS)
            return own @ x[block], own @ own.T

        for _ in range(self.iterations):
            overlaps = parts @ parts.T
            sums, usage = points.summed(sweep, self.clusters)
            parts = multiplied(parts, sums, usage, _REPEATS)
            gain = np.sum((2 * sums - usage @ parts) * parts, dtype=np.float64)
            previous, error = error, max(points.sum_of_squares - float(gain), 0)
            weights *= np.linalg.norm(parts, axis=1, keepdims=True)
            parts = _unit_rows(parts)
            points.step(error, lambda: Snapshot(weights.argmax(axis=0)))  # noqa: B023
            if previous - error <= _TOLERANCE * error:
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
    """Either factor after so many multiplicative updates, with the other held still."""
    for _ in range(repeats):
        ratio = gram @ factor
        np.divide(numerator, ratio, out=ratio)
        ratio *= factor
        factor = np.maximum(ratio, _FLOOR, out=ratio)
    return factor


def _shares(parts: np.ndarray, x: np.ndarray) -> np.ndarray:
    projections = parts @ x.T
    weights = multiplied(projections + _FLOOR, projections, parts @ parts.T, _WEIGHING_REPEATS)
    return (weights / weights.sum(axis=0)).T


def _unit_rows(parts: np.ndarray) -> np.ndarray:
    """A weight's size means something only once the parts are all of one length."""
    return parts / np.linalg.norm(parts, axis=1, keepdims=True)
