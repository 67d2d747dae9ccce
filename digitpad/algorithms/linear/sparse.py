"""Minimising sum_i -log softmax(W x_i + b)[y_i] + strength |W|_1 by proximal Newton steps.

As in glmnet (Friedman, Hastie and Tibshirani 2010), each step solves a quadratic model of the loss
by coordinate descent. A class's part of the model leaves out the weights that will stay zero, and
the samples that it is already sure about.
"""

from collections.abc import Callable

import numpy as np

from digitpad.algorithms.network.layers import cross_entropy
from digitpad.core.threads import blocks

_SURE = 0.1  # of a class's mean curvature: a sample with less is left out of the model
_DAMPING = 0.3
_MOST_SWEEPS = 30
_SWEEP_GAIN = 0.02  # of the model's gain so far: a sweep that adds less is the last
_MOST_STEPS = 100
_BLOCK_FLOATS = 1 << 20


class SparseProblem:
    """Parameters are (classes, features + 1), with the bias last."""

    def __init__(self, x: np.ndarray, y: np.ndarray, tick: Callable[[float | None], None]) -> None:
        """`tick` is called often, and with the mean objective after each step."""
        self._y, self._tick = y, tick
        self._features = np.ones((x.shape[1] + 1, len(x)), np.float32)
        self._reach = 1e-6  # the largest size of a feature
        for block in blocks(len(x), 256):
            tick(None)
            self._features[:-1, block] = x[block].T
            self._reach = max(self._reach, float(np.abs(x[block]).max()))

    def start(self) -> tuple[np.ndarray, float]:
        """The solution with no weights, and the least strength at which it is the best."""
        counts = np.bincount(self._y)
        parameters = np.zeros((len(counts), len(self._features)), np.float32)
        parameters[:, -1] = np.log(counts / counts.mean())
        _, errors = self._loss(self._scores(parameters))
        return parameters, float(np.abs(self._gradient(errors)[:, :-1]).max())

    def solve(self, parameters: np.ndarray, strength: float, tolerance: float) -> np.ndarray:
        """From a nearby solution, until a step gains under `tolerance` of the objective."""
        scores = self._scores(parameters)
        loss, errors = self._loss(scores)
        objective = loss + strength * float(np.abs(parameters[:, :-1]).sum())
        for _ in range(_MOST_STEPS):
            step = self._newton_step(parameters, errors, strength)
            change = self._scores(step)
            for halvings in range(12):
                length = 0.5**halvings
                moved, new_scores = parameters + length * step, scores + length * change
                loss, errors = self._loss(new_scores)
                gain = objective - loss - strength * float(np.abs(moved[:, :-1]).sum())
                if gain > 0:
                    break
            else:
                break  # rounding hides any further gain
            parameters, scores, objective = moved, new_scores, objective - gain
            self._tick(objective / len(self._y))
            if gain < tolerance * length * objective:
                break
        return parameters

    def _scores(self, parameters: np.ndarray) -> np.ndarray:
        return parameters @ self._features

    def _loss(self, scores: np.ndarray) -> tuple[float, np.ndarray]:
        """The summed loss, and (classes, n) probabilities less the truth."""
        self._tick(None)
        mean, gradient = cross_entropy(scores.T, self._y)
        return mean * len(self._y), gradient.T * len(self._y)

    def _gradient(self, errors: np.ndarray) -> np.ndarray:
        return errors @ self._features.T

    def _newton_step(
        self, parameters: np.ndarray, errors: np.ndarray, strength: float
    ) -> np.ndarray:
        from digitpad.algorithms.kernels.coordinates import sweep, weighted_design

        gradient, p = self._gradient(errors), errors.copy()
        p[self._y, np.arange(len(self._y))] += 1
        curvatures = p * (1 - p)
        unsure = curvatures > np.maximum(_SURE * curvatures.mean(axis=1, keepdims=True), 1e-6)
        working = (parameters != 0) | (np.abs(gradient) > strength)
        working[:, -1] = True
        # A weight that only the left-out samples bear on would otherwise run away.
        excess = np.where(
            parameters == 0, np.abs(gradient) - strength, gradient + strength * np.sign(parameters)
        )
        damping = self._reach * (_DAMPING * np.abs(excess) + 0.01 * strength)
        damping[:, -1] = _DAMPING * np.abs(gradient[:, -1]) + 1e-3
        mean_changes, models, unpacking = np.zeros(len(self._y), np.float32), [], []
        for k in range(len(parameters)):
            self._tick(None)
            rows, columns = np.flatnonzero(unsure[k]).astype(np.uint32), np.flatnonzero(working[k])
            roots = np.sqrt(curvatures[k, rows])
            design, means, squares = weighted_design(self._features, columns, rows, roots)
            slopes, steps = gradient[k, columns] - means * gradient[k, -1], np.zeros_like(means)
            models.append(
                (
                    design,
                    rows,
                    roots,
                    p[k, rows],
                    slopes,
                    squares,
                    damping[k, columns],
                    parameters[k, columns],
                    steps,
                    np.zeros_like(roots),
                )
            )
            unpacking.append((columns, means, steps))
        total = 0.0
        for _ in range(_MOST_SWEEPS):
            self._tick(None)
            gain = sum(sweep(*model, mean_changes, strength) for model in models)
            total += gain
            if gain <= _SWEEP_GAIN * total:
                break
        step = np.zeros_like(parameters)
        for k, (columns, means, steps) in enumerate(unpacking):
            step[k, columns] = steps
            step[k, -1] -= means @ steps
        return step
