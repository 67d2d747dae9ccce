"""A map of samples that zooms, pans, and shows the digit under the pointer."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from digitpad.gui.clusters.dots import dots_image, draw_names, hearts
from digitpad.gui.theme import GAP, PAD, RADIUS, colours, scaled
from digitpad.gui.widgets.export import Drawing, Picture
from digitpad.gui.widgets.pixels import coloured, draw_pixels
from digitpad.lab.views.clusters import DotMap

Peek = Callable[[int], tuple[np.ndarray, str]]
"""A sample's picture, and a few lines about it."""

_REACH = 14  # pixels from the pointer to a dot, and of one step by an arrow key
_DEEPEST = 40
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOMS: dict[int, float] = {
    Qt.Key.Key_Plus: 1.5,
    Qt.Key.Key_Equal: 1.5,
    Qt.Key.Key_Minus: 1 / 1.5,
    Qt.Key.Key_Home: 0,
}


class MapView(QWidget, Picture):
    activated = Signal(int)  # a sample, by a click, Enter or Space
    missed = Signal()  # a click beside every dot

    def __init__(self, peek: Peek) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Map")
        self.setMinimumSize(160, 110)
        self.figure = DotMap("Map", np.zeros((0, 2)), np.zeros(0, dtype=np.intp), ())
        self.current = -1
        self._peek = peek
        self._unit = self.figure.places  # from 0 to 1 each way
        self._hearts: dict[int, int] = {}
        self._lit: np.ndarray | None = None
        self._zoom, self._corner = 1.0, np.zeros(2)
        self._pressed: QPointF | None = None
        self._dragged = False
        self._dots: tuple[object, QImage] | None = None  # with what they were painted for

    def show_figure(self, figure: DotMap) -> None:
        if figure is self.figure:
            return
        if figure.places is not self.figure.places:
            places = figure.places - (figure.places.min(axis=0) + figure.places.max(axis=0)) / 2
            self._unit = 0.5 + places / np.maximum(np.ptp(places, axis=0), 1e-9)
            self.current, self._lit = -1, None
            self._look(1, np.zeros(2))
        self.figure, self._hearts = figure, hearts(figure)
        self.light(self._lit)

    def light(self, lit: np.ndarray | None) -> None:
        """Fade every sample but these; None fades none."""
        self._lit, self._dots = lit, None
        self.update()

    def points(self) -> np.ndarray:
        """Where each sample is in the widget."""
        return (self._unit - self._corner) * (self._zoom * self._span()) + PAD

    def sample_at(self, point: QPointF) -> int:
        distances = np.hypot(*(self.points() - point.toTuple()).T)
        return int(distances.argmin()) if distances.min(initial=np.inf) <= _REACH else -1

    def drawing(self, room: QSize) -> Drawing:
        def paint(painter: QPainter) -> None:
            size = self.size()
            self.resize(room)
            self._paint(painter, self._dots_image(painter.transform().m11()))
            self.resize(size)

        return room, paint

    def paintEvent(self, event: QPaintEvent) -> None:
        wanted = self.size(), self.devicePixelRatioF(), colours()
        if self._dots is None or self._dots[0] != wanted:
            self._dots = wanted, self._dots_image(self.devicePixelRatioF())
        with QPainter(self) as painter:
            self._paint(painter, self._dots[1])
            if self.current >= 0:
                self._paint_current(painter)
            if self.hasFocus():
                painter.setPen(QColor(colours().accent))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            self._point_at(self.sample_at(event.position()))
            return
        moved = event.position() - self._pressed
        if self._dragged or moved.manhattanLength() >= QApplication.startDragDistance():
            self._pressed, self._dragged = event.position(), True
            self._look(self._zoom, self._corner - moved.toTuple() / (self._zoom * self._span()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._pressed = self._pressed is not None and not self._dragged, None
        if clicked and (sample := self.sample_at(event.position())) >= 0:
            self.activated.emit(sample)
        elif clicked:
            self.missed.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(-1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_about(np.array(event.position().toTuple()), 1.002 ** event.angleDelta().y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys = event.key(), Qt.Key
        here = self.points()[self.current] if self.current >= 0 else self._span() / 2 + PAD
        if key in _ARROWS:
            self._step(here, np.array(_ARROWS[key]))
        elif key in _ZOOMS:
            self._zoom_about(here, _ZOOMS[key])
        elif self.current >= 0 and key in (keys.Key_Return, keys.Key_Enter, keys.Key_Space):
            self.activated.emit(self.current)
        else:
            event.ignore()

    def _span(self) -> np.ndarray:
        return np.array([self.width(), self.height()]) - 2 * PAD

    def _look(self, zoom: float, corner: np.ndarray) -> None:
        self._zoom, self._corner = zoom, np.clip(corner, 0, 1 - 1 / zoom)
        self.light(self._lit)

    def _zoom_about(self, point: np.ndarray, factor: float) -> None:
        zoom, share = min(max(self._zoom * factor, 1), _DEEPEST), (point - PAD) / self._span()
        self._look(zoom, self._corner + share / self._zoom - share / zoom)

    def _step(self, here: np.ndarray, direction: np.ndarray) -> None:
        """To the nearest dot that is a good way further in a direction."""
        offsets = self.points() - here
        ahead = np.flatnonzero(offsets @ direction >= (_REACH if self.current >= 0 else -np.inf))
        if len(ahead):
            self._point_at(int(ahead[np.hypot(*offsets[ahead].T).argmin()]))
            place = self._unit[self.current]
            self._look(self._zoom, np.clip(self._corner, place - 1 / self._zoom, place))

    def _point_at(self, sample: int) -> None:
        if sample != self.current:
            self.current = sample
            self.setAccessibleDescription(self._peek(sample)[1] if sample >= 0 else "")
            self.update()

    def _dots_image(self, scale: float) -> QImage:
        room = np.sqrt(self._span().prod() / max(len(self._unit), 1)) * self._zoom
        radius = float(np.clip(room / 3, 0.7, scaled(4))) * scale
        points = self.points() * scale
        return dots_image(self.size() * scale, points, self.figure.groups, self._lit, radius)

    def _paint(self, painter: QPainter, dots: QImage) -> None:
        painter.drawImage(self.rect(), dots)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        points = self.points()
        at = {group: QPointF(*points[sample]) for group, sample in self._hearts.items()}
        draw_names(painter, QRectF(self.rect()).adjusted(2, 2, -2, -2), self.figure, at)

    def _paint_current(self, painter: QPainter) -> None:
        theme, (image, text) = colours(), self._peek(self.current)
        point = QPointF(*self.points()[self.current])
        painter.setFont(self.font())
        painter.setPen(QPen(QColor(theme.text), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(point, 6, 6)
        metrics = painter.fontMetrics()
        side = 4 * metrics.height()
        card = QRectF(0, 0, side + metrics.size(0, text).width() + 3 * GAP, side + 2 * GAP)
        left = min(max(point.x() - card.width() / 2, 0), self.width() - card.width())
        above = point.y() - card.height() - PAD
        card.moveTo(left, above if above >= 0 else point.y() + PAD)
        painter.setPen(QColor(theme.muted))
        painter.setBrush(QColor(theme.card))
        painter.drawRoundedRect(card, RADIUS, RADIUS)
        draw_pixels(painter, QRectF(left + GAP, card.top() + GAP, side, side), coloured(image))
        painter.setPen(QColor(theme.text))
        painter.drawText(
            card.adjusted(side + 2 * GAP, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text
        )
