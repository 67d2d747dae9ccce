"""The current sheet's cells as a grid. What is typed in it goes to the checking line."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPen,
    QResizeEvent,
    QStandardItem,
    QStandardItemModel,
)
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from digitpad.core.spreadsheet import csv_text
from digitpad.gui.read.desk import Desk
from digitpad.gui.read.sheet_view import on_one_line
from digitpad.gui.theme import GAP, PAD, TIGHT, blend, colours
from digitpad.reading.review.review import Review

_ENTERING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_WIDEST, _ROOMY = 9, 7  # line heights: of a column of long words, and of one with room to spare


class CellGrid(QTableView):
    """A page's tables stand one below another, with an empty row between."""

    typed = Signal(object)  # a key event

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setAccessibleName("Cells")
        self.review: Review | None = None
        self.cell_at: dict[tuple[int, int], int] = {}  # by the grid's row and column
        self._desk, self._filling = desk, False
        self._spots: list[tuple[int, int]] = []
        self._texts: dict[tuple[int, int], str] = {}
        self._items = QStandardItemModel(self)
        self.setModel(self._items)
        self.setItemDelegate(_CellLook(self))
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setCornerWidget(QWidget())
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            header.setMinimumSectionSize(PAD)
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        self.horizontalHeader().setDefaultAlignment(right)  # as the numbers under it are
        self.selectionModel().currentChanged.connect(self._chosen)

    def show_current(self) -> None:
        review, self._filling = self._desk.review, True
        if review is not self.review:
            before, self.review = self.review, review
            if review is None or before is None or not _same_cells(before, review):
                self._lay_out(review)
            self._fill(review)
        if review is not None:
            self.setCurrentIndex(self._items.index(*self._spots[self._desk.at]))
        self._filling = False
        self.viewport().update()

    def step_row(self, step: int) -> None:
        """Past the first or the last row lies the next sheet."""
        if self.review is None:
            return
        row, column = self._spots[self._desk.at]
        beyond = [spot for spot in self._spots if (spot[0] - row) * step > 0]
        if beyond:
            nearest = min(beyond, key=lambda spot: (abs(spot[0] - row), abs(spot[1] - column)))
            self._desk.go_to_cell(self.cell_at[nearest])
        else:
            self._desk.step_sheet(step)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and self.review:
            rows = [[cell.text for cell in row] for row in self.review.rows()]
            QGuiApplication.clipboard().setText(csv_text(rows, "\t"))
        elif event.key() in _ENTERING or (event.text() and event.text().isprintable()):
            self.typed.emit(event)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_cells()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._size_cells()

    def _lay_out(self, review: Review | None) -> None:
        self._spots, self._texts, labels = [], {}, []
        for table, cells in groupby(review.cells if review else (), lambda cell: cell.place.table):
            labels += [""] * bool(table)
            top = len(labels)
            for cell in cells:
                self._spots.append((top + cell.place.row, cell.place.column))
                if cell.place.column == 0:
                    labels.append(cell.name or str(cell.place.row + 1))
        self.cell_at = {spot: at for at, spot in enumerate(self._spots)}
        self._items.clear()
        self._items.setColumnCount(max((column + 1 for _, column in self._spots), default=0))
        self._items.setVerticalHeaderLabels(labels)
        self.horizontalHeader().setVisible(bool(review and review.sheet.page.tables))

    def _fill(self, review: Review | None) -> None:
        if review is None:
            return
        doubts, suspects = set(review.doubts), set(review.suspects)
        for at, (spot, cell) in enumerate(zip(self._spots, review.cells, strict=True)):
            sign = "!" if at in suspects else "?" if at in doubts else ""
            if self._texts.get(spot) != (text := on_one_line(cell.text) + sign):
                self._texts[spot] = text
                self._items.setItem(*spot, QStandardItem(text))
        self._size_cells()

    def _size_cells(self) -> None:
        metrics, columns = self.fontMetrics(), self._items.columnCount()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + GAP)
        longest = dict.fromkeys(range(columns), "0")
        for (_, column), text in self._texts.items():
            longest[column] = max(longest[column], text.rstrip("?!"), key=len)
        widths = [metrics.horizontalAdvance(f"{text}?") + GAP + 2 for text in longest.values()]
        widths = [min(width, _WIDEST * metrics.height()) for width in widths]
        spare = max(self.viewport().width() - sum(widths), 0) // max(columns, 1)
        roomy = _ROOMY * metrics.height() if columns > 1 else self.viewport().width()
        for column, width in enumerate(widths):
            self.setColumnWidth(column, max(width, min(width + spare, roomy)))

    def _chosen(self, index: QModelIndex) -> None:
        at = self.cell_at.get((index.row(), index.column()))
        if not self._filling and at is not None:
            self._desk.go_to_cell(at)


def _same_cells(first: Review, second: Review) -> bool:
    return first.sheet is second.sheet and len(first.cells) == len(second.cells)


class _CellLook(QStyledItemDelegate):
    """A doubt has its sign as well as its colour, and a correction is in bold."""

    def __init__(self, grid: CellGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        review, at = self._grid.review, self._grid.cell_at.get((index.row(), index.column()))
        if review is None or at is None:
            return
        cell, theme, box = review.cells[at], colours(), option.rect
        tinted = partial(blend, theme.card)
        ground, ink = QColor(theme.well if cell.heading else theme.card), theme.text
        if at in review.suspects:
            ground = tinted(theme.bad, 0.2)
        elif at in review.doubts:
            ground = tinted(theme.series[1], 0.24)
        elif cell.checked:
            ground = tinted(theme.good, 0.1)
        if any(each.cells[-1] == at for each in review.failures):
            ink = theme.bad
        painter.save()
        painter.fillRect(box, ground)
        painter.setPen(QColor(theme.line))
        painter.drawLine(box.bottomLeft(), box.bottomRight())
        if index == self._grid.currentIndex():
            painter.setPen(QPen(QColor(theme.accent), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(box.adjusted(1, 1, -1, -1))
        font = option.font
        font.setBold(cell.corrected)
        painter.setFont(font)
        painter.setPen(QColor(ink))
        area = box.adjusted(TIGHT, 0, -TIGHT, 0)
        text = option.fontMetrics.elidedText(
            index.data(), Qt.TextElideMode.ElideRight, area.width()
        )
        side = (
            Qt.AlignmentFlag.AlignRight if review.sheet.page.tables else Qt.AlignmentFlag.AlignLeft
        )
        painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter, text)
        painter.restore()
