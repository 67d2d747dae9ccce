"""The same digits as another hand might have written them."""

from functools import lru_cache

import numpy as np

# Standard deviations at strength 1, with the image running from -1 to 1.
_TURN, _SLANT, _STRETCH, _MOVE, _BEND = 0.10, 0.10, 0.06, 0.05, 0.05
_LEVELS = 0.36, 0.53  # between ink and paper in a binary image; any higher breaks thin lines


def distorted(
    images: np.ndarray, strength: float, binary: bool, rng: np.random.Generator
) -> np.ndarray:
    """Each of (n, rows, columns) images turned, slanted, stretched, moved and bent at random."""
    from digitpad.algorithms.compiled.convolutions import bilinear

    n, rows, columns = images.shape
    # A pixel is read from a random quadratic in its position, down and across, that is near itself.
    spreads = [[_MOVE, _STRETCH, 0, *[_BEND] * 3], [_MOVE, _SLANT, _STRETCH, *[_BEND] * 3]]
    weights = rng.standard_normal((2, n, 6)) * (strength * np.array(spreads)[:, None])
    turn = rng.normal(0, strength * _TURN, n)
    weights[0, :, 2] += turn
    weights[1, :, 1] -= turn
    for axis, side in enumerate((rows, columns)):  # add the position itself, and count in pixels
        weights[axis, :, 1 + axis] += 1
        weights[axis] *= side / 2
        weights[axis, :, 0] += (side - 1) / 2
    warped = bilinear(images, *(weights.astype(np.float32) @ _terms(rows, columns)))
    if binary:
        warped = (warped > rng.uniform(*_LEVELS, (n, 1)).astype(np.float32)).astype(np.float32)
    return warped.reshape(images.shape)


@lru_cache(maxsize=4)
def _terms(rows: int, columns: int) -> np.ndarray:
    """(6, pixels): the terms of a quadratic, with the image running from -1 to 1."""
    down, across = np.indices((rows, columns), dtype=np.float32).reshape(2, -1)
    y, x = (2 * down + 1) / rows - 1, (2 * across + 1) / columns - 1
    return np.stack([np.ones_like(x), y, x, y * y - 0.33, x * y, x * x - 0.33])
