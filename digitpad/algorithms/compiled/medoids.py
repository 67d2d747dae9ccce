"""Loops of k-medoids."""

import numpy as np

from digitpad.algorithms.compiled.centres import euclidean, kernel


@kernel
def shortlist(
    x: np.ndarray, rows: np.ndarray, medoid: np.ndarray, mean: np.ndarray, count: int
) -> np.ndarray:
    """`count` of the rows: the nearest to the present medoid, then those nearest to the mean."""
    chosen, squares = np.empty(min(count, len(rows) + 1), np.intp), np.empty(count, np.float32)
    for place in range(count):
        squares[place] = np.inf
    for row in rows:
        sample, to_medoid, to_mean = x[row], np.float32(0), np.float32(0)
        for f in range(len(sample)):
            to_medoid += (sample[f] - medoid[f]) * (sample[f] - medoid[f])
            to_mean += (sample[f] - mean[f]) * (sample[f] - mean[f])
        if to_medoid < squares[0]:
            chosen[0], squares[0] = row, to_medoid
        place = len(chosen) - 1
        if to_mean < squares[place]:
            while place > 1 and to_mean < squares[place - 1]:
                chosen[place], squares[place] = chosen[place - 1], squares[place - 1]
                place -= 1
            chosen[place], squares[place] = row, to_mean
    return chosen


@kernel
def most_central(
    x: np.ndarray,
    norms: np.ndarray,
    rows: np.ndarray,
    medoid: np.ndarray,
    mean: np.ndarray,
    count: int,
) -> tuple[int, float]:
    """Of a shortlist of `count`, the row with the least sum of distances to all, and that sum."""
    chosen = shortlist(x, rows, medoid, mean, count)
    candidates = np.empty((len(chosen), x.shape[1]), np.float32)
    for j in range(len(chosen)):
        for f in range(x.shape[1]):
            candidates[j, f] = x[chosen[j], f]
    distances, best, least = euclidean(x, norms, rows, candidates), 0, np.inf
    for j in range(len(distances)):
        total = 0.0
        for i in range(distances.shape[1]):
            total += distances[j, i]
        if total < least:
            best, least = chosen[j], total
    return best, least


@kernel
def two_nearest(distances: np.ndarray, medoids: np.ndarray) -> tuple:
    """For each sample: which medoid is nearest, how far it is, and how far the second is."""
    samples = distances.shape[1]
    labels, gaps = np.empty(samples, np.intp), np.empty((2, samples), np.float32)
    first, second = gaps[0], gaps[1]
    for i in range(samples):
        first[i] = second[i] = np.inf
    for j in range(len(medoids)):
        row = distances[medoids[j]]
        for i in range(samples):
            labels[i] = j if row[i] < first[i] else labels[i]
            second[i] = min(second[i], max(first[i], row[i]))
            first[i] = min(first[i], row[i])
    return labels, first, second


@kernel
def best_swap(
    distances: np.ndarray, labels: np.ndarray, first: np.ndarray, second: np.ndarray, clusters: int
) -> tuple:
    """The medoid best replaced by a sample at these distances, and how the cost would change."""
    shared, losses = 0.0, np.zeros(clusters)
    for i in range(len(labels)):
        kept = min(distances[i], first[i])
        shared += kept - first[i]
        losses[np.uintp(labels[i])] += min(distances[i], second[i]) - kept
    best = 0
    for j in range(clusters):
        best = j if losses[j] < losses[best] else best
    return best, shared + losses[best]
