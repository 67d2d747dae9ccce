"""Many small pictures, as large as they fit. Only those in sight are ever coloured or painted."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from digitpad.core.figures import ImageGrid
from digitpad.gui.theme import GAP, TIGHT, colours, scaled
from digitpad.gui.widgets.basics import plain_tip
from digitpad.gui.widgets.export import Drawing, Picture
from digitpad.gui.widgets.pixels import coloured, draw_pixels

_MOST_EXPORTED = 2500
_CAPTIONS_MEASURED = 50


@dataclass(frozen=True)
class _Cells:
    columns: int
    side: int  # of a picture
    caption: int  # the height under it
    left: int = 0
    top: int = 0

    @property
    def width(self) -> int:
        return self.side + GAP

    @property
    def height(self) -> int:
        return self.side + self.caption + GAP

    def picture(self, index: int) -> QRect:
        down, across = divmod(index, self.columns)
        left, top = self.left + across * self.width, self.top + down * self.height
        return QRect(left + TIGHT, top + TIGHT, self.side, self.side)

    def total_height(self, count: int) -> int:
        return math.ceil(count / self.columns) * self.height


class ImageGridView(QAbstractScrollArea, Picture):
    selected = Signal(int)  # by a click or the arrow keys
    activated = Signal(int)  # by a click, Enter or Space

    def __init__(self, smallest: int = 40, largest: int = 220) -> None:
        super().__init__()
        self.figure = ImageGrid("", np.zeros((0, 1, 1)))
        self.current = -1
        self._smallest, self._largest = smallest, largest
        self._cells = _Cells(1, smallest, 0)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.viewport().setAutoFillBackground(False)

    def show_figure(self, figure: ImageGrid) -> None:
        """With as many pictures as before, the selection and the scrolling stay."""
        if len(figure.images) != len(self.figure.images):
            self.current = -1
            self.verticalScrollBar().setValue(0)
        self.figure = figure
        self.setAccessibleName(figure.title)
        self._arrange()

    def select(self, index: int) -> None:
        """Mark a picture, or none with -1, and bring it into sight. No signal is sent."""
        self.current = index
        if index >= 0:
            bar, top = self.verticalScrollBar(), self._cells.picture(index).top() - TIGHT
            lowest = top + self._cells.height - self.viewport().height()
            bar.setValue(min(max(bar.value(), lowest), top))
            self.setAccessibleDescription(self._caption(index))
        self.viewport().update()

    def picture_rect(self, index: int) -> QRect:
        return self._cells.picture(index).translated(0, -self.verticalScrollBar().value())

    def index_at(self, point: QPoint) -> int:
        cells = self._cells
        across = (point.x() - cells.left) // cells.width
        down = (point.y() + self.verticalScrollBar().value() - cells.top) // cells.height
        index = down * cells.columns + across
        return index if 0 <= across < cells.columns and 0 <= index < len(self.figure.images) else -1

    def drawing(self, room: QSize) -> Drawing:
        count = min(len(self.figure.images), _MOST_EXPORTED)
        cells = self._cells_in(room, count, room.height())
        if cells.total_height(count) > room.height():
            columns = max(cells.columns, math.ceil(math.sqrt(count)))
            cells = _Cells(columns, cells.side, cells.caption)
            room = QSize(columns * cells.width, cells.total_height(count))
        return room, lambda painter: self._paint(painter, cells, range(count))

    def paint_picture(self, painter: QPainter, area: QRectF, pixels: np.ndarray) -> None:
        draw_pixels(painter, area, pixels)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._arrange()
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        cells, scrolled = self._cells, self.verticalScrollBar().value()
        first = scrolled // cells.height * cells.columns
        last = ((scrolled + self.viewport().height()) // cells.height + 1) * cells.columns
        with QPainter(self.viewport()) as painter:
            painter.translate(0, -scrolled)
            self._paint(painter, cells, range(first, min(last, len(self.figure.images))))
            if self.current >= 0:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(colours().accent), 3 if self.hasFocus() else 2))
                painter.drawRoundedRect(cells.picture(self.current).adjusted(-2, -2, 2, 2), 4, 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.index_at(event.position().toPoint())
        if index >= 0 and event.button() == Qt.MouseButton.LeftButton:
            self.select(index)
            self.selected.emit(index)
            self.activated.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, count, columns = Qt.Key, len(self.figure.images), self._cells.columns
        page = columns * max(1, self.viewport().height() // self._cells.height)
        steps: dict[int, int] = {
            **{key.Key_Left: -1, key.Key_Right: 1, key.Key_Up: -columns, key.Key_Down: columns},
            **{key.Key_PageUp: -page, key.Key_PageDown: page},
            **{key.Key_Home: -count, key.Key_End: count},
        }
        if count and event.key() in steps:
            self.select(min(max(self.current + steps[event.key()], 0), count - 1))
            self.selected.emit(self.current)
        elif self.current >= 0 and event.key() in (key.Key_Return, key.Key_Enter, key.Key_Space):
            self.activated.emit(self.current)
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            tip = plain_tip(self._caption(self.index_at(event.pos())))
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().viewportEvent(event)

    def _caption(self, index: int) -> str:
        return self.figure.captions[index] if 0 <= index < len(self.figure.captions) else ""

    def _fonts(self) -> tuple[QFont, QFont]:
        """For a caption's first line, and for the rest."""
        first, rest = QFont(self.font()), QFont(self.font())
        first.setWeight(QFont.Weight.DemiBold)
        rest.setPixelSize(max(self.fontInfo().pixelSize() - 2, 8))
        return first, rest

    def _arrange(self) -> None:
        bar, count = self.verticalScrollBar(), len(self.figure.images)
        # The scroll bar's room is always set aside, or its coming and going would never settle.
        room = QSize(self.width() - bar.sizeHint().width(), self.viewport().height())
        self._cells = cells = self._cells_in(room, count, scaled(self._largest))
        bar.setRange(0, max(0, cells.total_height(count) - room.height()))
        bar.setPageStep(room.height())
        bar.setSingleStep(cells.height // 3)
        self.viewport().update()

    def _cells_in(self, room: QSize, count: int, largest: int) -> _Cells:
        count, width, height = max(count, 1), room.width(), room.height()
        captions = [text.split("\n") for text in self.figure.captions[:_CAPTIONS_MEASURED]]
        first, rest = (QFontMetrics(font) for font in self._fonts())
        lines = max(map(len, captions), default=0)
        caption = 2 + first.height() + (lines - 1) * rest.height() if lines else 0
        widest_caption = rest.horizontalAdvance("0,000 digits") if lines > 1 else 0
        smallest = max(scaled(self._smallest), widest_caption)
        most = max(1, width // (smallest + GAP))

        def side_with(columns: int) -> int:
            by_height = height // math.ceil(count / columns) - caption
            return min(width // columns - GAP, by_height - GAP, largest)

        columns = max(range(min(most, count), 0, -1), key=side_with)
        side = side_with(columns)
        if self.figure.columns:
            columns = self.figure.columns
            side = side_with(columns)
        elif side < smallest and count > most:
            columns, side = most, width // most - GAP
        else:
            columns = math.ceil(count / math.ceil(count / columns))  # even rows
        cells = _Cells(columns, max(side, 8), caption)
        spare = height - cells.total_height(count)
        left = max(0, (width - columns * cells.width) // 2)
        return replace(cells, left=left, top=max(0, spare // 2))

    def _paint(self, painter: QPainter, cells: _Cells, shown: range) -> None:
        if not shown:
            return
        pictures = coloured(self.figure.images[shown.start : shown.stop], self.figure.signed)
        for index, pixels in zip(shown, pictures, strict=True):
            self.paint_picture(painter, QRectF(cells.picture(index)), pixels)
        captions = [(index, self._caption(index).split("\n")) for index in shown]
        fonts, inks, below = self._fonts(), (colours().text, colours().muted), cells.side + 2
        for line in range(max(len(lines) for _, lines in captions) if cells.caption else 0):
            painter.setFont(fonts[line > 0])
            painter.setPen(QColor(inks[line > 0]))
            metrics = painter.fontMetrics()
            for index, lines in captions:
                if line < len(lines):
                    corner = cells.picture(index).topLeft()
                    area = QRect(
                        corner.x() - 3, corner.y() + below, cells.side + 6, metrics.height()
                    )
                    text = metrics.elidedText(
                        lines[line], Qt.TextElideMode.ElideRight, area.width()
                    )
                    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
            below += metrics.height()
