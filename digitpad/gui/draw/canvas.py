"""The drawing surface. It keeps strokes as points; no model ever sees its pixels.

Qt turns a stylus or a finger into mouse events, so all three draw alike.
"""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.gui.theme import PAD, RADIUS, colours
from digitpad.gui.widgets.boxes import as_rect, box_at, paint_box, paint_brace
from digitpad.gui.widgets.export import Drawing, Picture
from digitpad.gui.widgets.pixels import coloured, draw_pixels, fitted
from digitpad.ink.strokes import Strokes, bounds
from digitpad.reading.digit.canvas_ink import Digit
from digitpad.reading.numbers.result import Box, Reading

Content = tuple[np.ndarray, ...] | Digit

_PEN = 0.032  # of the canvas's height
_BEND = 0.05  # the furthest from a point that the ink starts to turn
_WIDTH = 1.5  # heights that stay in sight however the canvas is resized
_CLICK = 3  # pixels: a hand shakes this much while it clicks
_MOST_UNDONE = 200


class Canvas(QWidget, Picture):
    """Points are measured from the middle, in heights, so that resizing changes no drawing."""

    inked = Signal()  # the pen has moved, and is still down
    changed = Signal()
    picked = Signal(int)  # a click in the box of this character

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("canvas")
        self.setAccessibleName("Canvas")
        self.setAccessibleDescription("Write here with a mouse, a stylus or a finger.")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(260, 160)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.content: Content = ()
        self._prompt = ""
        self._reading: Reading | None = None
        self._chosen = -1
        self._past: list[Content] = []
        self._future: list[Content] = []
        self._wet: list[tuple[float, float]] = []  # the stroke being drawn
        self._layer: QPixmap | None = None  # all the ink so far: a move paints only its own piece

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    @property
    def pen_down(self) -> bool:
        return bool(self._wet)

    def strokes(self) -> Strokes:
        """The ink to be read. A lone click is none."""
        strokes = self._all_strokes()
        return [] if not strokes or self._is_click(strokes) else strokes

    def set_prompt(self, text: str) -> None:
        """What an empty canvas asks for."""
        self._prompt = text
        self.update()

    def show_boxes(self, reading: Reading | None, chosen: int) -> None:
        self._reading, self._chosen = reading, chosen
        self.update()

    def box_places(self) -> list[QRectF]:
        """Where each character's box is in the widget."""
        characters = self._reading.characters if self._reading else ()
        return [_placed(character.box, self._placing()) for character in characters]

    def show_content(self, content: Content) -> None:
        """Replace what is on the canvas, as one step that can be undone."""
        self._past, self._future = [*self._past[-_MOST_UNDONE:], self.content], []
        self._show(content)

    def clear(self) -> None:
        if self.content or self._wet:
            self.show_content(())

    def undo(self) -> None:
        if self._past:
            self._future.append(self.content)
            self._show(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.content)
            self._show(self._future.pop())

    def paint_ink(self, painter: QPainter, area: QRectF) -> QTransform:
        """The whole canvas in another place, which shows the ink's size and place on it."""
        place = fitted(QSizeF(self.size()), area)
        unit, middle = self._unit() * place.width() / self.width(), place.center()
        placing = QTransform(unit, 0, 0, unit, middle.x(), middle.y())
        if isinstance(self.content, Digit):
            draw_pixels(painter, place, _pixels(self.content))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(area)
        painter.setTransform(placing, combine=True)
        painter.setPen(_pen())
        for stroke in self._all_strokes():  # a dot needs two points that differ
            points = [*stroke.tolist(), stroke[-1] + _PEN / 100]
            painter.drawPolyline(QPolygonF([QPointF(*point) for point in points]))
        painter.restore()
        return placing

    def drawing(self, room: QSize) -> Drawing:
        def paint(painter: QPainter) -> None:
            area = QRectF(QPointF(), QSizeF(room))
            painter.fillRect(area, QColor(colours().well))
            painter.setFont(self.font())
            self._paint_boxes(painter, self.paint_ink(painter, area), room.height())

        return room, paint

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dry()
            if isinstance(self.content, Digit):
                self.clear()
            self._extend(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._wet:
            self._extend(event.position())
            self.inked.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._wet and event.button() == Qt.MouseButton.LeftButton:
            self._extend(event.position())
            box = box_at(event.position(), self.box_places())
            if box >= 0 and self._is_click([np.array(self._wet)]):
                self._wet, self._layer = [], None
                self.picked.emit(box)
            else:
                self._dry()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._layer = None

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.DevicePixelRatioChange):
            self._layer = None
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._ink_layer())
            self._paint_boxes(painter, self._placing(), self.height())
            if not self.content and not self._wet:
                font = painter.font()
                font.setPixelSize(max(min(self.height() // 16, self.width() // 26), 12))
                painter.setFont(font)
                painter.setPen(QColor(colours().muted))
                prompt = self._prompt or "Write a digit or a number here"
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, prompt)

    def _paint_boxes(self, painter: QPainter, placing: QTransform, bottom: float) -> None:
        """A point gets no box, which would hide the ink: the text under its number shows it."""
        if reading := self._reading:
            for index, each in enumerate(reading.characters):
                if each.text.isdigit():
                    paint_box(painter, _placed(each.box, placing), each, index == self._chosen)
            for number in reading.numbers:
                if len(reading.numbers) > 1 or not (number.sure and number.text.isdigit()):
                    paint_brace(painter, _placed(number.box, placing), number, bottom)

    def _placing(self) -> QTransform:
        return QTransform(self._unit(), 0, 0, self._unit(), self.width() / 2, self.height() / 2)

    def _is_click(self, strokes: Strokes) -> bool:
        corner, far_corner = bounds(strokes)
        return bool((far_corner - corner).max() * self._unit() <= _CLICK)

    def _unit(self) -> float:
        return min(self.height(), self.width() / _WIDTH)

    def _all_strokes(self) -> Strokes:
        dry = [] if isinstance(self.content, Digit) else list(self.content)
        return [*dry, np.array(self._wet)] if self._wet else dry

    def _show(self, content: Content) -> None:
        self.content, self._wet, self._layer = content, [], None
        self.update()
        self.changed.emit()

    def _extend(self, position: QPointF) -> None:
        offset = (position - QRectF(self.rect()).center()) / self._unit()
        point = offset.x(), offset.y()
        if self._wet[-1:] == [point]:
            return
        layer = self._ink_layer()
        self._wet.append(point)
        with self._pen_on(layer) as painter:
            _paint_piece(painter, self._wet, len(self._wet) - 1)
        self.update()

    def _dry(self) -> None:
        if self._wet:
            layer = self._ink_layer()
            with self._pen_on(layer) as painter:
                _paint_piece(painter, self._wet, len(self._wet))
            self.show_content(tuple(self._all_strokes()))
            self._layer = layer

    def _pen_on(self, layer: QPixmap) -> QPainter:
        painter = QPainter(layer)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(self._placing())
        painter.setPen(_pen())
        return painter

    def _ink_layer(self) -> QPixmap:
        if self._layer is None:
            self._layer = QPixmap(self.size() * self.devicePixelRatioF())
            self._layer.setDevicePixelRatio(self.devicePixelRatioF())
            self._layer.fill(QColor(colours().card))
            with QPainter(self._layer) as painter:
                self._paint_paper(painter)
            with self._pen_on(self._layer) as painter:
                for stroke in self._all_strokes():
                    points = stroke.tolist()
                    for index in range(len(points) + 1):
                        _paint_piece(painter, points, index)
        return self._layer

    def _paint_paper(self, painter: QPainter) -> None:
        paper = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours().line))
        painter.setBrush(QColor(colours().well))
        painter.drawRoundedRect(paper, RADIUS, RADIUS)
        if isinstance(self.content, Digit):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            inner = paper.adjusted(PAD, PAD, -PAD, -PAD)
            draw_pixels(painter, inner, _pixels(self.content))


def _pixels(digit: Digit) -> np.ndarray:
    return coloured(digit.image / max(float(digit.image.max()), 1))


def _pen() -> QPen:
    pen = QPen(QColor(colours().ink), _PEN, c=Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen


def _placed(box: Box, placing: QTransform) -> QRectF:
    return placing.mapRect(as_rect(box).adjusted(-_PEN, -_PEN, _PEN, _PEN))


def _paint_piece(painter: QPainter, points: list[tuple[float, float]], index: int) -> None:
    """The curve that bends round point `index - 1`, between the middles of its two segments."""
    before, corner, after = (
        QPointF(*points[min(max(at, 0), len(points) - 1)]) for at in (index - 2, index - 1, index)
    )
    path = QPainterPath((before + corner) / 2)
    if index == 0:  # drawPoint would draw a dash, as the painter is scaled up
        path.addEllipse(corner, _PEN / 2, _PEN / 2)
        painter.fillPath(path, painter.pen().brush())
        return
    path.lineTo(_towards(corner, before))
    path.quadTo(corner, _towards(corner, after))
    path.lineTo((corner + after) / 2)
    painter.drawPath(path)


def _towards(corner: QPointF, neighbour: QPointF) -> QPointF:
    """Where a bend starts. A fast stroke has few points, and its corners must stay corners."""
    length = QLineF(corner, neighbour).length()
    return corner + (neighbour - corner) * min(0.5, _BEND / (length or 1))
