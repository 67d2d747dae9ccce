"""Principal component analysis (Jiang, Pham and Xu, section 2.2.1)."""

from dataclasses import dataclass

import numpy as np
import scipy

from digitpad.core.archive import Arrays
from digitpad.core.errors import BadSetting
from digitpad.core.progress import Report, silent
from digitpad.core.settings import setting
from digitpad.core.threads import blocks, single_threaded_blas, totals
from digitpad.features.contract import Layout, Learnt, Step

_BLOCK = 1024
_MOST_SAMPLES = 20_000  # for the covariance: more would add under 0.1% to the variance kept


def principal_components(
    x: np.ndarray, count: int, report: Report = silent
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, `count` orthonormal rows from most variance to least, and those variances."""

    def tick() -> None:
        report(0)

    def total(block: slice) -> list[np.ndarray]:
        return [np.ones(block.stop - block.start, x.dtype) @ x[block]]

    def scatter(rows: slice | np.ndarray) -> list[np.ndarray]:
        centred = x[rows] - mean
        return [centred.T @ centred]

    mean = totals(total, blocks(len(x), _BLOCK), tick)[0] / len(x)
    used = min(len(x), _MOST_SAMPLES)
    parts: list = blocks(used, _BLOCK)
    if used < len(x):
        drawn = np.sort(np.random.default_rng(0).choice(len(x), used, replace=False))
        parts = [drawn[block] for block in parts]
    covariance = totals(scatter, parts, tick)[0] / used
    tick()
    variances, components = _leading_eigenvectors(covariance, count)
    largest = components[np.arange(count), np.abs(components).argmax(axis=1)]
    return mean, components * np.sign(largest)[:, None], np.maximum(variances, 0)


def _leading_eigenvectors(matrix: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The three steps of LAPACK's `eigh`, with the last taken only for the vectors wanted."""
    if len(matrix) == 1:
        return matrix[0], np.ones_like(matrix)
    sytrd, ormqr = scipy.linalg.get_lapack_funcs(("sytrd", "ormqr"), [matrix])
    room = 64 * (len(matrix) + 65)  # workspace for LAPACK's blocked routines
    with single_threaded_blas():
        reflectors, diagonal, beside, scales, _ = sytrd(matrix.T, lower=True, lwork=room)
        values, vectors = scipy.linalg.eigh_tridiagonal(diagonal, beside)
        wanted = vectors[:, : -count - 1 : -1]
        wanted[1:] = ormqr("L", "N", reflectors[1:, :-1], scales, wanted[1:], room)[0]
    return values[: -count - 1 : -1], np.ascontiguousarray(wanted.T)


@dataclass(frozen=True, kw_only=True)
class Pca(Step):
    """Keeps only the few directions in which the digits differ most: the principal components."""

    name = "pca"
    components: int = setting(80, "How many directions to keep.", 1, 4096)

    def output(self, given: Layout) -> Layout:
        if self.components > given.width:
            raise BadSetting(
                f"{self} cannot keep {self.components} directions of only {given.width} features; "
                f"try pca:{given.width} or fewer."
            )
        return Layout(self.components, signed=True, made_by=self.name)

    def working_memory(self, samples: int, given: Layout) -> int:
        return 4 * given.width**2 * (samples // 2048 + 6)

    def fit(self, x: np.ndarray, given: Layout, rng: np.random.Generator, report: Report) -> Arrays:
        mean, components, variances = principal_components(x, self.components, report)
        return {"mean": mean, "components": components, "variances": variances}

    def apply(self, learned: Arrays, x: np.ndarray, given: Layout) -> np.ndarray:
        components = learned["components"]
        along = x @ components.T
        along -= components @ learned["mean"]
        return along

    def restore(self, learned: Arrays, rows: np.ndarray, given: Layout, signed: bool) -> np.ndarray:
        directions = rows @ learned["components"]
        return directions if signed else directions + learned["mean"]

    def pictures(self, learned: Arrays) -> list[Learnt]:
        captions = tuple(
            f"{rank}: variance {variance:.3g}"
            for rank, variance in enumerate(learned["variances"], 1)
        )
        return [Learnt("Principal components", learned["components"], captions, signed=True)]
