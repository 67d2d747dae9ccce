"""MNIST's pictures, warped, and thinned to the lines that the pen followed."""

from functools import cache

import numpy as np
import scipy

_NEIGHBOURS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.uint8)  # clockwise from north


def warped(image: np.ndarray, rng: np.random.Generator, strength: float = 1.0) -> np.ndarray:
    """At nearly twice the size, from 0 to 1."""
    turn, slant, stretch = strength * rng.normal(0, (0.08, 0.13, 0.13))
    linear = 0.55 * np.array([[1, turn], [slant - turn, np.exp(stretch)]])
    image = scipy.ndimage.affine_transform(image, linear, 14 - linear @ (26, 26), (52, 52), order=1)
    return image / image.max()


def centre_lines(image: np.ndarray) -> np.ndarray:
    """Guo and Hall's thinning."""
    ink, before = (image > 0.4).astype(np.uint8), -1
    while before != (before := ink.sum()):
        for removable in _removable():
            ink[removable[scipy.ndimage.correlate(ink, _NEIGHBOURS, mode="constant")]] = 0
    return ink


@cache
def _removable() -> list[np.ndarray]:
    """For each of the two passes, whether each of the 256 neighbourhoods lets its pixel go."""
    around = (np.arange(256) >> np.arange(8)[:, None]) & 1
    sides, corners = around[::2], around[1::2]
    next_sides = np.roll(sides, -1, axis=0)
    pieces = ((1 - sides) & (corners | next_sides)).sum(axis=0)
    pairs = np.minimum((sides | corners).sum(axis=0), (corners | next_sides).sum(axis=0))
    simple = (pieces == 1) & (pairs >= 2) & (pairs <= 3)
    north, north_east, east, south_east, south, south_west, west, north_west = around
    return [
        simple & ((south | south_west | 1 - north_west) & west == 0),
        simple & ((north | north_east | 1 - south_east) & east == 0),
    ]
