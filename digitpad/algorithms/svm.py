"""Support vector machines, one for each pair of classes (Hsu and Lin 2002).

With t_i = 1 or -1 for the two classes, a machine maximises the dual
sum_i a_i - sum_ij a_i a_j t_i t_j k(x_i, x_j) / 2, for 0 <= a_i <= cost and sum_i a_i t_i = 0.
Its output is f(x) = sum_i a_i t_i k(x_i, x) + b.
"""

from dataclasses import dataclass
from itertools import pairwise
from operator import getitem

import numpy as np

from digitpad.algorithms.contract import Classifier, Labelled
from digitpad.algorithms.margins.machines import MOST_WORKING, Machines
from digitpad.algorithms.margins.similarity import Kernel, Points
from digitpad.algorithms.moments import shuffled_classes, total_variance, typical
from digitpad.core.archive import Arrays
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.core.threads import blocks, share_out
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
        return samples * (8 * layout.width + 200) + 4 * min(samples, MOST_WORKING) ** 2

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        centre = typical(data.x).mean(axis=0)
        scale = np.array((2 * self.gamma / total_variance(data.x)) ** 0.5, np.float32)
        points = share_out(
            lambda members: _placed(data.x[members], centre, scale),
            shuffled_classes(data, rng),
            lambda: report(0),
        )
        machines = Machines(points, Kernel(self.kernel, self.degree), self.cost, self.tolerance)
        machines.train(report)
        kept = [np.flatnonzero(alphas.any(axis=1)) for alphas in machines.alphas]
        vectors = Points.joined(list(map(getitem, points, kept)))
        return {
            "centre": centre,
            "scale": scale,
            "vectors": vectors.x,
            "halves": vectors.halves,
            "starts": np.cumsum([0, *map(len, kept)]),
            "alphas": np.concatenate(list(map(getitem, machines.alphas, kept))),
            "biases": machines.biases,
        }

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        def coupled(rows: slice) -> np.ndarray:
            """As Price and others do: 1 / p(a) sums the odds of every class against a."""
            log_odds = -_LOG_ODDS * self.outputs(learned, x[rows])
            return -np.log(np.exp(log_odds.clip(-60, 60)).sum(axis=2))

        floats = len(learned["vectors"]) + learned["biases"].size
        return np.concatenate(share_out(coupled, blocks(len(x), _SCORED_FLOATS // floats)))

    def outputs(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        """(n, classes, classes): each machine's output, positive for the first of its classes."""
        points = _placed(x, learned["centre"], learned["scale"])
        vectors = Points(learned["vectors"], learned["halves"])
        likeness = Kernel(self.kernel, self.degree)(points, vectors)
        pulls = np.stack([likeness[:, own] @ learned["alphas"][own] for own in _owned(learned)], 1)
        return pulls - pulls.swapaxes(1, 2) + learned["biases"]

    def pictures(self, learned: Arrays) -> list[Learnt]:
        vectors, alphas, owned = learned["vectors"], learned["alphas"], _owned(learned)
        weights = alphas.sum(axis=1)
        hardest = vectors[[own.start + weights[own].argmax() for own in owned]]
        # Each vector speaks for its own class, and against every class that it is parted from.
        votes = -alphas
        for index, own in enumerate(owned):
            votes[own, index] = weights[own]
        return [
            Learnt("For and against", votes.T @ vectors, signed=True),
            Learnt("Support vectors", hardest / learned["scale"] + learned["centre"]),
        ]


def _placed(x: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> Points:
    moved = x - centre
    moved *= scale
    return Points.of(moved)


def _owned(learned: Arrays) -> list[slice]:
    """Where each class's support vectors are."""
    return [slice(*ends) for ends in pairwise(learned["starts"].tolist())]
