"""Minimising the lasso's objective by proximal Newton steps.

As in glmnet (Friedman, Hastie and Tibshirani 2010), each step solves a quadratic model of the loss
by coordinate descent. A class's part of the model leaves out the weights that will stay zero, and
the samples that it is already sure about.
"""

from collections.abc import Callable

import numpy as np

from digitpad.algorithms.network.layers import cross_entropy
from digitpad.core.threads import blocks

Note = Callable[[float | None], None]
"""Called often with None, and after each step with the objective for the mean sample."""

_SURE = 0.1  # of a class's mean curvature: a sample with less is left out of the model
_DAMPING = 0.3
_MOST_SWEEPS = 30
_SWEEP_GAIN = 0.02  # of the model's gain so far: a sweep that adds less is the last
_MOST_STEPS = 100
_HALVINGS = 12


class SparseProblem:
    """Parameters are (classes, features + 1), with the bias last."""

    def __init__(self, x: np.ndarray, y: np.ndarray, ridge: float, note: Note) -> None:
        self._y, self._ridge, self._note = y, ridge, note
        self._features = np.ones((x.shape[1] + 1, len(x)), np.float32)
        self._largest = 1e-6
        for block in blocks(len(x), 256):
            note(None)
            self._features[:-1, block] = x[block].T
            self._largest = max(self._largest, float(np.abs(x[block]).max()))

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
        for _ in range(_MOST_STEPS):
            step = self._newton_step(parameters, errors, strength)
            change = step @ self._features
            for halvings in range(_HALVINGS):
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
        self._note(None)
        mean, gradient = cross_entropy(scores.T, self._y)
        return mean * len(self._y), gradient.T * len(self._y)

    def _penalty(self, parameters: np.ndarray) -> float:
        sizes = np.abs(parameters[:, :-1])
        return float(sizes.sum() + self._ridge * np.vdot(sizes, sizes) / 2)

    def _newton_step(
        self, parameters: np.ndarray, errors: np.ndarray, strength: float
    ) -> np.ndarray:
        from digitpad.algorithms.compiled.coordinates import Quadratic, sweep, weighted_design

        gradient, p = errors @ self._features.T, errors.copy()
        gradient[:, :-1] += strength * self._ridge * parameters[:, :-1]
        p[self._y, np.arange(len(self._y))] += 1
        working = (parameters != 0) | (np.abs(gradient) > strength)
        working[:, -1] = True
        stiffness, models = self._stiffness(parameters, gradient, strength), []
        for k, curvatures in enumerate(p * (1 - p)):
            self._note(None)
            unsure = curvatures > max(_SURE * curvatures.mean(), 1e-6)
            rows, columns = np.flatnonzero(unsure).astype(np.uint32), np.flatnonzero(working[k])
            roots = np.sqrt(curvatures[rows])
            design, means, squares = weighted_design(self._features, columns, rows, roots)
            models.append(
                Quadratic(
                    design=design,
                    rows=rows,
                    roots=roots,
                    p=p[k, rows],
                    changes=np.zeros_like(roots),
                    means=means,
                    slopes=gradient[k, columns] - means * gradient[k, -1],
                    squares=squares,
                    stiffness=stiffness[k, columns],
                    weights=parameters[k, columns],
                    steps=np.zeros_like(means),
                )
            )
        mean_changes, total = np.zeros(len(self._y), np.float32), 0.0
        for _ in range(_MOST_SWEEPS):
            self._note(None)
            total += (gain := sum(sweep(*model, mean_changes, strength) for model in models))
            if gain <= _SWEEP_GAIN * total:
                break
        step = np.zeros_like(parameters)
        step[working] = np.concatenate([model.steps for model in models])
        step[:, -1] -= [model.means @ model.steps for model in models]
        return step

    def _stiffness(
        self, parameters: np.ndarray, gradient: np.ndarray, strength: float
    ) -> np.ndarray:
        """Each parameter's curvature beside the samples': the ridge, and a damping.

        Undamped, a weight that only left-out samples bear on would run away. The damping fades as
        the weight nears its optimum.
        """
        excess = np.abs(gradient + strength * np.sign(parameters)) - strength * (parameters == 0)
        damping = self._largest * (_DAMPING * np.abs(excess) + 0.01 * strength)
        stiffness = (damping + strength * self._ridge).astype(np.float32)
        stiffness[:, -1] = _DAMPING * np.abs(gradient[:, -1]) + 1e-3
        return stiffness
