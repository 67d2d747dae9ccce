"""Jiang, Pham and Xu's metric that scales pixels by their distance from the centre (section 6)."""

from dataclasses import dataclass

import numpy as np

from digitpad.core.archive import Arrays
from digitpad.core.settings import setting
from digitpad.features.contract import Layout, Step


@dataclass(frozen=True, kw_only=True)
class CentreWeight(Step):
    """Fades each pixel by its distance from the centre, so that the middle counts most."""

    name = "centre-weight"
    width: float = setting(
        7.0, "The standard deviation of the Gaussian that fades the pixels, in pixels.", 0.5, 1000.0
    )

    def apply(self, learned: Arrays, x: np.ndarray, given: Layout) -> np.ndarray:
        # The centre is the pixel on which the centre step puts the centre of mass.
        down, across = (np.arange(size) - size // 2 for size in given.grid(self.name))
        weights = np.exp(-np.add.outer(down**2, across**2) / (2 * self.width**2))
        return x * weights.ravel().astype(np.float32)
