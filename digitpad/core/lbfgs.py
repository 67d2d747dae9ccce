"""Limited-memory BFGS, after chapter 7 of Nocedal and Wright.

Unlike scipy's, it stays in float32 and takes a preconditioner, which saves most of the steps.
"""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from digitpad.core.progress import Report

Evaluate = Callable[[np.ndarray], tuple[float, np.ndarray]]
Precondition = Callable[[np.ndarray], np.ndarray]
# A curvature pair: a step s, the change y that it made to the gradient, and their product.
_Pair = tuple[np.ndarray, np.ndarray, float]

_MEMORY = 10
_PATIENCE = 3  # steps over which progress is judged
_VANISHED = 0.01  # of the first loss: one that falls towards zero is judged against this
_BACKTRACKS = 20


def minimise(
    evaluate: Evaluate,
    start: np.ndarray,
    report: Report,
    iterations: int,
    tolerance: float = 1e-3,
    precondition: Precondition | None = None,
) -> np.ndarray:
    """Descend from `start` until a few steps lower the loss by under `tolerance` of itself.

    `evaluate` gives the loss and its gradient. `precondition` multiplies by a guess at the inverse
    Hessian, of any scale.
    """
    pairs: deque[_Pair] = deque(maxlen=_MEMORY)
    point, (loss, gradient) = start, evaluate(start)
    losses = [loss]
    for iteration in range(iterations):
        report(max(iteration / iterations, iteration / (iteration + 20)), loss)
        step = -_inverse_hessian_times(gradient, pairs, precondition or np.copy)
        slope = float(np.vdot(gradient, step))
        if not slope < 0:
            break
        # With no curvature known yet, aim to remove half of the loss.
        length = 1.0 if pairs else abs(loss) / -slope / 2
        for _ in range(_BACKTRACKS):
            moved = point + length * step
            new_loss, new_gradient = evaluate(moved)
            if new_loss < loss + 1e-4 * length * slope:
                break
            bottom = -slope * length / (2 * (new_loss - loss - slope * length))  # of a parabola
            length *= min(0.5, max(0.1, float(bottom)))
        else:
            break  # rounding hides any further gain
        step, change = moved - point, new_gradient - gradient
        if (curvature := float(np.vdot(step, change))) > 0:
            pairs.append((step, change, curvature))
        point, loss, gradient = moved, new_loss, new_gradient
        losses.append(loss)
        size = max(abs(loss), _VANISHED * abs(losses[0]))
        if len(losses) > _PATIENCE and losses[-1 - _PATIENCE] - loss <= tolerance * size:
            break
    report(1.0, loss)
    return point


def _inverse_hessian_times(
    gradient: np.ndarray, pairs: Sequence[_Pair], precondition: Precondition
) -> np.ndarray:
    """The two-loop recursion."""
    vector, shares = gradient.copy(), []
    for step, change, curvature in reversed(pairs):
        shares.append(float(np.vdot(step, vector)) / curvature)
        vector -= shares[-1] * change
    vector = precondition(vector)
    if pairs:
        _, change, curvature = pairs[-1]
        vector *= curvature / max(float(np.vdot(change, precondition(change))), 1e-30)
    for (step, change, curvature), share in zip(pairs, reversed(shares), strict=True):
        vector += (share - float(np.vdot(change, vector)) / curvature) * step
    return vector
