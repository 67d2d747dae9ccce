"""Support vector machines, one for each pair of classes (Hsu and Lin 2002).

With t_i = 1 or -1 for the two classes, a machine maximises the dual
sum_i a_i - sum_ij a_i a_j t_i t_j k(x_i, x_j) / 2, for 0 <= a_i <= cost and sum_i a_i t_i = 0.
Its output is f(x) = sum_i a_i t_i k(x_i, x) + b.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from digitpad.algorithms.contract import Classifier, Labelled
from digitpad.algorithms.margins.machines import MOST_WORKING, Machines
from digitpad.algorithms.margins.similarity import Kernel, squared_lengths
from digitpad.algorithms.moments import shuffled_classes, total_variance, typical
from digitpad.core.archive import Arrays
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.core.threads import blocks
from digitpad.features.contract import Layout, Learnt

_LOG_ODDS = 4.0  # for each unit of a machine's output, until the model is calibrated
_SCORED_FLOATS = 1 << 22


@dataclass(frozen=True, kw_only=True)
class Svm(Classifier):
    """For each pair of digits, finds the boundary that parts them by the widest gap, and keeps
    only the hard examples that touch it: the support vectors.

    A new digit is judged by how like those it is. The kernel says what "like" means.
    """

    name = "svm"
    title = "Support vector machine"
    objective = "Dual objective, summed over the pairs"

    kernel: str = setting(
        "rbf",
        "How the likeness of two digits is measured.",
        choices=("rbf", "polynomial", "linear"),
    )
    cost: float = setting(10.0, "The price of a digit inside the gap, often called C.", 1e-3, 1e4)
    gamma: float = setting(
        1.0, "How fast likeness falls with distance, relative to the data's spread.", 1e-3, 100.0
    )
    degree: int = setting(3, "The power of the polynomial kernel.", 1, 6)
    tolerance: float = setting(0.01, "How far a digit may be from where it belongs.", 1e-4, 0.5)

    def working_memory(self, samples: int, layout: Layout) -> int:
        return samples * (8 * layout.width + 200) + 16 * min(samples, MOST_WORKING) ** 2

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        centre = typical(data.x).mean(axis=0)
        scale = np.float32((self.gamma / total_variance(data.x)) ** 0.5)
        by_class = []
        for members in shuffled_classes(data, rng):
            report(0)
            by_class.append(x := data.x[members])
            x -= centre
            x *= scale
        machines = Machines(by_class, Kernel(self.kernel, self.degree), self.cost, self.tolerance)
        machines.train(report)
        kept = [alphas.any(axis=1) for alphas in machines.alphas]
        vectors = np.concatenate([x[rows] for x, rows in zip(by_class, kept, strict=True)])
        return {
            "centre": centre,
            "scale": np.array(scale),
            "vectors": vectors,
            "lengths": squared_lengths(vectors),
            "starts": np.cumsum([0, *(rows.sum() for rows in kept)]),
            "alphas": np.concatenate(
                [a[rows] for a, rows in zip(machines.alphas, kept, strict=True)]
            ),
            "biases": machines.biases,
        }

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        """Price and others' coupling: 1 / p(a) sums the odds of each class against a."""
        scores = np.empty((len(x), len(learned["biases"])), np.float32)
        for block in blocks(
            len(x), _SCORED_FLOATS // (len(learned["vectors"]) + learned["biases"].size)
        ):
            log_odds = (-_LOG_ODDS * self.outputs(learned, x[block])).clip(-60, 60)
            scores[block] = -np.log(np.exp(log_odds).sum(axis=2))
        return scores

    def outputs(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        """(n, classes, classes): each machine's output, positive for the first of its classes."""
        x = (x - learned["centre"]) * learned["scale"]
        likeness = Kernel(self.kernel, self.degree)(x, learned["vectors"], learned["lengths"])
        own = [slice(*ends) for ends in pairwise(learned["starts"].tolist())]
        pulls = np.stack([likeness[:, rows] @ learned["alphas"][rows] for rows in own], axis=1)
        return pulls - pulls.swapaxes(1, 2) + learned["biases"]

    def pictures(self, learned: Arrays) -> list[Learnt]:
        return []
