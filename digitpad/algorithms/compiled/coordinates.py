"""Coordinate descent on a quadratic with an L1 penalty, for one class of the lasso."""

from typing import NamedTuple

import numpy as np

from digitpad.algorithms.compiled import jit


class Quadratic(NamedTuple):
    """One class's part of the model, in the order that `sweep` takes it."""

    design: np.ndarray  # (weights, samples), from `weighted_design`
    # For each sample:
    rows: np.ndarray  # its index among all samples
    roots: np.ndarray  # of p (1 - p)
    p: np.ndarray
    changes: np.ndarray  # what the steps do to its score
    # For each weight, with the bias last:
    means: np.ndarray
    slopes: np.ndarray
    squares: np.ndarray
    stiffness: np.ndarray
    weights: np.ndarray
    steps: np.ndarray


@jit(fastmath=True, error_model="numpy")
def weighted_design(
    features: np.ndarray, columns: np.ndarray, rows: np.ndarray, roots: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Part of (features, samples), centred and scaled for samples that count as `roots` squared.

    Also each feature's mean and sum of squares. The last feature, the bias's, is not centred.
    """
    design = np.empty((len(columns), len(rows)), np.float32)
    means, squares = np.empty(len(columns), np.float32), np.empty(len(columns), np.float32)
    total = np.float32(1e-30)
    for t in range(len(rows)):
        total += roots[t] * roots[t]
    for j in range(len(columns)):
        source, out = features[columns[j]], design[j]
        mean = square = np.float32(0)
        for t in range(len(rows)):
            out[t] = source[rows[t]]
        for t in range(len(rows)):
            mean += out[t] * roots[t] * roots[t]
        mean = mean / total if j < len(columns) - 1 else np.float32(0)
        for t in range(len(rows)):
            out[t] = (out[t] - mean) * roots[t]
            square += out[t] * out[t]
        means[j], squares[j] = mean, square
    return design, means, squares


@jit(fastmath=True, error_model="numpy")
def sweep(
    design: np.ndarray,
    rows: np.ndarray,
    roots: np.ndarray,
    p: np.ndarray,
    changes: np.ndarray,
    means: np.ndarray,
    slopes: np.ndarray,
    squares: np.ndarray,
    stiffness: np.ndarray,
    weights: np.ndarray,
    steps: np.ndarray,
    mean_changes: np.ndarray,
    strength: float,
) -> float:
    """Set each of `steps` to its best value in turn, and return about how much that gained.

    `mean_changes` averages each sample's `changes` over the classes by `p`. It is all that ties the
    classes together.
    """
    pull, before = np.empty(len(rows), np.float32), np.empty(len(rows), np.float32)
    for t in range(len(rows)):
        pull[t] = before[t] = p[t] * (changes[t] - mean_changes[rows[t]]) / roots[t]
    gain = 0.0
    for j in range(len(steps)):
        column, slope = design[j], slopes[j] + stiffness[j] * steps[j]
        for t in range(len(rows)):
            slope += column[t] * pull[t]
        curvature = squares[j] + stiffness[j]
        free = weights[j] + steps[j] - slope / curvature
        threshold = np.float32(strength if j < len(steps) - 1 else 0) / curvature
        step = free - min(max(free, -threshold), threshold) - weights[j]
        move, steps[j] = step - steps[j], step
        if move != 0:
            gain += curvature * move * move / 2
            for t in range(len(rows)):
                pull[t] += move * column[t]
    for t in range(len(rows)):
        change = (pull[t] - before[t]) / roots[t]
        changes[t] += change
        mean_changes[rows[t]] += p[t] * change
    return gain
