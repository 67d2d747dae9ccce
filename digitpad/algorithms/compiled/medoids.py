"""The loops of PAM's swaps."""

import numpy as np

from digitpad.algorithms.compiled.centres import loop


@loop
def two_nearest(distances: np.ndarray, medoids: np.ndarray) -> tuple:
    """For each sample: which medoid is nearest, how far it is, and how far the second is."""
    samples = distances.shape[1]
    assignment, gaps = np.empty(samples, np.intp), np.empty((2, samples), np.float32)
    first, second = gaps[0], gaps[1]
    for i in range(samples):
        first[i] = second[i] = np.inf
    for j in range(len(medoids)):
        row = distances[medoids[j]]
        for i in range(samples):
            assignment[i] = j if row[i] < first[i] else assignment[i]
            second[i] = min(second[i], max(first[i], row[i]))
            first[i] = min(first[i], row[i])
    return assignment, first, second


@loop
def best_swap(
    distances: np.ndarray,
    assignment: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    clusters: int,
) -> tuple:
    """The medoid best replaced by a sample at these distances, and how the cost would change."""
    shared, losses = 0.0, np.zeros(clusters)
    for i in range(len(assignment)):
        kept = min(distances[i], first[i])
        shared += kept - first[i]
        losses[np.uintp(assignment[i])] += min(distances[i], second[i]) - kept
    best = 0
    for j in range(clusters):
        best = j if losses[j] < losses[best] else best
    return best, shared + losses[best]
