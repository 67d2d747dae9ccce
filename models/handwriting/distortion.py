"""The same drawing by another hand, or with another device."""

import numpy as np
import scipy

from digitpad.ink.shapes import curve
from digitpad.ink.strokes import Strokes, bounds, trace


def unit(strokes: Strokes) -> Strokes:
    """Centred on the origin, with a long side of 1."""
    corner, far_corner = bounds(strokes)
    size = (far_corner - corner).max() or 1
    return [(stroke - (corner + far_corner) / 2) / size for stroke in strokes]


def varied(strokes: Strokes, rng: np.random.Generator) -> Strokes:
    strokes = [_by_device(trace([stroke], 0.03), rng) for stroke in unit(strokes)]
    if rng.random() < 0.07:  # traced over, in whole or in part
        again = strokes if rng.random() < 0.6 else [strokes[rng.integers(len(strokes))]]
        strokes = strokes + [stroke + _drift(len(stroke), 4, 0.035, rng) for stroke in again]
    if rng.random() < 0.02:  # a click on the way
        strokes = [*strokes, rng.uniform(*bounds(strokes))[None] * 1.2]
    turn, slant = rng.normal(0, 0.08), rng.normal(-0.03, 0.15)
    linear = np.array([[np.exp(rng.normal(0, 0.17)), turn], [slant - turn, 1]])
    bends = rng.normal(0, 0.13, (3, 2))
    return [
        stroke @ linear + np.column_stack([stroke**2, stroke.prod(axis=1)]) @ bends
        for stroke in strokes
    ]


def hurried(strokes: Strokes, rng: np.random.Generator) -> Strokes:
    """Corners are rounded, strokes miss each other, and the pen runs on or stops short."""
    paths, rounding = [], rng.uniform(0.1, 1.3)
    for stroke in unit(strokes):
        path = trace([stroke], 1 / 16)
        path = scipy.ndimage.gaussian_filter1d(path, rounding, axis=0, mode="nearest")
        for _ in range(2 * (len(path) > 5)):  # each end in turn
            path, chance = path[::-1], rng.random()
            if chance < 0.25:
                onwards = (path[-1] - path[-4]) * rng.uniform(0.3, 1.6) + rng.normal(0, 0.03, 2)
                path = np.vstack([path, path[-1] + onwards])
            elif chance < 0.45:
                path = path[: len(path) - rng.integers(len(path) // 12 + 1)]
        paths.append(path + rng.normal(0, 0.035, 2))
    return [np.concatenate(paths)] if rng.random() < 0.08 else paths


def _by_device(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    count, chance = len(points), rng.random()
    if count < 8:
        return points
    points = points + _drift(count, 3, 0.015, rng)
    if chance < 0.15:  # a shaky mouse
        return points + _drift(count, max(count // 4, 2), rng.uniform(0.005, 0.02), rng)
    if chance < 0.27:  # a fast stroke with few events
        return points[np.linspace(0, count - 1, count // rng.integers(5, 10) + 2).astype(int)]
    if chance < 0.37:  # a pen that lands late or lifts early
        return points[rng.integers(count // 12 + 1) : count - rng.integers(count // 12 + 1)]
    if chance < 0.47:  # a pen that drags as it lands or lifts
        flick = rng.normal(0, 0.06, 2)
        ends = [points[0] + flick, points] if rng.random() < 0.5 else [points, points[-1] + flick]
        return np.vstack(ends)
    if chance < 0.50:  # a drawing a few pixels high
        pixels = rng.uniform(10, 24)
        return np.round(points * pixels) / pixels
    return points


def _drift(count: int, knots: int, spread: float, rng: np.random.Generator) -> np.ndarray:
    """(count, 2) moves that change smoothly along a stroke."""
    path = curve(rng.normal(0, spread, (knots, 2)))
    return path[np.linspace(0, len(path) - 1, count).astype(int)]
