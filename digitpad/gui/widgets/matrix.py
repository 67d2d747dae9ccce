"""Counts of one thing by another, shaded by size: a confusion matrix, or clusters by digits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView

from digitpad.core.figures import Cell
from digitpad.gui.theme import blend, colours
from digitpad.gui.widgets.basics import plain_tip
from digitpad.gui.widgets.export import Picture
from digitpad.gui.widgets.table import Sheet


@dataclass(frozen=True, eq=False)
class Matrix:
    title: str
    counts: np.ndarray
    rows: Sequence[str]
    columns: Sequence[str]
    row_title: str = "True"
    column_title: str = "Read as"
    confusion: bool = True  # whether the diagonal is right and the rest are mistakes


class MatrixView(Sheet, Picture):
    file_kinds = f"{Sheet.file_kinds};;{Picture.file_kinds}"

    cell_activated = Signal(int, int)  # the row and column, by a click, Enter or Space

    figure: Matrix | None = None

    def __init__(self) -> None:
        super().__init__()
        self.setModel(self.items)
        self.setCornerButtonEnabled(False)
        for header, smallest in ((self.horizontalHeader(), 30), (self.verticalHeader(), 16)):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            header.setMinimumSectionSize(smallest)
            header.setSectionsClickable(False)
        self.clicked.connect(lambda index: self.cell_activated.emit(index.row(), index.column()))

    def show_figure(self, figure: Matrix) -> None:
        self.figure, theme = figure, colours()
        self.setAccessibleName(figure.title)
        self.clearSelection()
        self.items.setRowCount(len(figure.rows))
        self.items.setColumnCount(len(figure.columns))
        self.items.setVerticalHeaderLabels(list(figure.rows))
        self.items.setHorizontalHeaderLabels(list(figure.columns))
        counts = figure.counts
        wrong = np.not_equal(*np.indices(counts.shape)) & figure.confusion
        # Mistakes have a scale of their own, or the diagonal would drown them.
        peaks = np.where(wrong, counts[wrong].max(initial=1), counts[~wrong].max(initial=1))
        for (row, column), count in np.ndenumerate(counts):
            item, shade = self.item(row, column), 0.5 * (count / peaks[row, column]) ** 0.7
            item.setText(f"{count:,}" if count else "·")
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            item.setBackground(
                blend(theme.well, theme.bad if wrong[row, column] else theme.accent, shade)
            )
            item.setForeground(QColor(theme.text if count else theme.muted))
            where = f"{figure.row_title} {figure.rows[row]}, {figure.column_title.lower()}"
            item.setToolTip(plain_tip(f"{where} {figure.columns[column]}: {count:,}"))

    def cells(self) -> list[list[Cell]]:
        assert self.figure is not None
        figure = self.figure
        rows = zip(figure.rows, figure.counts.tolist(), strict=True)
        corner = f"{figure.row_title} by {figure.column_title.lower()}"
        return [[corner, *figure.columns], *([name, *counts] for name, counts in rows)]

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.figure is not None:
            self.show_figure(self.figure)
        super().changeEvent(event)
