"""One proximal Newton step of the lasso.

As in glmnet (Friedman, Hastie and Tibshirani 2010), it solves a quadratic model of the loss by
coordinate descent. A class's part of the model leaves out the weights that will stay zero, and the
samples that it is already sure about. That changes the steps, but not where they lead.
"""

import numpy as np

from digitpad.core.threads import Tick

_SURE = 0.1  # of a class's mean curvature: a sample with less is left out of the model
_DAMPING = 0.3
_MOST_SWEEPS = 30
_SWEEP_GAIN = 0.02  # of the model's gain so far: a sweep that adds less is the last


def newton_step(
    features: np.ndarray,  # (features + 1, n), with a row of ones last
    y: np.ndarray,
    parameters: np.ndarray,  # (classes, features + 1)
    errors: np.ndarray,  # (classes, n) probabilities less the truth
    strength: float,  # the price of |W|_1
    ridge: float,  # the price of |W|^2 / 2
    largest: float,  # the size of the largest feature
    tick: Tick,
) -> np.ndarray:
    from digitpad.algorithms.compiled.coordinates import Quadratic, sweep, weighted_design

    gradient, p = errors @ features.T, errors.copy()
    gradient[:, :-1] += ridge * parameters[:, :-1]
    p[y, np.arange(len(y))] += 1
    working = (parameters != 0) | (np.abs(gradient) > strength)
    working[:, -1] = True
    stiffness, models = _stiffness(parameters, gradient, strength, ridge, largest), []
    for k, curvatures in enumerate(p * (1 - p)):
        tick()
        unsure = curvatures > max(_SURE * curvatures.mean(), 1e-6)
        rows, columns = np.flatnonzero(unsure).astype(np.uint32), np.flatnonzero(working[k])
        roots = np.sqrt(curvatures[rows])
        design, means, squares = weighted_design(features, columns, rows, roots)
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
    mean_changes, total = np.zeros(len(y), np.float32), 0.0
    for _ in range(_MOST_SWEEPS):
        tick()
        total += (gain := sum(sweep(*model, mean_changes, strength) for model in models))
        if gain <= _SWEEP_GAIN * total:
            break
    step = np.zeros_like(parameters)
    step[working] = np.concatenate([model.steps for model in models])
    step[:, -1] -= [model.means @ model.steps for model in models]
    return step


def _stiffness(
    parameters: np.ndarray, gradient: np.ndarray, strength: float, ridge: float, largest: float
) -> np.ndarray:
    """Each parameter's curvature beside the samples': the ridge, and a damping.

    Undamped, a weight that only left-out samples bear on would run away. The damping fades as
    the weight nears its optimum.
    """
    excess = np.abs(gradient + strength * np.sign(parameters)) - strength * (parameters == 0)
    damping = largest * (_DAMPING * np.abs(excess) + 0.01 * strength)
    stiffness = (damping + ridge).astype(np.float32)
    stiffness[:, -1] = _DAMPING * np.abs(gradient[:, -1]) + 1e-3
    return stiffness
