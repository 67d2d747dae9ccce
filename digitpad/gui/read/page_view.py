"""The page with its cells outlined, and the close-up of one. Nothing is drawn over the writing."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPolygonF,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from digitpad.gui.read.line_tools import LineTool
from digitpad.gui.read.scans import Scan
from digitpad.gui.theme import LIGHT, PAD, TIGHT, colours
from digitpad.gui.widgets.boxes import as_rect, box_at
from digitpad.reading.documents.tables.grid import Grid
from digitpad.reading.review.cells import Cell
from digitpad.reading.review.review import Review

_SHADE, _VEIL = QColor(0, 0, 0, 110), QColor(255, 255, 255, 100)
_CLEARANCE = 0.15  # between a number's ink and its outline, as a share of its height
_LARGEST_ZOOM, _LARGEST_FRAMING = 24, 2
_FRAME = 1.1  # the room that the cells are given, as a multiple of their size
_WHEEL_ZOOM = 1.25  # for one notch


class _Paper(QWidget):
    """Its marks have the light theme's colours in either theme, as they lie on paper."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.scan: Scan | str = ""
        self.review: Review | None = None
        self.at = 0

    def show_cell(self, scan: Scan | str, review: Review | None, at: int) -> None:
        self.scan, self.review, self.at = scan, review, at
        self.update()

    def placing(self) -> QTransform:
        """From the page's pixels to the widget's."""
        raise NotImplementedError

    def outline(self, cell: Cell) -> QPolygonF:
        """In the page's pixels. Empty for a cell that is nowhere."""
        if self.review and (tables := self.review.sheet.page.tables):
            return _polygon(tables[cell.place.table].grid.outline(*cell.place[1:]))
        box = as_rect(cell.number.box)
        if box.isEmpty():
            return QPolygonF()
        clear = 0 if cell.name else _CLEARANCE * box.height()
        return QPolygonF(box.adjusted(-clear, -clear, clear, clear))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().well))
            if isinstance(self.scan, str):
                self._paint_words(painter, self.scan)
                return
            painter.setTransform(self.placing())
            self.scan.paint(painter, self.placing().m11())
            if self.review:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint_marks(painter, self.review)

    def _paint_words(self, painter: QPainter, words: str) -> None:
        pass

    def _paint_marks(self, painter: QPainter, review: Review) -> None:
        raise NotImplementedError

    def _cover_all_but(self, painter: QPainter, part: QPolygonF, colour: QColor) -> None:
        assert isinstance(self.scan, Scan)
        rest = QPainterPath()
        rest.addRect(self.scan.whole)
        rest.addPolygon(part.intersected(QPolygonF(self.scan.whole)))
        painter.fillPath(rest, colour)

    def _centred(self, middle: QPointF, zoom: float) -> QTransform:
        shift = QRectF(self.rect()).center() - middle * zoom
        return QTransform(zoom, 0, 0, zoom, shift.x(), shift.y())

    def _zoom_to_fit(self, size: QSizeF) -> float:
        return min(self.width() / size.width(), self.height() / size.height())


class CloseUp(_Paper):
    def __init__(self) -> None:
        super().__init__("Close-up")

    def placing(self) -> QTransform:
        """With room at both ends for a digit that was missed."""
        part = self.scan.whole if isinstance(self.scan, Scan) else QRectF(self.rect())
        if self.review and (outline := self.outline(cell := self.review.cells[self.at])):
            box = outline.boundingRect() | as_rect(cell.number.box)
            side = min(box.height(), box.width())
            near = box.adjusted(-0.8 * side, -0.25 * side, 0.8 * side, 0.25 * side) & part
            part = part if near.isEmpty() else near
        return self._centred(part.center(), self._zoom_to_fit(part.size()))

    def _paint_marks(self, painter: QPainter, review: Review) -> None:
        """Only the corners, since writing often crosses a cell's sides."""
        outline = self.outline(review.cells[self.at])
        if outline:
            self._cover_all_but(painter, outline, _VEIL)
        painter.setPen(_pen(LIGHT.accent, 3))
        corners = outline.toList()[:4]
        for start, end in zip(corners, [*corners[1:], *corners[:1]], strict=True):
            for line in (QLineF(start, end), QLineF(end, start)):
                line.setLength(min(PAD / self.placing().m11(), line.length() / 3))
                painter.drawLine(line)


class PageView(_Paper):
    """The wheel zooms. Dragging pans, unless it marks a part or works a `tool`."""

    picked = Signal(int)  # a cell
    double_clicked = Signal(object)  # a point of the page
    marked = Signal(object)  # a Box

    def __init__(self) -> None:
        super().__init__("Page")
        self.setMinimumSize(220, 160)
        self.setMouseTracking(True)
        self.marks_parts = False
        self.grids: Sequence[Grid] = ()
        self.tool: LineTool | None = None
        self.zoom = 1.0  # times the size at which the whole page fits
        self._zoomed_by_user = False
        self._middle = QPointF()
        self._pressed: QPointF | None = None
        self._pointer = QPointF()
        self._gesture = ""

    def show_cell(self, scan: Scan | str, review: Review | None, at: int) -> None:
        """A zoom that the user has set stays from sheet to sheet, with the cell kept in sight."""
        moved = (scan, at) != (self.scan, self.at)
        before = self.review.sheet if self.review else None
        renewed = scan is not self.scan or (review and review.sheet) is not before
        super().show_cell(scan, review, at)
        if renewed and not (self._zoomed_by_user or self.tool):
            self._frame_cells()
        if moved and review and (outline := self.outline(review.cells[at])):
            box = outline.boundingRect()
            if not QRectF(self.rect()).contains(self.placing().mapRect(box)):
                self._middle = box.center()

    def placing(self) -> QTransform:
        if not isinstance(self.scan, Scan):
            return QTransform()
        whole = self.scan.whole
        zoom = self._zoom_to_fit(whole.size()) * self.zoom
        reach = (QSizeF(self.size()) / zoom).boundedTo(whole.size()) / 2
        across = min(max(self._middle.x(), reach.width()), whole.width() - reach.width())
        down = min(max(self._middle.y(), reach.height()), whole.height() - reach.height())
        return self._centred(QPointF(across, down), zoom)

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        """About a point of the widget, or else to the current cell."""
        middle = QRectF(self.rect()).center()
        held = self._on_page(about or middle)
        if about is None and self.review and (outline := self.outline(self.review.cells[self.at])):
            held = outline.boundingRect().center()
        self.zoom = min(max(self.zoom * factor, 1), _LARGEST_ZOOM)
        self._zoomed_by_user = self.zoom > 1
        self._middle = held + (middle - (about or middle)) / self.placing().m11()
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Two fingers on a touchpad pan, as they do elsewhere, unless Ctrl is held."""
        touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._pan(QPointF(event.pixelDelta()))
        else:
            self.zoom_by(_WHEEL_ZOOM ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not isinstance(self.scan, Scan):
            return
        self._pressed = self._pointer = event.position()
        left = event.button() == Qt.MouseButton.LeftButton
        if left and self.tool and self.tool.press(*self._for_tool(event)):
            self._gesture = "tool"
        else:
            self._gesture = "mark" if left and self.marks_parts else "pan"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before, self._pointer = self._pointer, event.position()
        shape = Qt.CursorShape.CrossCursor if self.marks_parts else Qt.CursorShape.ArrowCursor
        if self._gesture == "pan":
            self._pan(self._pointer - before)
            shape = Qt.CursorShape.ClosedHandCursor
        elif self.tool:
            shape = self.tool.point_at(*self._for_tool(event))
        self.setCursor(shape)
        if self._gesture or self.tool:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, gesture, self._pressed, self._gesture = self._pressed, self._gesture, None, ""
        self.update()
        if start is None or not isinstance(self.scan, Scan) or self.review is None:
            return
        least, end = QApplication.startDragDistance(), event.position()
        if gesture == "tool" and self.tool:
            self.tool.release(*self._for_tool(event))
        elif (end - start).manhattanLength() < least:
            outlines = [self.outline(cell).boundingRect() for cell in self.review.cells]
            if (at := box_at(self._on_page(end), outlines)) >= 0:
                self.picked.emit(at)
        elif gesture == "mark" and min(map(abs, (end - start).toTuple())) >= least:
            part = QRectF(self._on_page(start), self._on_page(end)).normalized() & self.scan.whole
            if not part.isEmpty():
                self.marked.emit(QRectF(part.toAlignedRect()).getCoords())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.tool is None:
            self.double_clicked.emit(self._on_page(event.position()).toTuple())

    def _frame_cells(self) -> None:
        """A table or a form's fields often fill only part of their page."""
        self.zoom, review, box = 1.0, self.review, QRectF()
        if isinstance(self.scan, Scan) and review and not review.is_plain:
            for cell in review.cells:
                box |= self.outline(cell).boundingRect()
            if not box.isEmpty():
                zoom = self._zoom_to_fit(box.size() * _FRAME) / self.placing().m11()
                self.zoom, self._middle = min(max(zoom, 1), _LARGEST_FRAMING), box.center()

    def _on_page(self, point: QPointF) -> QPointF:
        return self.placing().inverted()[0].map(point)

    def _for_tool(self, event: QMouseEvent) -> tuple[tuple[float, float], float]:
        """The point of the page, and how far from it a line is still within reach."""
        point = self._on_page(event.position())
        return (point.x(), point.y()), (TIGHT + 2) / self.placing().m11()

    def _pan(self, by: QPointF) -> None:
        self._middle = self._on_page(QRectF(self.rect()).center() - by)
        self.update()

    def _paint_words(self, painter: QPainter, words: str) -> None:
        painter.setPen(QColor(colours().muted))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(self.rect().adjusted(PAD, 0, -PAD, 0), flags, words)

    def _paint_marks(self, painter: QPainter, review: Review) -> None:
        self._shade_the_rest(painter, review)
        painter.setPen(_pen(LIGHT.accent, 1, 255 if self.tool else 110))
        for grid in self.tool.shown_grids() if self.tool else self.grids:
            for line in (*grid.lines("row"), *grid.lines("column")):
                painter.drawPolyline(_polygon(line))
        if self.tool:
            if (line := self.tool.lit_line()) is not None:
                painter.setPen(_pen(LIGHT.bad if self.tool.removes else LIGHT.accent, 3))
                painter.drawPolyline(_polygon(line))
            return
        if not review.sheet.page.tables:
            self._draw_outlines(painter, review.cells)
        for doubts, colour in ((review.doubts, LIGHT.series[1]), (review.suspects, LIGHT.bad)):
            painter.setPen(_pen(colour, 1.5, style=Qt.PenStyle.DashLine))
            self._draw_outlines(painter, (review.cells[at] for at in doubts))
        painter.setPen(_pen(LIGHT.accent, 2.5))
        painter.drawPolygon(self.outline(review.cells[self.at]))

    def _draw_outlines(self, painter: QPainter, cells: Iterable[Cell]) -> None:
        for cell in cells:
            painter.drawPolygon(self.outline(cell))

    def _shade_the_rest(self, painter: QPainter, review: Review) -> None:
        if self._gesture == "mark" and self._pressed not in (None, self._pointer):
            part = QRectF(self._on_page(self._pressed), self._on_page(self._pointer)).normalized()
        elif within := review.sheet.method.within:
            part = as_rect(within)
        else:
            return
        self._cover_all_but(painter, QPolygonF(part), _SHADE)


def _pen(
    colour: str, width: float, alpha: int = 255, style: Qt.PenStyle = Qt.PenStyle.SolidLine
) -> QPen:
    """Of the same width at any zoom."""
    shade = QColor(colour)
    shade.setAlpha(alpha)
    pen = QPen(shade, width, style)
    pen.setCosmetic(True)
    return pen


def _polygon(points: np.ndarray) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in points.tolist()])
