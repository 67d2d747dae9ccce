"""Linear support vector machines, one class against the rest, with liblinear's squared hinge.

Each class minimises |w|^2 / 2 + cost sum_i max(0, 1 - t_i (w x_i + b))^2, where t_i is 1 for its
own samples and -1 for the others.
"""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.contract import Labelled
from digitpad.algorithms.linear.base import LinearClassifier
from digitpad.algorithms.linear.descent import descend
from digitpad.algorithms.moments import total_variance
from digitpad.core.archive import Arrays
from digitpad.core.progress import Report
from digitpad.core.settings import setting

_AUTO_COST = 1.5  # over the total variance
_CURVATURE = 0.2
_LOG_ODDS = 3.0  # for each unit of margin, until the model is calibrated


@dataclass(frozen=True, kw_only=True)
class LinearSvm(LinearClassifier):
    """For each digit, finds the flat boundary that parts it from all the others by the widest
    gap.

    Only digits near a boundary or on its wrong side have any say in where it lies.
    """

    name = "linear-svm"
    title = "Linear SVM"
    objective = "Squared hinge loss with the penalty"

    cost: float | str = setting(
        "auto",
        "The price of a digit inside the gap, often called C; auto suits it to the features.",
        1e-6,
        1e6,
        ("auto",),
    )
    tolerance: float = setting(
        2e-3, "Stop once three steps gain less than this share of the objective.", 1e-8, 0.1
    )

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        report(0)
        cost = _AUTO_COST / total_variance(data.x) if self.cost == "auto" else float(self.cost)
        return descend(data, squared_hinge, _CURVATURE, 1 / cost, self.tolerance, report)

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return _LOG_ODDS * super().scores(learned, x)


def squared_hinge(scores: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """The loss of all classes for the mean sample, and its gradient for the scores."""
    own = np.arange(len(y)), y
    overshoot = (scores + 1).clip(0, np.inf)
    overshoot[own] = np.minimum(scores[own] - 1, 0)
    flat = overshoot.ravel("K")
    return float(flat @ flat) / len(y), overshoot * (2 / len(y))
