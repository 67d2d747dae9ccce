"""The lines that part a table's cells, as they lie in the picture."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from digitpad.core.errors import BadData
from digitpad.reading.numbers.result import Box

Point = tuple[float, float]
Axis = Literal["row", "column"]
"""A row line runs across the page, between two rows; a column line runs down it."""

_THINNEST = 2.0  # pixels between two lines


@dataclass(frozen=True)
class Grid:
    """Lines count from 0, the outer ones included. They bend with the paper."""

    corners: tuple[tuple[Point, ...], ...]  # [row line][column line], in the upright picture

    @classmethod
    def of(cls, corners: Any) -> Self:
        """From anything of shape (rows + 1, columns + 1, 2), such as `corners` out of JSON."""
        problem = BadData("A table's grid must be at least two rows of two points, all as long.")
        try:
            points = np.asarray(corners, float)
        except (TypeError, ValueError) as error:
            raise problem from error
        shaped = points.ndim == 3 and points.shape[2] == 2 and min(points.shape) >= 2
        if not shaped or not np.isfinite(points).all():
            raise problem
        return cls(tuple(tuple((x, y) for x, y in line) for line in points.round(1).tolist()))

    @classmethod
    def even(cls, box: Box, rows: int = 1, columns: int = 1) -> Self:
        across, down = np.linspace(*box[::2], columns + 1), np.linspace(*box[1::2], rows + 1)
        return cls.of(np.dstack(np.meshgrid(across, down)))

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns of cells."""
        return len(self.corners) - 1, len(self.corners[0]) - 1

    @property
    def box(self) -> Box:
        return _around(np.reshape(self.corners, (-1, 2)))

    def lines(self, axis: Axis) -> np.ndarray:
        """(lines, points, 2): each line as a path to draw."""
        points = np.array(self.corners)
        return points if axis == "row" else points.swapaxes(0, 1)

    def outline(self, row: int, column: int) -> np.ndarray:
        """(4, 2): a cell's corners, clockwise from its top left."""
        upper, lower = self.corners[row : row + 2]
        return np.array([upper[column], upper[column + 1], lower[column + 1], lower[column]])

    def cell_box(self, row: int, column: int) -> Box:
        return _around(self.outline(row, column))

    def nearest_line(self, point: Point) -> tuple[Axis, int, float]:
        """The line's axis and index, and how many pixels away it is."""
        axes: tuple[Axis, Axis] = "row", "column"
        away = {axis: np.abs(self._offsets(axis, point)) for axis in axes}
        axis = min(axes, key=lambda each: away[each].min())
        return axis, int(away[axis].argmin()), float(away[axis].min())

    def moved(self, axis: Axis, index: int, point: Point) -> Self:
        """With a line drawn through `point`, or as near to it as the line's neighbours allow."""
        lines, offsets = self.lines(axis), self._offsets(axis, point)
        # Offsets fall from line to line, and the moved line's is 0.
        most = offsets[index - 1] - _THINNEST if index > 0 else np.inf
        least = offsets[index + 1] + _THINNEST if index + 1 < len(lines) else -np.inf
        lines[index] = _line_at(lines, offsets, min(max(0.0, least), most))
        return self._with(axis, lines)

    def added(self, axis: Axis, point: Point) -> Self:
        """With one more line, through `point`; outside the table it adds a row or a column."""
        lines, offsets = self.lines(axis), self._offsets(axis, point)
        if np.abs(offsets).min() < _THINNEST:
            return self
        line = _line_at(lines, offsets, 0.0)
        return self._with(axis, np.insert(lines, int((offsets > 0).sum()), line, axis=0))

    def removed(self, axis: Axis, index: int) -> Self:
        """With a line less, unless only two are left."""
        lines = self.lines(axis)
        return self if len(lines) == 2 else self._with(axis, np.delete(lines, index, axis=0))

    def _with(self, axis: Axis, lines: np.ndarray) -> Self:
        return self.of(lines if axis == "row" else lines.swapaxes(0, 1))

    def _offsets(self, axis: Axis, point: Point) -> np.ndarray:
        """How far `point` lies below each row line, or to the right of each column line."""
        lines = self.lines(axis)
        starts, steps = lines[:, :-1], np.diff(lines, axis=1)
        lengths = np.maximum(np.linalg.norm(steps, axis=2), 1e-9)
        ways, reach = steps / lengths[..., None], np.subtract(point, starts)
        along = (reach * ways).sum(axis=2)
        aside = ways[..., 0] * reach[..., 1] - ways[..., 1] * reach[..., 0]
        nearest = np.hypot(along - along.clip(0, lengths), aside).argmin(axis=1)
        return aside[np.arange(len(lines)), nearest] * (1 if axis == "row" else -1)


def _line_at(lines: np.ndarray, offsets: np.ndarray, offset: float) -> np.ndarray:
    """The line that would have `offset`, bent as its neighbours are."""
    after = int(np.clip((offsets > offset).sum(), 1, len(lines) - 1))
    share = (offsets[after - 1] - offset) / ((offsets[after - 1] - offsets[after]) or 1)
    if 0 <= share <= 1:
        return lines[after - 1] + share * (lines[after] - lines[after - 1])
    step = (lines[after] - lines[after - 1]).mean(axis=0)
    return lines[after] + (share - 1) * step if share > 1 else lines[after - 1] + share * step


def _around(points: np.ndarray) -> Box:
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right, bottom
