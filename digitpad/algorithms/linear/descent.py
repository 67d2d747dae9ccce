"""Minimising mean_i loss(W x_i + b, y_i) + penalty |W|^2 / 2n for all classes at once."""

from collections.abc import Callable

import numpy as np
import scipy

from digitpad.algorithms.contract import Labelled
from digitpad.algorithms.linear.base import WIDEST_INVERTED, unpacked
from digitpad.algorithms.moments import near_origin, second_moments, total_variance, typical
from digitpad.core.archive import Arrays
from digitpad.core.lbfgs import Precondition, minimise
from digitpad.core.progress import Report
from digitpad.core.threads import blocks, totals

Loss = Callable[[np.ndarray, np.ndarray], tuple[float, np.ndarray]]
"""From (n, classes) scores and the labels, to the mean loss and its gradient for the scores."""

_CACHED_FLOATS = 1 << 20  # a block of samples is still in the cache for the backward pass
_ITERATIONS = 500
_WORTH_INVERTING = 60  # features squared, for each sample: past that it costs more than it saves
_WOODBURY_SAMPLES = 160


def descend(
    data: Labelled, loss: Loss, curvature: float, penalty: float, tolerance: float, report: Report
) -> Arrays:
    """`curvature` is a typical second derivative of the loss near the optimum."""
    data, origin = near_origin(data)
    (n, width), reached = data.x.shape, 0.0
    decay, parts = penalty / n, blocks(n, _CACHED_FLOATS // width)

    def reporting(done: float, objective: float | None = None, snapshot: object = None) -> None:
        nonlocal reached
        reached = done
        report(done, objective)

    def evaluate(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        def of_block(rows: slice) -> tuple[float, np.ndarray]:
            x = data.x[rows]
            # With each class's scores side by side, sums over the classes are quick.
            mean, d_scores = loss((parameters[:, :-1] @ x.T + parameters[:, -1:]).T, data.y[rows])
            gradient = np.column_stack([d_scores.T @ x, d_scores.sum(axis=0)])
            return mean * len(x) / n, gradient * (len(x) / n)

        mean, gradient = totals(of_block, parts, lambda: report(reached))
        pull = decay * parameters
        pull[:, -1] = 0
        return mean + float(np.vdot(pull, parameters)) / 2, gradient + pull

    start = np.zeros((data.classes, width + 1), np.float32)
    precondition = _whitening(data.x, decay / curvature, lambda *_, **__: report(0))
    parameters = minimise(evaluate, start, reporting, _ITERATIONS, tolerance, precondition)
    return unpacked(parameters, origin)


def _whitening(x: np.ndarray, ridge: float, report: Report) -> Precondition:
    """Division by the features' second moments, which is the Hessian if the loss is a square.

    Neighbouring pixels are so alike that plain descent takes several times the steps.
    """
    width, variance = x.shape[1], total_variance(typical(x, 2048))
    outright = width <= WIDEST_INVERTED and width**2 <= _WORTH_INVERTING * len(x)
    x = typical(x, 4096 if outright else _WOODBURY_SAMPLES)
    x = np.column_stack([x, np.ones(len(x), np.float32)])
    # The floor keeps a constant feature, and rounding, from making the matrix singular.
    ridge = max(ridge, 0.01 * variance / width + 1e-6 * float(np.vdot(x, x)) / len(x))
    if outright:
        root = _inverse_root(second_moments(x, True, report), ridge)
        inverse = root @ root.T
        return lambda gradient: gradient @ inverse
    # A few samples give the main directions, and Woodbury's identity inverts them cheaply.
    ridge = max(ridge, variance / len(x))
    rows = _inverse_root(second_moments(x.T, True, report) * (width + 1), ridge * len(x)).T @ x
    return lambda gradient: gradient - (gradient @ rows.T) @ rows


def _inverse_root(moments: np.ndarray, ridge: float) -> np.ndarray:
    """R, such that R R' is the inverse of the moments plus the ridge."""
    moments[np.diag_indices_from(moments)] += ridge
    triangle = scipy.linalg.cholesky(moments).astype(np.float32)
    return scipy.linalg.solve_triangular(triangle, np.eye(len(moments), dtype=np.float32))
