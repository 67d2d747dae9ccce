"""Naive Bayes: p(class | x) is proportional to p(class) times the product of p(x_j | class).

A pixel is a Bernoulli variable, and a grey one counts as that share of ink. Any other feature is
Gaussian.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from digitpad.algorithms.contract import Classifier, Labelled
from digitpad.core.archive import Arrays
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.features.contract import Learnt

_VARIANCE_FLOOR = 0.01  # of the mean variance, so that a constant feature does not rule


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Classifier):
    """Counts how often each pixel is inked in each digit, and treats the pixels as independent.

    That is far from true, but one pass over the data is all the training it needs.
    """

    name = "naive-bayes"
    title = "Naive Bayes"
    objective = "None: it only counts"

    smoothing: float = setting(
        0.5, "Imagined counts of ink and of paper, so that no pixel is impossible.", 1e-6, 1000.0
    )

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        report(0)
        n = len(data.y)
        members = scipy.sparse.csc_array(
            (np.ones(n, np.float32), data.y, np.arange(n + 1)), shape=(data.classes, n)
        )
        counts = np.bincount(data.y)[:, None]
        sums, log_prior = members @ data.x, np.log(counts[:, 0] / n)
        if data.layout.shape is not None:
            ink = (np.minimum(sums, counts) + self.smoothing) / (counts + 2 * self.smoothing)
            return {"log_prior": log_prior, "means": ink}
        means = sums / counts
        variances = np.maximum(members @ np.square(data.x) / counts - means**2, 0)
        variances += _VARIANCE_FLOOR * variances.mean() + 1e-9
        return {"log_prior": log_prior, "means": means, "variances": variances}

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        means = learned["means"]
        if "variances" not in learned:
            log_odds = scipy.special.logit(means).astype(np.float32)
            return x @ log_odds.T + (np.log1p(-means).sum(axis=1) + learned["log_prior"])
        precision = 1 / learned["variances"]
        distances = np.square(x) @ precision.T - 2 * x @ (means * precision).T
        constant = (means**2 * precision - np.log(precision)).sum(axis=1)
        return learned["log_prior"] - (distances + constant) / 2

    def pictures(self, learned: Arrays) -> list[Learnt]:
        return [Learnt("Class templates", learned["means"])]
