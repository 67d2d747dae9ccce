"""Sequential minimal optimisation, with the second-order choice of Fan, Chen and Lin (2005)."""

import numpy as np

from digitpad.algorithms.compiled import jit

_FAR = np.float32(1e30)
_FLAT = np.float32(1e-6)  # the least curvature, for two samples that are the same


@jit(inline="always")
def _argmax(values: np.ndarray) -> np.int32:
    """Of float32 values, compared as whole numbers in two passes, which the compiler vectorises."""
    bits, best = values.view(np.int32), np.int32(-(2**31))
    for t in range(len(bits)):
        best = max(best, np.int32(bits[t] ^ ((bits[t] >> 31) & 0x7FFFFFFF)))
    best, found = np.int32(best ^ ((best >> 31) & 0x7FFFFFFF)), np.int32(0)
    for t in range(len(bits)):
        found = max(found, np.int32(t if bits[t] == best else 0))
    return found


@jit(
    "f8(f4[:, ::1], f4[::1], f4[::1], f4[::1], f4[::1], f8, i8)", fastmath=True, error_model="numpy"
)
def optimise_pairs(
    kernel: np.ndarray,
    weights: np.ndarray,
    residuals: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    tolerance: float,
    steps: int,
) -> float:
    """Move weight from one sample to another, until no move gains. Returns the bias.

    A weight is a multiplier times its sample's sign, and stays from `low` to `high`. A residual
    is the sign less the kernel's weighted sum. Both are changed in place.
    """
    n = len(weights)
    diagonal, merits = np.empty(n, np.float32), np.empty(n, np.float32)
    for t in range(n):
        diagonal[t] = kernel[t, t]
    for _ in range(steps):
        for t in range(n):
            residual = residuals[t]
            merits[t] = residual if weights[t] < high[t] else -_FAR
        i = _argmax(merits)
        top, own, row, violated = merits[i], diagonal[i], kernel[i], np.int32(0)
        for t in range(n):
            gap = top - residuals[t]
            gap = gap if (weights[t] > low[t]) & (gap > 0) else np.float32(0)
            violated |= np.int32(gap > np.float32(tolerance))
            merits[t] = gap * gap / max(own + diagonal[t] - row[t] - row[t], _FLAT)
        if not violated:
            break
        j = _argmax(merits)
        best = (top - residuals[j]) / max(own + diagonal[j] - row[j] - row[j], _FLAT)
        room_i, room_j = high[i] - weights[i], weights[j] - low[j]
        move, other = min(best, room_i, room_j), kernel[j]
        weights[i] = high[i] if move == room_i else weights[i] + move
        weights[j] = low[j] if move == room_j else weights[j] - move
        for t in range(n):
            residuals[t] -= move * (row[t] - other[t])
    # The bias is above the residual of any sample that could rise, and below that of the others.
    return (residuals[weights < high].max() + residuals[weights > low].min()) / 2
