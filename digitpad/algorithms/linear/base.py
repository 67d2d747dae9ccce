"""A classifier whose score for a class is a weighted sum of the features, plus a bias."""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.contract import Classifier
from digitpad.core.archive import Arrays
from digitpad.features.contract import Layout, Learnt

WIDEST_INVERTED = 1200  # features, up to which descent inverts their second moments outright


@dataclass(frozen=True, kw_only=True)
class LinearClassifier(Classifier):
    """It learns "weights" (classes, features) and "bias" (classes,)."""

    scored_at_once = 2500

    def working_memory(self, samples: int, layout: Layout) -> int:
        inverted = min(layout.width, WIDEST_INVERTED)
        return (12 * min(samples, 4096) + 1000) * layout.width + 48 * inverted**2

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return x @ learned["weights"].T + learned["bias"]

    def pictures(self, learned: Arrays) -> list[Learnt]:
        return [Learnt("Weight maps", learned["weights"], signed=True)]


def unpacked(parameters: np.ndarray) -> Arrays:
    """From (classes, features + 1), with the bias last, as the solvers keep them."""
    return {"weights": parameters[:, :-1].copy(), "bias": parameters[:, -1].copy()}
