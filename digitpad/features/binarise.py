"""Jiang, Pham and Xu's input discretisation (section 2.3.1)."""

from dataclasses import dataclass

import numpy as np

from digitpad.core.archive import Arrays
from digitpad.core.settings import setting
from digitpad.features.contract import Layout, Step


@dataclass(frozen=True, kw_only=True)
class Binarise(Step):
    """Turns each pixel into ink or paper, so that how hard the pen was pressed does not count."""

    name = "binarise"
    threshold: int = setting(130, "Pixels at least this dark, out of 255, become ink.", 1, 255)

    def apply(self, learned: Arrays, x: np.ndarray, given: Layout) -> np.ndarray:
        return x >= np.float32(self.threshold) / np.float32(255)
