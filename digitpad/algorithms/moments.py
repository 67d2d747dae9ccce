"""Sums over the training samples that several classifiers start from."""

from dataclasses import replace
from itertools import count

import numpy as np
import scipy

from digitpad.algorithms.contract import Labelled
from digitpad.core.progress import Report
from digitpad.core.threads import blocks, totals

_BLOCK_PRODUCTS = 2_500_000_000  # multiplications between two reports
_CACHED_FLOATS = 1 << 16
_RARE = 0.008  # the share of samples under which a pixel counts as margin


def class_sums(x: np.ndarray, y: np.ndarray, classes: int) -> np.ndarray:
    """(classes, features)"""
    ones, columns = np.ones(len(y), np.float32), np.arange(len(y) + 1)
    return scipy.sparse.csc_array((ones, y, columns), shape=(classes, len(y))) @ x


def second_moments(x: np.ndarray, signed: bool, report: Report) -> np.ndarray:
    """The mean of x x' over the samples, in float64.

    Few samples have any ink in the margins, so the others are multiplied without those pixels.
    """
    width = x.shape[1]
    rare = np.count_nonzero(typical(x, 1000), axis=0) < _RARE * min(len(x), 1000)
    common = np.flatnonzero(~rare)
    trim = not signed and len(common) < 0.8 * width

    def products(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        block = x[rows]
        if not trim:
            return block.T @ block, np.zeros((1, 1), np.float32)
        wide = block @ rare.astype(np.float32) > 0
        whole, narrow = block[wide], block.take(common, axis=1)
        narrow[wide] = 0
        return whole.T @ whole, narrow.T @ narrow

    parts, taken = blocks(len(x), _BLOCK_PRODUCTS // width**2), count()
    total, inner = totals(products, parts, lambda: report(next(taken) / len(parts)))
    total = total.astype(np.float64)
    total[np.ix_(common, common)] += inner
    return total / len(x)


def typical(x: np.ndarray, most: int = 4096) -> np.ndarray:
    """At most `most` of the samples, from all over: enough to judge how the features spread."""
    return x if len(x) <= most else x[np.linspace(0, len(x) - 1, most).astype(np.intp)]


def total_variance(x: np.ndarray) -> float:
    """The mean squared distance from the mean sample, or 1 where all samples are alike.

    Defaults are stated in this unit, so that they suit features of any number and scale.
    """
    mean = np.ones(len(x), x.dtype) @ x / len(x)
    centred = (x[rows] - mean for rows in blocks(len(x), _CACHED_FLOATS // x.shape[1]))
    variance = sum(float(np.vdot(block, block)) for block in centred) / len(x)
    return variance if variance > 1e-9 * float(mean @ mean) else 1.0


def near_origin(data: Labelled) -> tuple[Labelled, np.ndarray]:
    """The samples less an origin, and that origin. It is zero for most features.

    A feature far from zero, such as a year, would lose its spread to rounding in float32 sums.
    """
    some = typical(data.x, 256)
    mean = some.mean(axis=0)
    origin = mean * (np.abs(mean) > 2 * np.ptp(some, axis=0))
    if not origin.any():
        return data, origin
    return replace(data, x=data.x - origin, layout=replace(data.layout, signed=True)), origin


def shuffled_classes(data: Labelled, rng: np.random.Generator) -> list[np.ndarray]:
    """The indices of each class's samples, in a random order."""
    order = rng.permutation(len(data.y))
    order = order[np.argsort(data.y[order], kind="stable")]
    return np.split(order, np.bincount(data.y).cumsum()[:-1])
