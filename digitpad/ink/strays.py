"""Telling a drawing from the clicks and slips of the pen around it."""

import numpy as np

from digitpad.ink.strokes import Strokes, bounds

_CLICK = 2  # pixels that a mouse moves while its button is down
_DOT = 0.2  # of the largest stroke: a mark smaller than this is a dot
_NEAR = 0.15  # of the drawing's size: a dot within this of its box belongs to it
_MOST_STRAYS = 8  # more dots than this are a way of drawing


def without_strays(strokes: Strokes) -> Strokes:
    """The strokes less any dots away from the rest; none at all, for one click."""
    if not strokes:
        return []
    corners, far_corners = np.array([bounds([stroke]) for stroke in strokes]).swapaxes(0, 1)
    sizes = (far_corners - corners).max(axis=1)
    if _is_click(corners.min(axis=0), far_corners.max(axis=0)):
        return []
    dots = sizes < _DOT * sizes.max()
    corner, far_corner = corners[~dots].min(axis=0), far_corners[~dots].max(axis=0)
    width, height = far_corner - corner
    gaps = np.maximum(corner - far_corners, corners - far_corner) / (max(width, height) or 1)
    stray = gaps.max(axis=1) > _NEAR
    if width < 0.6 * height:  # without its dot, an i, a j or a ! would be a 1
        stray &= (gaps[:, 0] > _NEAR) | (gaps[:, 1] > 0.7)
    if stray.sum() > _MOST_STRAYS:
        return strokes
    return [stroke for stroke, dropped in zip(strokes, stray, strict=True) if not dropped]


def _is_click(corner: np.ndarray, far_corner: np.ndarray) -> bool:
    """Strokes have no scale, but whole numbers well away from zero are a screen's pixels."""
    size, ends = (far_corner - corner).max(), np.concatenate([corner, far_corner])
    in_pixels = (ends == ends.round()).all() and corner.max() > 5 * _CLICK
    return bool(size <= (_CLICK if in_pixels else 0))
