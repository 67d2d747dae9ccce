"""Tables that sort, copy and save.

They hold Qt's own items. A model written in Python would wait for the interpreter at every cell
while a job is running.
"""

from pathlib import Path

from PySide6.QtCore import (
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
    QStandardItem,
    QStandardItemModel,
)
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from digitpad.core.spreadsheet import csv_text, write_csv
from digitpad.gui.theme import GAP, PAD, colours
from digitpad.gui.widgets.basics import plain_tip
from digitpad.lab.figures import Cell, Table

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

    def __init__(self, stretch: int = 0, bars: int | None = None) -> None:
        """Column `stretch` takes the spare width. Column `bars` shows shares as bars."""
        super().__init__()
        self.figure = Table("", (), ())
        self._stretch, self._filling = stretch, False
        self._sorted = QSortFilterProxyModel(self, sortRole=VALUE)
        self._sorted.setSourceModel(self.items)
        self.setModel(self._sorted)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.setResizeContentsPrecision(50)
        self.setSortingEnabled(True)
        if bars is not None:
            self.setItemDelegateForColumn(bars, _ShareBar(self))
        self.clicked.connect(lambda index: self.row_activated.emit(self._row_of(index)))
        self.selectionModel().currentRowChanged.connect(self._moved)

    def show_figure(self, figure: Table) -> None:
        """The sorting and the selection stay, and only cells that differ are touched."""
        before, self.figure, self._filling = self.figure, figure, True
        self.setAccessibleName(figure.title)
        self.items.setColumnCount(len(figure.columns))
        self.items.setRowCount(len(figure.rows))
        alike = (before.columns, before.formats) == (figure.columns, figure.formats)
        shown = before.rows if alike and before.rows is not figure.rows else ()
        for row, cells in enumerate(figure.rows):
            for column, cell in enumerate(cells):
                if row >= len(shown) or shown[row][column] != cell:
                    self._fill(self.item(row, column), cell, figure.text(row, column))
        if not alike or len(before.rows) != len(figure.rows):
            self._head_columns()
        self._filling = False

    def current_row(self) -> int:
        return self._row_of(self.currentIndex())

    def select(self, row: int) -> None:
        """Mark a row, or none with -1. No signal is sent."""
        self._filling = True
        self.setCurrentIndex(self._sorted.mapFromSource(self.items.index(row, 0)))
        self._filling = False

    def cells(self) -> list[list[Cell]]:
        order = (self._row_of(self._sorted.index(row, 0)) for row in range(len(self.figure.rows)))
        return [list(self.figure.columns), *(list(self.figure.rows[row]) for row in order)]

    def sizeHintForColumn(self, column: int) -> int:
        bars = self.itemDelegateForColumn(column) is not None
        return super().sizeHintForColumn(column) + (8 * PAD if bars else PAD)

    def _fill(self, item: QStandardItem, cell: Cell, text: str) -> None:
        number = cell is not None and not isinstance(cell, str)
        item.setText(text)
        item.setData(float(cell) if number and cell is not None else cell, VALUE)
        item.setTextAlignment(_RIGHT if number else _LEFT)
        item.setToolTip("" if number else plain_tip(text))

    def _head_columns(self) -> None:
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + PAD)
        self.items.setHorizontalHeaderLabels(list(self.figure.columns))
        for column in range(len(self.figure.columns)):
            numbers = any(not isinstance(row[column], str | None) for row in self.figure.rows)
            right = numbers or self.itemDelegateForColumn(column) is not None
            self.items.horizontalHeaderItem(column).setTextAlignment(_RIGHT if right else _LEFT)
            stretch = column == self._stretch
            header.setSectionResizeMode(
                column, modes.Stretch if stretch else modes.ResizeToContents
            )

    def _row_of(self, index: QModelIndex) -> int:
        return self._sorted.mapToSource(index).row()

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid() and not self._filling:
            self.row_selected.emit(self._row_of(index))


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
