"""Tables that sort, copy and save.

They hold Qt's own items. A model written in Python would wait for the interpreter at every cell
while a job is running.
"""

import math
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSortFilterProxyModel,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QResizeEvent,
    QStandardItem,
    QStandardItemModel,
)
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView

from digitpad.core.figures import Cell, Table
from digitpad.core.spreadsheet import csv_text, write_csv
from digitpad.gui.theme import GAP, PAD, colours
from digitpad.gui.widgets.basics import plain_tip

_ROWS_MEASURED = 40
VALUE = Qt.ItemDataRole.UserRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Sheet(QTableView):
    """A read-only table that copies and saves as CSV."""

    file_kinds = "CSV table (*.csv)"

    def __init__(self) -> None:
        super().__init__()
        self.items = QStandardItemModel(self)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setHighlightSections(False)

    def cells(self) -> list[list[Cell]]:
        """The heading and the rows, in the order shown."""
        raise NotImplementedError

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(csv_text(self.cells(), "\t"))

    def save(self, path: Path) -> None:
        write_csv(path, self.cells())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif entered and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def item(self, row: int, column: int) -> QStandardItem:
        if self.items.item(row, column) is None:
            self.items.setItem(row, column, QStandardItem())
        return self.items.item(row, column)


class TableView(Sheet):
    """Rows are counted as in the figure, however the user has sorted them."""

    row_selected = Signal(int)  # by a click or the arrow keys
    row_activated = Signal(int)  # by a click, Enter or Space

    figure = Table("", (), ())
    last_on_left = math.inf  # text in later columns lines up on the right, like numbers

    def __init__(self, stretch: int = 0, bars: int | None = None) -> None:
        """Column `stretch` takes the spare width. Column `bars` shows shares as bars."""
        super().__init__()
        self._stretch, self._filling = stretch, False
        self.least_width = 0  # at which nothing is cut short
        self._longest: list[str] = []
        self.tips: Mapping[str, str] = {}  # what some columns mean, by their headings
        self._sorted = QSortFilterProxyModel(self, sortRole=VALUE)
        self._sorted.setSourceModel(self.items)
        self.setModel(self._sorted)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setSortingEnabled(True)
        if bars is not None:
            self.setItemDelegateForColumn(bars, _ShareBar(self))
        self.clicked.connect(lambda index: self.row_activated.emit(self._row_of(index)))
        self.selectionModel().currentRowChanged.connect(self._moved)

    def show_figure(self, figure: Table) -> None:
        """The sorting and the selection stay, and only cells that differ are touched."""
        before, self.figure, self._filling = self.figure, figure, True
        self._longest = [_longest_text(figure, column) for column in range(len(figure.columns))]
        self.setAccessibleName(figure.title)
        self.items.setColumnCount(len(figure.columns))
        self.items.setRowCount(min(len(figure.rows), self.items.rowCount()))
        alike = (before.columns, before.formats) == (figure.columns, figure.formats)
        shown = before.rows if alike and before.rows is not figure.rows else ()
        for row, cells in enumerate(figure.rows):
            if row >= self.items.rowCount():  # whole, or a sorted table would sort at every cell
                self.items.appendRow(
                    [self._filled(QStandardItem(), row, at) for at in range(len(cells))]
                )
                continue
            for column, cell in enumerate(cells):
                if row >= len(shown) or shown[row][column] != cell:
                    self._filled(self.item(row, column), row, column)
        if not alike or len(before.rows) != len(figure.rows):
            self._head_columns()
        self._filling = False
        self._size_columns()

    def select(self, row: int) -> None:
        """Mark a row, or none with -1. No signal is sent."""
        self._filling = True
        self.setCurrentIndex(self._sorted.mapFromSource(self.items.index(row, 0)))
        self._filling = False

    def shown_order(self) -> list[int]:
        return [self._row_of(self._sorted.index(row, 0)) for row in range(len(self.figure.rows))]

    def cells(self) -> list[list[Cell]]:
        order = self.shown_order()
        return [list(self.figure.columns), *(list(self.figure.rows[row]) for row in order)]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._size_columns()

    def _filled(self, item: QStandardItem, row: int, column: int) -> QStandardItem:
        cell, text = self.figure.rows[row][column], self.figure.text(row, column)
        number = cell is not None and not isinstance(cell, str)
        item.setText(text)
        item.setData(float(cell) if number and cell is not None else cell, VALUE)
        item.setTextAlignment(_RIGHT if number or column > self.last_on_left else _LEFT)
        item.setToolTip("" if number else plain_tip(text))
        return item

    def _head_columns(self) -> None:
        self.items.setHorizontalHeaderLabels(list(self.figure.columns))
        for column in range(len(self.figure.columns)):
            numbers = any(not isinstance(row[column], str | None) for row in self.figure.rows)
            numbers = numbers or any(self.figure.formats[column : column + 1])  # none there yet
            bars = self.itemDelegateForColumn(column) is not None
            right = numbers or bars or column > self.last_on_left
            self.items.horizontalHeaderItem(column).setTextAlignment(_RIGHT if right else _LEFT)
            tip = self.tips.get(self.figure.columns[column], "")
            self.items.horizontalHeaderItem(column).setToolTip(plain_tip(tip))

    def _size_columns(self) -> None:
        """Headings go onto two lines before anything is cut short or has to scroll."""
        figure, metrics, room = self.figure, self.fontMetrics(), self.viewport().width()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + PAD)
        if not figure.columns or self._filling:  # a new column has no heading yet
            return
        sample = range(0, len(figure.rows), 1 + len(figure.rows) // _ROWS_MEASURED)
        for heads in (figure.columns, [_on_two_lines(head) for head in figure.columns]):
            widths = []
            for column, head in enumerate(heads):
                texts = [
                    *head.split("\n"),
                    self._longest[column],
                    *(figure.text(row, column) for row in sample),
                ]
                widest = min(max(map(metrics.horizontalAdvance, texts)), 14 * metrics.height())
                bar = 5 * metrics.height() if self.itemDelegateForColumn(column) else 0
                widths.append(widest + bar + PAD + GAP)
            if sum(widths) <= room:
                break
        self.least_width = sum(widths)
        ease = min(max(room - sum(widths), 0) // len(widths), 2 * metrics.height())
        widths = [width + ease for width in widths]
        spare = widths[self._stretch] + room - sum(widths)
        widths[self._stretch] = max(spare, min(widths[self._stretch], room // 3))
        for column, (head, width) in enumerate(zip(heads, widths, strict=True)):
            self.items.horizontalHeaderItem(column).setText(head)
            self.setColumnWidth(column, width)

    def _row_of(self, index: QModelIndex) -> int:
        return self._sorted.mapToSource(index).row()

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid() and not self._filling:
            self.row_selected.emit(self._row_of(index))


def _longest_text(figure: Table, column: int) -> str:
    texts = (cell for row in figure.rows if isinstance(cell := row[column], str))
    return max(texts, key=len, default="")


def _on_two_lines(text: str) -> str:
    breaks = [index for index, letter in enumerate(text[:-1], 1) if letter in " :,="]
    cut = min(breaks, key=lambda index: abs(2 * index - 1 - len(text)), default=None)
    return text if cut is None else f"{text[:cut].rstrip()}\n{text[cut:].lstrip()}"


class _ShareBar(QStyledItemDelegate):
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().paint(painter, option, index)
        share = index.data(VALUE)
        if not isinstance(share, float):
            return
        text = option.fontMetrics.horizontalAdvance("100.0%") + 2 * GAP
        track = QRectF(
            option.rect.left(), option.rect.center().y() - 2, option.rect.width() - text, 6
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, length in ((colours().line, 1), (colours().accent, share)):
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(track.adjusted(0, 0, (length - 1) * track.width(), 0), 3, 3)
        painter.restore()
