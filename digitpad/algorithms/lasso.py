"""Multinomial regression with an L1 penalty, which sets most weights to exactly zero.

W and b minimise sum_i -log softmax(W x_i + b)[y_i] + strength |W|_1 (Tibshirani 1996). As in
glmnet, the strength is lowered step by step from where every weight is zero, each solution starting
from the last, and each is found by proximal Newton steps. `ridge` adds strength ridge |W|^2 / 2,
which makes it an elastic net (Zou and Hastie 2005).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.contract import Labelled
from digitpad.algorithms.linear.base import LinearClassifier, unpacked
from digitpad.algorithms.linear.newton import newton_step
from digitpad.algorithms.moments import near_origin, shuffled_classes, total_variance
from digitpad.algorithms.network.layers import cross_entropy
from digitpad.core.archive import Arrays
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.core.threads import blocks
from digitpad.features.contract import Layout, Learnt

_AUTO_RIDGE = 3.0  # times the standard deviation of the mean feature
_WORTHWHILE = 0.97  # of the held-out loss: a weaker penalty must do this well to be chosen
_RATIO = 2.5  # between one strength and the next
_PATH_STEPS = 8
_PATH_TOLERANCE = 0.05
_HELD_OUT = 5  # one sample in so many
_MOST_STEPS, _HALVINGS = 100, 12

Note = Callable[[float | None], None]
"""Called often with None, and after each step with the objective for the mean sample."""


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
        0.0,
        "A price on large weights too, which makes an elastic net: like pixels share their weight.",
        0.0,
        100.0,
        ("auto",),
    )
    samples: int | str = setting(
        8000, "The most digits that an auto strength is chosen on.", 10, 10_000_000, ("all",)
    )
    tolerance: float = setting(
        2e-3, "Stop once a step gains less than this share of the objective.", 1e-8, 0.1
    )

    def working_memory(self, samples: int, layout: Layout) -> int:
        return samples * (16 * layout.width + 400)

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        (data, origin), steps = near_origin(data), 0

        def note(objective: float | None) -> None:
            nonlocal steps
            steps += objective is not None
            report(steps / (steps + 8), objective)

        if self.ridge == "auto":
            ridge = _AUTO_RIDGE * (total_variance(data.x) / data.layout.width) ** 0.5
        else:
            ridge = float(self.ridge)
        problem = Problem(data.x, data.y, ridge, note)
        if self.strength == "auto":
            most = self.samples if isinstance(self.samples, int) else len(data.y)
            parameters, strength = choose_strength(data, most, ridge, rng, note)
        else:
            (parameters, stronger), strength = problem.start(), float(self.strength)
            while (stronger := stronger / _RATIO) > strength:
                parameters = problem.solve(parameters, stronger, _PATH_TOLERANCE)
        parameters = problem.solve(parameters, strength, self.tolerance)
        return {
            **unpacked(parameters, origin),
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


class Problem:
    """Parameters are (classes, features + 1), with the bias last."""

    def __init__(self, x: np.ndarray, y: np.ndarray, ridge: float, note: Note) -> None:
        self._y, self._ridge, self._note = y, ridge, note
        self._tick = lambda: note(None)
        self._largest = max(float(x.max()), -float(x.min()), 1e-6)
        self._features = np.ones((x.shape[1] + 1, len(x)), np.float32)
        for block in blocks(len(x), 256):
            self._tick()
            self._features[:-1, block] = x[block].T

    def start(self) -> tuple[np.ndarray, float]:
        """The solution with no weights, and the least strength at which it is the best."""
        counts = np.bincount(self._y)
        parameters = np.zeros((len(counts), len(self._features)), np.float32)
        parameters[:, -1] = np.log(counts / counts.mean())
        _, errors = self._loss(parameters @ self._features)
        return parameters, max(float(np.abs(errors @ self._features[:-1].T).max()), 1e-3)

    def solve(self, parameters: np.ndarray, strength: float, tolerance: float) -> np.ndarray:
        """From a nearby solution, until a step gains under `tolerance` of the objective."""
        scores = parameters @ self._features
        loss, errors = self._loss(scores)
        objective = loss + strength * self._penalty(parameters)
        scales = strength, strength * self._ridge, self._largest
        for _ in range(_MOST_STEPS):
            step = newton_step(self._features, self._y, parameters, errors, *scales, self._tick)
            change = step @ self._features
            for halvings in range(_HALVINGS):  # a backtracking line search
                length = 0.5**halvings
                moved, new_scores = parameters + length * step, scores + length * change
                loss, errors = self._loss(new_scores)
                if (gain := objective - loss - strength * self._penalty(moved)) > 0:
                    break
            else:
                break  # rounding hides any further gain
            parameters, scores, objective = moved, new_scores, objective - gain
            self._note(objective / len(self._y))
            if gain < tolerance * length * objective:
                break
        return parameters

    def _loss(self, scores: np.ndarray) -> tuple[float, np.ndarray]:
        """The summed loss, and (classes, n) probabilities less the truth."""
        self._tick()
        mean, gradient = cross_entropy(scores.T, self._y)
        return mean * len(self._y), gradient.T * len(self._y)

    def _penalty(self, parameters: np.ndarray) -> float:
        sizes = np.abs(parameters[:, :-1])
        return float(sizes.sum() + self._ridge * np.vdot(sizes, sizes) / 2)


def choose_strength(
    data: Labelled, most: int, ridge: float, rng: np.random.Generator, note: Note
) -> tuple[np.ndarray, float]:
    """The last strength that clearly helps on held-out samples, and its solution on the others."""
    share = min(1.0, most / len(data.y))
    used = [own[: int(np.ceil(share * len(own)))] for own in shuffled_classes(data, rng)]
    held = np.concatenate([own[: len(own) // _HELD_OUT] for own in used])
    fitted = np.concatenate([own[len(own) // _HELD_OUT :] for own in used])
    held = held if len(held) else fitted  # every class is too small to spare a sample
    problem, x = Problem(data.x[fitted], data.y[fitted], ridge, note), data.x[held]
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
