"""The same digits as another hand might have written them."""

import numpy as np

# Standard deviations at strength 1, with the image running from -1 to 1.
_TURN, _SLANT, _STRETCH, _MOVE, _BEND = 0.10, 0.10, 0.06, 0.05, 0.05
_LEVELS = 0.36, 0.53  # between ink and paper in a binary image; any higher breaks thin lines


def distorted(
    images: np.ndarray, strength: float, binary: bool, rng: np.random.Generator
) -> np.ndarray:
    """Each of (n, rows, columns) images turned, slanted, stretched, moved and bent at random."""
    n, rows, columns = images.shape
    down, across = np.indices((rows, columns), dtype=np.float32).reshape(2, -1)
    y, x = (2 * down + 1) / rows - 1, (2 * across + 1) / columns - 1
    terms = np.stack([np.ones_like(x), y, x, y * y - 0.33, x * y, x * x - 0.33])
    # A pixel's move, down and across, is a random quadratic in its position.
    spreads = [[_MOVE, _STRETCH, 0, *[_BEND] * 3], [_MOVE, _SLANT, _STRETCH, *[_BEND] * 3]]
    weights = rng.normal(0, np.array(spreads)[:, None], (2, n, len(terms)))
    turn = rng.normal(0, _TURN, n)
    weights[0, :, 2] += turn
    weights[1, :, 1] -= turn
    moves = (strength * weights).astype(np.float32) @ terms
    warped = _sampled(images, down + moves[0] * (rows / 2), across + moves[1] * (columns / 2))
    if binary:
        warped = (warped > rng.uniform(*_LEVELS, (n, 1))).astype(np.float32)
    return warped.reshape(images.shape)


def _sampled(images: np.ndarray, down: np.ndarray, across: np.ndarray) -> np.ndarray:
    """Bilinear values at (n, points) positions, with paper beyond the edges."""
    n, rows, columns = images.shape
    padded = np.zeros((n, rows + 3, columns + 3), dtype=np.float32)
    padded[:, 1:-2, 1:-2] = images
    down, across = np.clip(down + 1, 0, rows + 1), np.clip(across + 1, 0, columns + 1)
    top, left = np.floor(down), np.floor(across)
    corner = (top * (columns + 3) + left).astype(np.intp) + np.arange(n)[:, None] * padded[0].size
    pixels = padded.ravel()
    a, b, c, d = (pixels[offset:].take(corner) for offset in (0, 1, columns + 3, columns + 4))
    upper, lower = a + (b - a) * (across - left), c + (d - c) * (across - left)
    return upper + (lower - upper) * (down - top)
