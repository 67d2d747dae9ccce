"""Naive Bayes: p(class | x) is proportional to p(class) times the product of p(x_j | class).

A pixel is a Bernoulli variable: ink or paper, and a share of each where it is mid-grey. Any other
feature is Gaussian.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.contract import Case, Classifier, Labelled
from digitpad.algorithms.linear.base import ink_times_weights
from digitpad.algorithms.moments import class_sums
from digitpad.core.archive import Arrays
from digitpad.core.figures import Inside
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.core.threads import blocks, totals
from digitpad.features.contract import Layout, Learnt

_PAPER, _INK = 0.25, 0.75  # the greys up to which a pixel is all paper, and from which all ink
_VARIANCE_FLOOR = 0.01  # of the mean variance, so that a constant feature does not rule
_BLOCK_FLOATS = 1 << 20


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Classifier):
    """Counts how often each pixel is inked in each digit, and treats the pixels as independent.

    That is far from true, but one pass over the data is all the training it needs.
    """

    name = "naive-bayes"
    title = "Naive Bayes"
    objective = "None: it only counts"

    smoothing: float = setting(
        0.2, "Imagined counts of ink and of paper, so that no pixel is impossible.", 1e-6, 1000.0
    )

    def working_memory(self, samples: int, layout: Layout) -> int:
        return 8 * min(samples * layout.width, 2 * _BLOCK_FLOATS)

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        """Either way, a class's score is weights x + square_weights x^2 + bias."""
        counts = np.bincount(data.y)[:, None]

        def class_means(of: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
            (sums,) = totals(
                lambda rows: [class_sums(of(data.x[rows]), data.y[rows], data.classes)],
                blocks(len(data.y), _BLOCK_FLOATS // data.layout.width),
                lambda: report(0),
            )
            return sums / counts

        if data.layout.shape is not None:
            inked = counts * (class_means(_clipped) - _PAPER) / (_INK - _PAPER)
            means = (inked.clip(0, counts) + self.smoothing) / (counts + 2 * self.smoothing)
            weights = np.log(means / (1 - means)) / (_INK - _PAPER)
            learned = {
                "weights": weights,
                "bias": (np.log1p(-means) - _PAPER * weights).sum(axis=1),
            }
        else:
            means = class_means(np.asarray)
            variances = np.maximum(class_means(np.square) - means**2, 0)
            variances += _VARIANCE_FLOOR * variances.mean() + 1e-6 * np.mean(means**2) + 1e-9
            learned = {
                "weights": means / variances,
                "square_weights": -0.5 / variances,
                "bias": -(means**2 / variances + np.log(variances)).sum(axis=1) / 2,
            }
        learned["bias"] += np.log(counts[:, 0] / len(data.y))
        return {
            name: array.astype(np.float32) for name, array in {**learned, "means": means}.items()
        }

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        weights, bias = learned["weights"].T, learned["bias"]
        if "square_weights" in learned:
            return x @ weights + np.square(x) @ learned["square_weights"].T + bias
        ink = _clipped(x)
        ink -= _PAPER  # so that the paper's many terms are 0, and add no rounding error
        return ink @ weights + np.float32(bias + _PAPER * weights.sum(axis=0, dtype=float))

    def pictures(self, learned: Arrays) -> list[Learnt]:
        return [Learnt("Class templates", learned["means"])]

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        if "square_weights" in learned:
            ink, weights = case.x, learned["weights"] + case.x * learned["square_weights"]
        else:
            ink, weights = _clipped(case.x) - _PAPER, learned["weights"]
        # What all classes share decides nothing, and would hide what sets them apart.
        return [ink_times_weights(ink, weights - weights.mean(axis=0), case)]


def _clipped(pixels: np.ndarray) -> np.ndarray:
    return pixels.clip(_PAPER, _INK)
