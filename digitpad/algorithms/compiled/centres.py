"""Passes over chosen rows of the samples, against a few centres.

BLAS copies the samples before it multiplies, which for ten centres costs more than the sums do.
Results have a row for each centre, since numpy reduces short rows slowly.
"""

import numpy as np

from digitpad.algorithms.compiled import jit

loop = jit(fastmath={"reassoc", "contract", "nsz"})


@loop
def products(x: np.ndarray, rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """centres @ x[rows].T, two samples by five centres at a time, which fills the registers."""
    last_row, last = len(rows) - 1, len(centres) - 1
    out = np.empty((len(centres), len(rows)), np.float32)
    for i in range(0, len(rows), 2):
        h = min(i + 1, last_row)
        a, b = x[rows[i]], x[rows[h]]
        for j0 in range(0, len(centres), 5):
            j1, j2 = min(j0 + 1, last), min(j0 + 2, last)
            j3, j4 = min(j0 + 3, last), min(j0 + 4, last)
            a0 = a1 = a2 = a3 = a4 = b0 = b1 = b2 = b3 = b4 = np.float32(0)
            for f in range(len(a)):
                c0, c1, c2 = centres[j0, f], centres[j1, f], centres[j2, f]
                c3, c4, p, q = centres[j3, f], centres[j4, f], a[f], b[f]
                a0, a1, a2, a3, a4 = a0 + p * c0, a1 + p * c1, a2 + p * c2, a3 + p * c3, a4 + p * c4
                b0, b1, b2, b3, b4 = b0 + q * c0, b1 + q * c1, b2 + q * c2, b3 + q * c3, b4 + q * c4
            out[j0, i], out[j1, i], out[j2, i], out[j3, i], out[j4, i] = a0, a1, a2, a3, a4
            out[j0, h], out[j1, h], out[j2, h], out[j3, h], out[j4, h] = b0, b1, b2, b3, b4
    return out


@loop
def euclidean(
    x: np.ndarray, norms: np.ndarray, rows: np.ndarray, centres: np.ndarray
) -> np.ndarray:
    """Distances by |x - c|^2 = |x|^2 - 2 x.c + |c|^2, where `norms` holds each |x|^2."""
    out, own = products(x, rows, centres), np.empty(len(rows), np.float32)
    for i in range(len(rows)):
        own[i] = norms[rows[i]]
    for j in range(len(centres)):
        norm = np.float32(0)
        for f in range(centres.shape[1]):
            norm += centres[j, f] * centres[j, f]
        for i in range(len(rows)):
            out[j, i] = np.sqrt(max(own[i] - out[j, i] - out[j, i] + norm, np.float32(0)))
    return out


@loop
def manhattan(x: np.ndarray, rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    out = np.empty((len(centres), len(rows)), np.float32)
    for i in range(len(rows)):
        for j in range(len(centres)):
            sample, total = x[rows[i]], np.float32(0)
            for f in range(len(sample)):
                total += abs(sample[f] - centres[j, f])
            out[j, i] = total
    return out


@loop
def in_doubt(
    leads: np.ndarray, assignment: np.ndarray, moves: np.ndarray, start: int, stop: int
) -> np.ndarray:
    """Shrink each lead by the moves of its two centres. Gives the rows where one is used up."""
    own, doubts = moves[assignment[start:stop]], np.zeros(stop - start, np.int32)
    for j in range(len(moves)):
        lead = leads[j, start:stop]
        for i in range(len(lead)):
            lead[i] -= own[i] + moves[j]
            doubts[i] |= lead[i] < 0
    return start + np.flatnonzero(doubts)


@loop
def assign(
    distances: np.ndarray, rows: np.ndarray, leads: np.ndarray, assignment: np.ndarray
) -> None:
    """Give each row its nearest centre, or its own in a tie, and note its new leads."""
    for i in range(len(rows)):
        row = np.uintp(rows[i])
        best = assignment[row]
        least = distances[best, i]
        for j in range(len(distances)):
            if distances[j, i] < least:
                best, least = j, distances[j, i]
        for j in range(len(distances)):
            leads[j, row] = distances[j, i] - least
        assignment[row], leads[best, row] = best, np.inf


@loop
def transfer(x: np.ndarray, before: np.ndarray, after: np.ndarray, sums: np.ndarray) -> None:
    """Move samples between clusters' sums. In `before`, -1 is no cluster."""
    for i in range(len(x)):
        if before[i] == after[i]:
            continue
        sample, gaining = x[i], sums[after[i]]
        for f in range(len(sample)):
            gaining[f] += sample[f]
        if before[i] >= 0:
            losing = sums[before[i]]
            for f in range(len(sample)):
                losing[f] -= sample[f]


@loop
def sides(x: np.ndarray, rows: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """For each feature: how many rows lie below the centre, how many above, and how far in all."""
    out = np.zeros((3, len(centre)), np.float32)
    below, above, distance = out[0], out[1], out[2]
    for row in rows:
        sample = x[row]
        for f in range(len(centre)):
            gap = sample[f] - centre[f]
            below[f] += np.float32(gap < 0)
            above[f] += np.float32(gap > 0)
            distance[f] += abs(gap)
    return out
