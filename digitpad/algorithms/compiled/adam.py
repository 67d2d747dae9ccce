"""Adam's step, in one pass over the weights."""

import numpy as np

from digitpad.algorithms.compiled import jit


@jit("(f4[::1], f4[::1], f4[::1], f4[::1], f4, f4)", fastmath=True, error_model="numpy")
def adam_step(
    parameter: np.ndarray,
    gradient: np.ndarray,
    mean: np.ndarray,
    square: np.ndarray,
    rate: np.float32,
    kept: np.float32,
) -> None:
    """Of flat arrays, in place. `kept` is the share of each parameter that weight decay leaves."""
    for i in range(len(parameter)):
        # The tiny terms keep an idle weight's averages from subnormal numbers, which are very slow.
        mean[i] += np.float32(0.1) * (gradient[i] - mean[i] + np.float32(1e-20))
        square[i] += np.float32(0.01) * (gradient[i] ** 2 - square[i] + np.float32(1e-20))
        parameter[i] = kept * parameter[i] - rate * mean[i] / (
            np.sqrt(square[i]) + np.float32(1e-8)
        )
