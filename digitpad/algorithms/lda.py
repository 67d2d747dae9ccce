"""Linear discriminant analysis: each class is a Gaussian, and all share one covariance S.

The score of class k is x' S^-1 m_k - m_k' S^-1 m_k / 2 + log p(k). Shrinkage s replaces S by
(1 - s) S + s (trace S / d) I, which can be inverted even where a pixel never changes.
"""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.contract import Labelled
from digitpad.algorithms.linear.base import LinearClassifier
from digitpad.algorithms.moments import class_sums, near_origin, second_moments
from digitpad.core.archive import Arrays
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.features.contract import Layout, Learnt

_FLOOR = 1e-6  # of a feature's mean square: above what float32 sums lose to rounding


@dataclass(frozen=True, kw_only=True)
class Lda(LinearClassifier):
    """Takes the mean picture of each digit, and answers with the nearest.

    Distance is measured so that the ways in which one digit usually varies count for little.
    """

    name = "lda"
    title = "Linear discriminant analysis"
    objective = "None: it is solved in one step"

    shrinkage: float | str = setting(
        "auto",
        "How far the covariance is pulled towards a sphere; auto pulls more for less data.",
        0.0,
        1.0,
        ("auto",),
    )

    def working_memory(self, samples: int, layout: Layout) -> int:
        return 8 * samples + 8 * min(samples, 8192) * layout.width + 64 * layout.width**2

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        data, origin = near_origin(data)
        n, width = data.x.shape
        covariance = second_moments(data.x, data.layout.signed, report)
        floor = _FLOOR * np.trace(covariance) / width + 1e-12
        counts = np.bincount(data.y)
        means, priors = class_sums(data.x, data.y, data.classes) / counts[:, None], counts / n
        covariance -= (means.T * priors) @ means
        shrinkage, sphere = self._shrinkage(n, width), max(np.trace(covariance), 0) / width
        covariance *= 1 - shrinkage
        covariance[np.diag_indices(width)] += shrinkage * sphere + floor
        # Measuring from the mean sample changes no probability, and makes clearer weight maps.
        centre = priors @ means
        weights = np.linalg.solve(covariance, (means - centre).T).T
        bias = np.log(priors) - (weights * (means + centre)).sum(axis=1) / 2
        learned = {"means": means + origin, "weights": weights, "bias": bias - weights @ origin}
        return {name: array.astype(np.float32) for name, array in learned.items()}

    def pictures(self, learned: Arrays) -> list[Learnt]:
        return [Learnt("Class templates", learned["means"]), *super().pictures(learned)]

    def _shrinkage(self, samples: int, width: int) -> float:
        if self.shrinkage == "auto":
            return 0.1 + 0.9 * width / (width + samples)
        return float(self.shrinkage)
