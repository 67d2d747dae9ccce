"""What writers put in a box that they do not need: an X, a star, a blob or a line."""

import cv2
import numpy as np

from digitpad.reading.documents.rules import bar

_SIDE = 40  # pixels that a mark is stretched to, each way
_WIDEST_STROKE = 15  # of those: with a broader pen, any shape lies along two diagonals


def is_filler(ink: np.ndarray) -> bool:
    """`ink` runs from 0 to 1. Digits are taken for fillers far more seldom than the reverse."""
    mark = (ink > 0.45).astype(np.uint8)
    left, top, width, height = cv2.boundingRect(mark)
    mark = mark[top : top + height, left : left + width]
    if not 0 < max(width, height) < 2.6 * min(width, height):
        return False
    square = cv2.resize(mark.astype(np.float32), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA) > 0.4
    return _is_blob(mark) or (_is_cross(square) and not _has_a_loop(square))


def _is_blob(mark: np.ndarray) -> bool:
    hull = cv2.contourArea(cv2.convexHull(cv2.findNonZero(mark)))
    return bool(mark.sum() > 0.93 * hull and _depths(mark).max() > 0.29 * max(mark.shape))


def _is_cross(square: np.ndarray) -> bool:
    """Two strokes from corner to corner, and no other ink but more strokes through the middle."""
    points = np.argwhere(square)[:, ::-1]
    if not len(points):
        return False
    ways = np.array([(-1, -1), (1, 1), (1, -1), (-1, 1)])
    ends = points[(points @ ways.T).argmax(axis=0)]
    if (((ends - _SIDE / 2) * ways).min(axis=1) < 0.18 * _SIDE).any():
        return False
    depths = _depths(square)
    width = min(round(2 * np.quantile(depths[depths > 0], 0.9)) + 5, _WIDEST_STROKE)
    near_ink = cv2.dilate(square.astype(np.uint8), bar(5, 5))
    strokes = np.zeros_like(near_ink)
    for start, end in (ends[:2], ends[2:]):
        x, y = np.linspace(start, end, 30).round().astype(int).T
        if near_ink[y, x].mean() < 0.9:
            return False
        cv2.line(strokes, start.tolist(), end.tolist(), (1,), width)
    x, y = points.mean(axis=0).round().astype(int).tolist()
    if near_ink[y].all():
        cv2.line(strokes, (0, y), (_SIDE, y), (1,), width)
    if near_ink[:, x].all():
        cv2.line(strokes, (x, 0), (x, _SIDE), (1,), width)
    # Between any two neighbouring ends there is paper, which the bar of a 2 or a 7 would cover.
    for one, other in ((0, 2), (2, 1), (1, 3), (3, 0)):
        inner = ends[[one, other]] * 0.85 + 0.15 * np.array([x, y])
        across, down = np.linspace(inner[0], inner[1], 20).round().astype(int).T
        if square[down, across].mean() > 0.8:
            return False
    return bool(strokes[square].mean() > 0.93)


def _has_a_loop(square: np.ndarray) -> bool:
    """As a thin 8 has, which crosses itself too."""
    paper = np.pad(~square, 1, constant_values=True).astype(np.uint8)
    _, _, stats, _ = cv2.connectedComponentsWithStats(paper, connectivity=4)
    return bool((stats[2:, cv2.CC_STAT_AREA] > 0.01 * square.size).any())


def _depths(mark: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform(np.pad(mark, 1).astype(np.uint8), cv2.DIST_L2, 3)


def is_stroke_through(mark: np.ndarray, widest: float) -> bool:
    """Whether all of a field's ink is a dash, or a line across it that is more level than a 1."""
    corners = cv2.boxPoints(cv2.minAreaRect(cv2.findNonZero(mark.astype(np.uint8))))
    short, long = sorted(np.diff(corners[:3], axis=0), key=np.linalg.norm)
    is_thin = np.hypot(*short) < min(widest, 0.4 * np.hypot(*long))
    return bool(is_thin and abs(long[1]) < 0.9 * abs(long[0]))


def is_struck_out(mark: np.ndarray) -> bool:
    """Whether a long line runs through the middle of the writing. The form's rules are gone."""
    _, top, width, height = cv2.boundingRect(ink := mark.astype(np.uint8))
    if width < (least := int(max(1.25 * height, 0.6 * width))):
        return False
    lines = cv2.HoughLinesP(ink, 1, np.pi / 180, least, None, least, 2)
    middles = [] if lines is None else lines.reshape(-1, 4)[:, 1::2].mean(axis=1)
    return any(0.25 < (middle - top) / height < 0.75 for middle in middles)
