"""Passes over chosen rows of the samples, against a few centres.

BLAS copies the samples before it multiplies, which for ten centres costs more than the sums do.
Results have a row for each centre, since numpy reduces short rows slowly.
"""

import numpy as np

from digitpad.algorithms.compiled import jit

kernel = jit(fastmath={"reassoc", "contract", "nsz"})


@kernel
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


@kernel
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


@kernel
def manhattan(x: np.ndarray, rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """L1 distances, five centres at a time."""
    last, out = len(centres) - 1, np.empty((len(centres), len(rows)), np.float32)
    for i in range(len(rows)):
        a = x[rows[i]]
        for j0 in range(0, len(centres), 5):
            j1, j2 = min(j0 + 1, last), min(j0 + 2, last)
            j3, j4 = min(j0 + 3, last), min(j0 + 4, last)
            a0 = a1 = a2 = a3 = a4 = np.float32(0)
            for f in range(len(a)):
                a0 += abs(a[f] - centres[j0, f])
                a1 += abs(a[f] - centres[j1, f])
                a2 += abs(a[f] - centres[j2, f])
                a3 += abs(a[f] - centres[j3, f])
                a4 += abs(a[f] - centres[j4, f])
            out[j0, i], out[j1, i], out[j2, i], out[j3, i], out[j4, i] = a0, a1, a2, a3, a4
    return out


@kernel
def weighted_sums(x: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """weights @ x[rows], six samples at a time."""
    out, whole = np.zeros((len(weights), x.shape[1]), np.float32), len(rows) - len(rows) % 6
    for i in range(0, whole, 6):
        r0, r1, r2, r3 = rows[i], rows[i + 1], rows[i + 2], rows[i + 3]
        r4, r5 = rows[i + 4], rows[i + 5]
        for j in range(len(weights)):
            w0, w1, w2, w3 = weights[j, i], weights[j, i + 1], weights[j, i + 2], weights[j, i + 3]
            w4, w5 = weights[j, i + 4], weights[j, i + 5]
            for f in range(x.shape[1]):
                first = w0 * x[r0, f] + w1 * x[r1, f] + w2 * x[r2, f]
                out[j, f] += first + w3 * x[r3, f] + w4 * x[r4, f] + w5 * x[r5, f]
    for i in range(whole, len(rows)):
        for j in range(len(weights)):
            for f in range(x.shape[1]):
                out[j, f] += weights[j, i] * x[rows[i], f]
    return out


@kernel
def doubtful(
    margins: np.ndarray, labels: np.ndarray, travelled: np.ndarray, first: int
) -> np.ndarray:
    """The rows of a block whose own centre and another have travelled far enough to swap places."""
    least = np.empty(len(labels), np.float32)
    for i in range(len(labels)):
        least[i] = np.inf
    for j in range(len(travelled)):
        for i in range(len(labels)):
            left = margins[j, i] - travelled[j]
            least[i] = left if left < least[i] else least[i]
    rows, count = np.empty(len(labels), np.intp), 0
    for i in range(len(labels)):
        rows[count] = first + i
        count += least[i] < travelled[labels[i]]
    return rows[:count]


@kernel
def settle(
    distances: np.ndarray,
    rows: np.ndarray,
    margins: np.ndarray,
    labels: np.ndarray,
    travelled: np.ndarray,
    first: int,
) -> int:
    """Give each row its nearest centre, or its own in a tie, and new margins. Counts the moves."""
    moved = 0
    for i in range(len(rows)):
        row = np.uintp(rows[i] - first)
        best = labels[row]
        nearest = distances[best, i]
        for j in range(len(travelled)):
            if distances[j, i] < nearest:
                best, nearest = j, distances[j, i]
        lead = travelled[best] - nearest
        for j in range(len(travelled)):
            margins[j, row] = distances[j, i] + travelled[j] + lead
        moved += best != labels[row]
        labels[row], margins[best, row] = best, np.inf
    return moved


@kernel
def transfer(x: np.ndarray, before: np.ndarray, after: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Move samples between clusters' sums, and note it in `before`, where -1 is no cluster."""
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
        before[i] = after[i]
    return sums


@kernel
def averages(sums: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, float]:
    """Each cluster's mean c_j, and sum_j n_j |c_j|^2."""
    means, total = np.empty(sums.shape, np.float32), 0.0
    for j in range(len(sums)):
        share = 1 / sizes[j]
        for f in range(sums.shape[1]):
            means[j, f] = sums[j, f] * share
            total += sums[j, f] * sums[j, f] * share
    return means, total


@kernel
def travel(before: np.ndarray, after: np.ndarray, l1: bool, travelled: np.ndarray) -> None:
    """Add to `travelled` how far each centre has moved."""
    for j in range(len(before)):
        absolute = squares = np.float32(0)
        for f in range(before.shape[1]):
            move = after[j, f] - before[j, f]
            absolute, squares = absolute + abs(move), squares + move * move
        travelled[j] += absolute if l1 else np.sqrt(squares)


@kernel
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


@kernel
def columns(x: np.ndarray, rows: np.ndarray, features: np.ndarray) -> np.ndarray:
    """x[rows][:, features].T, in one pass."""
    out = np.empty((len(features), len(rows)), np.float32)
    for start in range(0, len(rows), 16):  # a cache line of the result
        for f in range(len(features)):
            for i in range(start, min(start + 16, len(rows))):
                out[f, i] = x[rows[i], features[f]]
    return out
