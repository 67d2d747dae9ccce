"""Non-negative matrix factorisation: minimise |X - A S|^2 over weights A >= 0 and parts S >= 0.

Lee and Seung's multiplicative updates are taken in turn, and neither can raise the error:

    A <- A * (X S') / (A S S')        S <- S * (A' X) / (A' A S)

A sample's memberships are the shares of its rebuilt ink that come from each part.

The accelerated updates add three things. Only the numerators touch the samples, so an update is
repeated with the same numerator (Gillis and Glineur, 2012). Entries near zero are helped to grow
(Lin, 2007). And as the parts drift slowly, each step starts a little further along their last move,
and is thrown away if the error rises (Ang and Gillis, 2019).
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from digitpad.algorithms.centres.evidence import deciding_centres
from digitpad.algorithms.centres.points import Points
from digitpad.algorithms.contract import Case, Clustering, FixedClusterer, Samples
from digitpad.core.archive import Arrays
from digitpad.core.figures import ImageGrid, Inside
from digitpad.core.progress import Report, Snapshot
from digitpad.core.settings import setting
from digitpad.features.contract import Layout, Learnt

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
    tolerance: float = setting(
        1e-4, "The run ends once a step lowers the error by no more than this share.", 0.0, 1.0
    )
    updates: str = setting(
        "accelerated",
        "Lee and Seung's own updates (plain), or a form of them that needs far fewer steps.",
        choices=("accelerated", "plain"),
    )

    def check(self, layout: Layout) -> None:
        layout.require_unsigned(self.name, "it only adds parts together")

    def working_memory(self, samples: int, layout: Layout) -> int:
        return self.clusters * (16 * samples + 100 * layout.width)

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        points, error, streak = Points(data.x, report), np.inf, 0
        x, accelerated = points.x, self.updates == "accelerated"
        update = repeated_update if accelerated else multiplicative_update
        weights = 1 - rng.random((self.clusters, len(x)), np.float32)  # A'
        parts = 1 - rng.random((self.clusters, x.shape[1]), np.float32)  # S
        ahead = parts = parts / np.linalg.norm(parts, axis=1, keepdims=True)

        def update_weights(block: slice) -> tuple[np.ndarray, np.ndarray]:
            """Updates A. Gives A' X and A' A, while the samples are at hand."""
            projections = np.ascontiguousarray((x[block] @ ahead.T).T)
            weights[:, block] = new = update(weights[:, block], projections, ahead @ ahead.T)
            return new @ x[block], new @ new.T

        for _ in range(self.iterations):
            sums, gram = points.summed(update_weights, self.clusters)
            moved = update(ahead, sums, gram)  # updates S
            explained = float(np.sum((2 * sums - gram @ moved) * moved, dtype=np.float64))
            gain = error - (new_error := max(points.sum_of_squares - explained, 0))
            if gain < 0 and ahead is parts:
                break
            if gain < 0:  # it looked too far ahead
                ahead, streak = parts, 0
                continue
            lengths = np.linalg.norm(moved, axis=1, keepdims=True)  # parts keep a length of 1
            moved /= lengths
            weights *= lengths
            push = accelerated * min(_MOMENTUM, streak / (streak + 2)) * (moved - parts)
            parts, ahead = moved, np.maximum(moved + push, moved / 2)
            error, streak = new_error, streak + 1
            points.step(error, partial(_snapshot, weights, parts))
            if gain <= self.tolerance * error and streak > 3:
                break
        # Weighed afresh, as new samples are, so that the model agrees with its own clusters.
        shares = np.concatenate(points.in_blocks(lambda b: _shares(parts, x[b]), self.clusters))
        return Clustering({"parts": parts}, shares.argmax(axis=1), shares)

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return np.log(_shares(learned["parts"], x))

    def pictures(self, learned: Arrays) -> list[Learnt]:
        parts = learned["parts"]
        return [Learnt("Parts", parts / parts.max(axis=1, keepdims=True))]

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        parts, note = learned["parts"], "The part that gives the most ink gives the answer."
        rebuilt = _weights(parts, case.x[None]).T @ parts
        pair = case.draw(np.vstack([case.x, rebuilt]), False)
        return [
            deciding_centres(case, self.pictures(learned)[0].rows, "Parts", "Share of ink", note),
            ImageGrid("Rebuilt", pair, ["The digit", "The sum of its parts"]),
        ]


def multiplicative_update(
    factor: np.ndarray, numerator: np.ndarray, gram: np.ndarray
) -> np.ndarray:
    """A' from S X' and S S'; or S from A' X and A' A."""
    ratio = gram @ factor
    np.divide(numerator, ratio, out=ratio)
    ratio *= factor
    return np.maximum(ratio, _FLOOR, out=ratio)


def repeated_update(
    factor: np.ndarray, numerator: np.ndarray, gram: np.ndarray, repeats: int = _REPEATS
) -> np.ndarray:
    """In the first, a small entry that should grow does so at the pace of an average one."""
    downhill = numerator - gram @ factor
    pace = np.maximum(factor, (downhill > 0) * factor.mean(axis=0))
    factor = np.maximum(factor + pace * downhill / (gram @ pace), _FLOOR)
    for _ in range(repeats - 1):
        factor = multiplicative_update(factor, numerator, gram)
    return factor


def _weights(parts: np.ndarray, x: np.ndarray) -> np.ndarray:
    projections = parts @ x.T
    return repeated_update(projections + _FLOOR, projections, parts @ parts.T, _WEIGHING_REPEATS)


def _shares(parts: np.ndarray, x: np.ndarray) -> np.ndarray:
    ink = _weights(parts, x) * parts.sum(axis=1, keepdims=True)
    return (ink / ink.sum(axis=0)).T


def _snapshot(weights: np.ndarray, parts: np.ndarray) -> Snapshot:
    return Snapshot((weights * parts.sum(axis=1, keepdims=True)).argmax(axis=0))
