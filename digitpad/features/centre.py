"""Jiang, Pham and Xu's image centralisation (section 2.3.2)."""

from dataclasses import dataclass

import numpy as np

from digitpad.core.archive import Arrays
from digitpad.features.contract import Layout, Step
from digitpad.ink.centring import centring_shifts, shifted


@dataclass(frozen=True, kw_only=True)
class Centre(Step):
    """Moves each digit by whole pixels to put its centre of mass in the middle of the grid."""

    name = "centre"

    def apply(self, learned: Arrays, x: np.ndarray, given: Layout) -> np.ndarray:
        shape = given.grid(self.name)
        images = x.reshape(-1, *shape)
        return shifted(images, centring_shifts(images, np.array(shape) // 2)).reshape(x.shape)
