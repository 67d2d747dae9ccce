"""Principal component analysis (Jiang, Pham and Xu, section 2.2.1)."""

from dataclasses import dataclass

import numpy as np
import scipy

from digitpad.core.archive import Arrays
from digitpad.core.errors import BadSetting
from digitpad.core.progress import Report, silent
from digitpad.core.settings import setting
from digitpad.core.threads import blocks, share_out, single_threaded_blas
from digitpad.features.contract import Layout, Learnt, Step

_BLOCK = 2048


def principal_components(
    x: np.ndarray, count: int, report: Report = silent
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, `count` orthonormal rows from most variance to least, and those variances."""
    mean = x.mean(axis=0, dtype=np.float64).astype(np.float32)

    def scatter(block: slice) -> np.ndarray:
        centred = x[block] - mean
        return centred.T @ centred

    covariance = sum(share_out(scatter, blocks(len(x), _BLOCK), lambda: report(0))) / len(x)
    with single_threaded_blas():
        variances, columns = scipy.linalg.eigh(covariance, driver="evd")
    components = columns[:, : -count - 1 : -1].T
    largest = components[np.arange(count), np.abs(components).argmax(axis=1)]
    return mean, components * np.sign(largest)[:, None], np.maximum(variances[: -count - 1 : -1], 0)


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

    def fit(self, x: np.ndarray, given: Layout, rng: np.random.Generator, report: Report) -> Arrays:
        mean, components, variances = principal_components(x, self.components, report)
        return {"mean": mean, "components": components, "variances": variances}

    def apply(self, learned: Arrays, x: np.ndarray, given: Layout) -> np.ndarray:
        components = learned["components"]
        return x @ components.T - components @ learned["mean"]

    def restore(self, learned: Arrays, rows: np.ndarray, given: Layout, signed: bool) -> np.ndarray:
        directions = rows @ learned["components"]
        return directions if signed else directions + learned["mean"]

    def pictures(self, learned: Arrays) -> list[Learnt]:
        captions = tuple(
            f"{rank}: variance {variance:.3g}"
            for rank, variance in enumerate(learned["variances"], 1)
        )
        return [Learnt("Principal components", learned["components"], captions, signed=True)]
