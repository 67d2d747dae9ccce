"""Sums over the training samples that several classifiers start from."""

import numpy as np
import scipy

from digitpad.algorithms.contract import Labelled
from digitpad.core.progress import Report
from digitpad.core.threads import blocks

_BLOCK_PRODUCTS = 2_500_000_000  # multiplications between two reports
_TYPICAL = 4096  # samples that are enough to judge the features' spread


def class_sums(x: np.ndarray, y: np.ndarray, classes: int) -> np.ndarray:
    """(classes, features)"""
    ones, columns = np.ones(len(y), np.float32), np.arange(len(y) + 1)
    return scipy.sparse.csc_array((ones, y, columns), shape=(classes, len(y))) @ x


def second_moments(x: np.ndarray, report: Report) -> np.ndarray:
    """The mean of x x' over the samples, in float64."""
    total = np.zeros((x.shape[1], x.shape[1]))
    for block in blocks(len(x), _BLOCK_PRODUCTS // total.size):
        report(block.start / len(x))
        total += x[block].T @ x[block]
    total /= len(x)
    return total


def typical(x: np.ndarray) -> np.ndarray:
    """A few thousand of the samples, from all over."""
    if len(x) <= _TYPICAL:
        return x
    return x[np.linspace(0, len(x) - 1, _TYPICAL).astype(np.intp)]


def total_variance(x: np.ndarray) -> float:
    """The mean squared distance from the mean sample, or 1 where all samples are alike.

    Defaults are stated in this unit, so that they suit features of any number and scale.
    """
    x = typical(x)
    centred = x - x.mean(axis=0)
    variance = float(np.vdot(centred, centred)) / len(x)
    return variance if variance > 1e-8 else 1.0


def shuffled_classes(data: Labelled, rng: np.random.Generator) -> list[np.ndarray]:
    """The indices of each class's samples, in a random order."""
    order = rng.permutation(len(data.y))
    order = order[np.argsort(data.y[order], kind="stable")]
    return np.split(order, np.bincount(data.y).cumsum()[:-1])
