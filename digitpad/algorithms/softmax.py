"""Multinomial regression: p(class | x) = softmax(W x + b).

W and b minimise sum_i -log p(y_i | x_i) + penalty |W|^2 / 2.
"""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.contract import Labelled
from digitpad.algorithms.linear.base import LinearClassifier
from digitpad.algorithms.linear.descent import descend
from digitpad.algorithms.moments import total_variance
from digitpad.algorithms.network.layers import cross_entropy
from digitpad.core.archive import Arrays
from digitpad.core.progress import Report
from digitpad.core.settings import setting

_AUTO_PENALTY = 0.06  # of the total variance
_CURVATURE = 0.005


@dataclass(frozen=True, kw_only=True)
class Softmax(LinearClassifier):
    """Gives every pixel a weight for each digit, and adjusts the weights until the training
    digits are as probable as they can be.

    A penalty on large weights stops it from learning the quirks of a few writers.
    """

    name = "softmax"
    title = "Softmax regression"
    objective = "Cross-entropy with the penalty"

    penalty: float | str = setting(
        "auto",
        "The price of large weights; auto suits it to the features, and none lets them overfit.",
        0.0,
        1e6,
        ("auto", "none"),
    )
    tolerance: float = setting(
        2e-3, "Stop once three steps gain less than this share of the objective.", 1e-8, 0.1
    )

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        report(0)
        if self.penalty == "auto":
            penalty = _AUTO_PENALTY * total_variance(data.x)
        else:
            penalty = 0.0 if self.penalty == "none" else float(self.penalty)
        return descend(data, cross_entropy, _CURVATURE, penalty, self.tolerance, report)
