"""Moving, adding and removing a table's lines with the pointer."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Qt

from digitpad.reading.documents.tables.grid import Axis, Grid, Point

TOOLS = {
    "move": ("Move", "Drag a line to where it belongs"),
    "row": ("Add row", "Click where a line between two rows is missing"),
    "column": ("Add column", "Click where a line between two columns is missing"),
    "remove": ("Remove", "Click a line that should not be there"),
}

_Line = tuple[int, Axis, int]  # its table, axis and index


class LineTool:
    """Points are the page's, and `reach` is how far from one a line is still under the pointer."""

    def __init__(self, edited: Callable[[int, Grid], object]) -> None:
        self.kind = "move"
        self.grids: Sequence[Grid] = ()
        self._edited = edited
        self._held = False
        self._line: _Line | None = None
        self._trial: Grid | None = None  # the line's table as it would become

    @property
    def removes(self) -> bool:
        return self.kind == "remove"

    def show_grids(self, grids: Sequence[Grid]) -> None:
        if grids != self.grids:
            self.grids, self._line, self._trial, self._held = grids, None, None, False

    def shown_grids(self) -> list[Grid]:
        grids = list(self.grids)
        if self._line and self._trial:
            grids[self._line[0]] = self._trial
        return grids

    def lit_line(self) -> np.ndarray | None:
        if self._line is None:
            return None
        table, axis, index = self._line
        return self.shown_grids()[table].lines(axis)[index]

    def point_at(self, point: Point, reach: float) -> Qt.CursorShape:
        if self._held and self._line:
            table, axis, index = self._line
            self._trial = self.grids[table].moved(axis, index, point)
        elif self.grids:
            self._aim(point, reach)
        if self._line is None:
            return Qt.CursorShape.ArrowCursor
        if self.kind != "move":
            return Qt.CursorShape.PointingHandCursor
        return (
            Qt.CursorShape.SplitVCursor if self._line[1] == "row" else Qt.CursorShape.SplitHCursor
        )

    def press(self, point: Point, reach: float) -> bool:
        """Whether there is a line to work on."""
        self.point_at(point, reach)
        self._held = self.kind == "move" and self._line is not None
        return self._line is not None

    def release(self, point: Point, reach: float) -> None:
        if self._trial:
            self.point_at(point, reach)
        line, grid = self._line, self._trial
        self._line, self._trial, self._held = None, None, False
        if line:
            table, axis, index = line
            grid = self.grids[table].removed(axis, index) if self.removes else grid
            if grid and grid != self.grids[table]:
                self._edited(table, grid)

    def _aim(self, point: Point, reach: float) -> None:
        table = min(range(len(self.grids)), key=lambda at: _distance(self.grids[at], point))
        grid = self.grids[table]
        self._line = self._trial = None
        if self.kind == "row" or self.kind == "column":
            axis: Axis = "row" if self.kind == "row" else "column"
            trial = grid.added(axis, point)
            before = grid.lines(axis).tolist()
            new = [at for at, line in enumerate(trial.lines(axis).tolist()) if line not in before]
            if new:
                self._line, self._trial = (table, axis, new[0]), trial
        else:
            axis, index, away = grid.nearest_line(point)
            if max(away, _distance(grid, point)) <= reach:
                self._line = table, axis, index


def _distance(grid: Grid, point: Point) -> float:
    box = grid.box
    return float(np.linalg.norm(np.clip(point, box[:2], box[2:]) - point))
