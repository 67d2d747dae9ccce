"""The notation in which the shapes of digits and signs are written down.

    12 30 70 82 55 09, 99 / 3;7;3;3;0;360

The pen curves through points, turns a corner at "," and lifts at "/". A point is two figures, x
then y with y downwards, or `x;y`. Between corners there may instead be one arc of an ellipse:
`x;y;across;down;from;to`, with its radii, and its degrees anticlockwise from the right.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import scipy

from digitpad.ink.strokes import Strokes

_CURVE_SAMPLES = 6  # points along a curve, from one of its own points to the next
_ARC_SAMPLES = 25


def shape(form: str, move: Callable[[np.ndarray], np.ndarray] = np.asarray) -> Strokes:
    """`move` may shift each (n, 2) array of points, before the pen is led through them."""
    strokes = []
    for stroke in form.split("/"):
        pieces, start = [], list[list[float]]()
        for piece in stroke.split(","):
            items = [
                list(map(float, each.split(";") if ";" in each else each)) for each in piece.split()
            ]
            if len(items[0]) == 2:
                pieces.append(curve(move(np.array(start + items))))
                start = items[-1:]
            else:
                pieces.append(_arc(*items[0]))
                start = pieces[-1][-1:].tolist()
        strokes.append(np.concatenate(pieces))
    return strokes


def curve(points: np.ndarray) -> np.ndarray:
    """A cubic spline through the points."""
    return _spline(len(points)) @ points


@cache
def _spline(count: int) -> np.ndarray:
    places = np.linspace(0, count - 1, _CURVE_SAMPLES * (count - 1) + 1)
    if count < 3:
        return np.column_stack([1 - places, places][:count])
    return scipy.interpolate.CubicSpline(np.arange(count), np.eye(count), bc_type="natural")(places)


def _arc(x: float, y: float, across: float, down: float, start: float, end: float) -> np.ndarray:
    angles = np.radians(np.linspace(start, end, _ARC_SAMPLES))
    return np.column_stack([x + across * np.cos(angles), y - down * np.sin(angles)])
