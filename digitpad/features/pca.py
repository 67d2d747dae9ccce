"""Principal component analysis (Jiang, Pham and Xu, section 2.2.1)."""

from dataclasses import dataclass

import numpy as np
import scipy

from digitpad.core.archive import Arrays
from digitpad.core.errors import BadSetting
from digitpad.core.progress import Report, silent
from digitpad.core.settings import setting
from digitpad.core.threads import blocks, single_threaded_blas, totals
from digitpad.features.contract import Layout, Learnt, Step, at_most

_BLOCK = 1024


def principal_components(
    x: np.ndarray, count: int, report: Report = silent
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, `count` orthonormal rows from most variance to least, and those variances.

    They are the leading eigenvectors and eigenvalues of the covariance.
    """
    mean = np.ones(len(x), x.dtype) @ x / len(x)

    def scatter(rows: slice) -> list[np.ndarray]:
        centred = x[rows] - mean
        return [centred.T @ centred]

    covariance = totals(scatter, blocks(len(x), _BLOCK), lambda: report(0))[0] / len(x)
    report(0)
    # A feature that never varies has no part in any component, and the time goes as the cube.
    kept = covariance.diagonal() > 0
    kept |= kept.sum() < count
    covariance, width = covariance[kept][:, kept], kept.sum()
    # Finding only some eigenvectors is quicker, until they are more than about a quarter.
    some = {"subset_by_index": (width - count, width - 1)}
    with single_threaded_blas():
        values, vectors = scipy.linalg.eigh(
            covariance.T, **(some if 4 * count < width else {"driver": "evd"})
        )
    variances, components = values[::-1][:count], np.zeros((count, x.shape[1]), vectors.dtype)
    components[:, kept] = vectors.T[::-1][:count]
    largest = components[np.arange(count), np.abs(components).argmax(axis=1)]
    return mean, components * np.sign(largest)[:, None], np.maximum(variances, 0)


@dataclass(frozen=True, kw_only=True)
class Pca(Step):
    """Keeps only the few directions in which the digits differ most: the principal components."""

    name = "pca"
    components: int = setting(80, "How many directions to keep.", 1, 4096)
    samples: int | str = setting(
        20_000, "The most digits, drawn at random, that it learns from.", 2, 10_000_000, ("all",)
    )

    def output(self, given: Layout) -> Layout:
        if self.components > given.width:
            raise BadSetting(
                f"{self} cannot keep {self.components} directions of only {given.width} features; "
                f"try pca:{given.width} or fewer."
            )
        return Layout(self.components, signed=True, made_by=self.name)

    def working_memory(self, samples: int, given: Layout) -> int:
        drawn = self.samples if isinstance(self.samples, int) and self.samples < samples else 0
        return 4 * given.width * (drawn + given.width * min(samples // _BLOCK + 6, 14))

    def fit(self, x: np.ndarray, given: Layout, rng: np.random.Generator, report: Report) -> Arrays:
        x = at_most(self.samples, x, rng)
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
