"""Multinomial regression with an L1 penalty, which sets most weights to exactly zero.

W and b minimise sum_i -log softmax(W x_i + b)[y_i] + strength (|W|_1 + ridge |W|^2 / 2). The
strength is lowered step by step from where every weight is zero, each solution starting from the
last. The L1 term alone keeps just one of several neighbouring pixels that say the same; a little
ridge lets them share the weight (Zou and Hastie 2005), which suits new writers better.
"""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.contract import Labelled
from digitpad.algorithms.linear.base import LinearClassifier, unpacked
from digitpad.algorithms.linear.sparse import Note, SparseProblem
from digitpad.algorithms.moments import shuffled_classes, total_variance
from digitpad.algorithms.network.layers import cross_entropy
from digitpad.core.archive import Arrays
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.features.contract import Layout, Learnt

_AUTO_RIDGE = 3.0  # times the standard deviation of the mean feature
_WORTHWHILE = 0.97  # of the held-out loss: a weaker penalty must do this well to be chosen
_RATIO = 2.5  # between one strength and the next
_PATH_STEPS = 8
_PATH_TOLERANCE = 0.05
_PATH_SAMPLES = 8000  # the most that the strength is chosen on
_HELD_OUT = 5  # one sample in so many


@dataclass(frozen=True, kw_only=True)
class Lasso(LinearClassifier):
    """Softmax regression that pays for every pixel it uses, and so drops those that help little.

    It sets the price by trying several on a part of the training digits that it holds out.
    """

    name = "lasso"
    title = "Lasso"
    objective = "Cross-entropy with the penalty"
    slow = True

    strength: float | str = setting(
        "auto", "The price of a weight; more drops more pixels.", 1e-3, 1e6, ("auto",)
    )
    ridge: float | str = setting(
        "auto",
        "A price on large weights too, which spreads them over like pixels; 0 is a pure lasso.",
        0.0,
        100.0,
        ("auto",),
    )
    tolerance: float = setting(
        2e-3, "Stop once a step gains less than this share of the objective.", 1e-8, 0.1
    )

    def working_memory(self, samples: int, layout: Layout) -> int:
        return samples * (16 * layout.width + 400)

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        steps = 0

        def note(objective: float | None) -> None:
            nonlocal steps
            steps += objective is not None
            report(steps / (steps + 8), objective)

        spread = (total_variance(data.x) / data.layout.width) ** 0.5
        ridge = _AUTO_RIDGE * spread if self.ridge == "auto" else float(self.ridge)
        problem = SparseProblem(data.x, data.y, ridge, note)
        if self.strength == "auto":
            parameters, strength = choose_strength(data, ridge, rng, note)
        else:
            (parameters, stronger), strength = problem.start(), float(self.strength)
            while (stronger := stronger / _RATIO) > strength:
                parameters = problem.solve(parameters, stronger, _PATH_TOLERANCE)
        parameters = problem.solve(parameters, strength, self.tolerance)
        return {
            **unpacked(parameters),
            "strength": np.array(strength),
            "shape": np.array(data.layout.shape or (), dtype=np.int64),
        }

    def pictures(self, learned: Arrays) -> list[Learnt]:
        if not learned["shape"].size:  # the features are not pixels
            return super().pictures(learned)
        dropped = (learned["weights"] == 0).reshape(-1, *learned["shape"]).astype(np.float32)
        unused = dropped.min(axis=0, keepdims=True)
        caption = f"{unused.sum():.0f} of {unused.size}"
        return [
            *super().pictures(learned),
            Learnt(f"Pixels dropped, at strength {learned['strength']:.2g}", dropped),
            Learnt("Pixels dropped for every class", unused, (caption,)),
        ]


def choose_strength(
    data: Labelled, ridge: float, rng: np.random.Generator, note: Note
) -> tuple[np.ndarray, float]:
    """The last strength that clearly helps on held-out samples, and its solution on the others."""
    share = min(1.0, _PATH_SAMPLES / len(data.y))
    used = [own[: int(np.ceil(share * len(own)))] for own in shuffled_classes(data, rng)]
    held = np.concatenate([own[: len(own) // _HELD_OUT] for own in used])
    fitted = np.concatenate([own[len(own) // _HELD_OUT :] for own in used])
    held = held if len(held) else fitted  # every class is too small to spare a sample
    problem, x = SparseProblem(data.x[fitted], data.y[fitted], ridge, note), data.x[held]
    parameters, strength = problem.start()
    best = np.inf, parameters, strength
    for _ in range(_PATH_STEPS):
        strength /= _RATIO
        parameters = problem.solve(parameters, strength, _PATH_TOLERANCE)
        loss, _ = cross_entropy(x @ parameters[:, :-1].T + parameters[:, -1], data.y[held])
        if loss > _WORTHWHILE * best[0]:
            break
        best = loss, parameters, strength
    # Chance gradients, which the penalty is there to resist, grow as the root of the samples.
    return best[1], best[2] * (len(data.y) / len(fitted)) ** 0.5
