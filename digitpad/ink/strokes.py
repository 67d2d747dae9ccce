"""Pen strokes, kept as points and drawn without any window."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import scipy

from digitpad.core.errors import BadData, TooLarge

Strokes = list[np.ndarray]
"""Each stroke is an (n, 2) array of x, y with n >= 1; y runs downwards."""

MAX_POINTS = 200_000
MAX_LENGTH = 5000  # of the pen's path, in widths of the drawing; a filled blob takes about 100
DRAWN_SIZE = 64  # pixels along the long side: four or more for each cell of a 16x16 grid


def as_strokes(strokes: Iterable[Any]) -> Strokes:
    """Checked arrays from any nested sequence of points. Empty strokes are dropped."""
    shape_error = BadData("Strokes must be a list of strokes, each a list of (x, y) points.")
    checked, points = [], 0
    try:
        for stroke in strokes:
            points += max(len(stroke), 1)
            if points > MAX_POINTS:
                raise TooLarge(f"The drawing has more than {MAX_POINTS:,} points.")
            if len(stroke):
                checked.append(np.asarray(stroke, dtype=np.float64))
    except (TypeError, ValueError, OverflowError) as error:
        raise shape_error from error
    if any(stroke.ndim != 2 or stroke.shape[1] != 2 for stroke in checked):
        raise shape_error
    if not all((np.abs(stroke) < 1e100).all() for stroke in checked):
        raise BadData("A stroke has a point that is not a finite number.")
    if checked and is_longer(checked, MAX_LENGTH):
        raise TooLarge(f"The pen crosses the drawing more than {MAX_LENGTH:,} times.")
    return checked


def bounds(strokes: Strokes) -> tuple[np.ndarray, np.ndarray]:
    """The top left and bottom right corners, as x, y."""
    points = np.concatenate(strokes)
    return points.min(axis=0), points.max(axis=0)


def is_longer(strokes: Strokes, times: float) -> bool:
    """Whether the pen's path is more than so many times the drawing's long side."""
    length = sum(np.hypot(*np.diff(stroke, axis=0).T).sum() for stroke in strokes)
    return bool(length > times * np.ptp(np.concatenate(strokes), axis=0).max())


def trace(strokes: Strokes, spacing: float) -> np.ndarray:
    """Points along every stroke, its ends included, no further apart than `spacing`."""
    traced = []
    for stroke in strokes:
        along = np.concatenate([[0.0], np.hypot(*np.diff(stroke, axis=0).T).cumsum()])
        stops = np.linspace(0, along[-1], int(np.ceil(along[-1] / spacing - 1e-6)) + 1)
        traced.append(np.column_stack([np.interp(stops, along, axis) for axis in stroke.T]))
    return np.concatenate(traced)


def draw(strokes: Strokes, pen: float, size: int = DRAWN_SIZE) -> np.ndarray:
    """The strokes as ink from 0 to 1, in a picture that just holds them.

    Its long side is about `size` pixels, and the pen is `pen` times that wide, whatever the
    strokes' own scale and position.
    """
    corner, far_corner = bounds(strokes)
    radius = pen * size / 2
    scale = (size - 2 * radius) / ((far_corner - corner).max() or 1.0)
    # Rounding first keeps a point on a pixel's edge on the same side at any scale.
    points = trace([(stroke - corner) * scale for stroke in strokes], 0.5).round(6)
    margin = int(np.ceil(radius))
    columns, rows = np.floor(points + 0.5).astype(np.intp).T + margin
    paper = np.ones((rows.max() + margin + 1, columns.max() + margin + 1), dtype=bool)
    paper[rows, columns] = False
    return np.clip(radius + 0.5 - scipy.ndimage.distance_transform_edt(paper), 0, 1).astype(
        np.float32
    )
