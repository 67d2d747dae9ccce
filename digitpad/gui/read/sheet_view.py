"""The list of sheets, each with how much is left to check on it."""

from pathlib import Path

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from digitpad.gui.read.desk import Desk
from digitpad.gui.theme import GAP, PAD, TIGHT, colours
from digitpad.reading.review.review import Review
from digitpad.reading.review.sheet import Sheet, short_names

_Index = QModelIndex | QPersistentModelIndex


def sheet_name(sheet: Sheet, file_name: str = "") -> str:
    name, page = file_name or Path(sheet.file).name, sheet.page.page
    return f"{name}, page {page}" if page > 1 else name


def on_one_line(text: str) -> str:
    return text.replace("\n", " | ")


def status_of(review: Review) -> tuple[str, str]:
    """A few words, and the name of their colour."""
    if review.unread:
        return ("not read", "bad") if review.doubts else ("skipped", "muted")
    if review.doubts:
        return f"{len(review.doubts)} to check", "caution"
    if review.failures:
        return "sum is wrong", "bad"
    return "checked" if any(cell.checked for cell in review.cells) else "sure", "good"


class SheetView(QListView):
    def __init__(self, desk: Desk) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName("Sheets")
        self.reviews: list[Review] = []
        self._desk = desk
        self._listed: list[tuple[str, int]] = []
        self._names = QStringListModel(self)
        self._filling = False
        self.setModel(self._names)
        self.setItemDelegate(_Row(self))
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(120)
        self.selectionModel().currentChanged.connect(self._chosen)

    def show_current(self) -> None:
        self.reviews, self._filling = self._desk.sheets.in_order(), True
        shown, scrolled = self._row_id(self.currentIndex()), self.verticalScrollBar().value()
        pages = [each.sheet.page for each in self.reviews]
        if (listed := [(page.file, page.page) for page in pages]) != self._listed:
            self._listed, names = listed, short_names([file for file, _ in listed])
            rows = [sheet_name(each.sheet, names[each.sheet.file]) for each in self.reviews]
            self._names.setStringList(rows)
        review = self._desk.review
        self.setCurrentIndex(self._names.index(self.reviews.index(review) if review else -1))
        if review and review.sheet.id == shown:  # rows that arrive must not scroll the list
            self.verticalScrollBar().setValue(scrolled)
        self._filling = False
        self.viewport().update()

    def _row_id(self, index: _Index) -> int | None:
        return self.reviews[index.row()].sheet.id if 0 <= index.row() < len(self.reviews) else None

    def _chosen(self, index: QModelIndex) -> None:
        if not self._filling and (id := self._row_id(index)) is not None:
            self._desk.go_to_sheet(id)


class _Row(QStyledItemDelegate):
    def __init__(self, view: SheetView) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + PAD)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        review, theme, metrics = self._view.reviews[index.row()], colours(), option.fontMetrics
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.accent if self._view.hasFocus() else theme.tint))
            painter.setBrush(QColor(theme.tint))
            painter.drawRoundedRect(option.rect.adjusted(1, 1, -1, -1), TIGHT, TIGHT)
        area, side = option.rect.adjusted(GAP, TIGHT + 1, -GAP, -TIGHT - 1), Qt.AlignmentFlag
        status, tone = status_of(review)
        room = area.width() - metrics.horizontalAdvance(status) - GAP
        name = metrics.elidedText(index.data(), Qt.TextElideMode.ElideMiddle, area.width())
        text = on_one_line(review.text) if review.is_plain else ""
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
        for words, colour, corner in (
            (name, theme.text, side.AlignTop | side.AlignLeft),
            (status, getattr(theme, tone), side.AlignBottom | side.AlignLeft),
            (text, theme.muted, side.AlignBottom | side.AlignRight),
        ):
            painter.setPen(QColor(colour))
            painter.drawText(area, corner, words)
        painter.restore()
