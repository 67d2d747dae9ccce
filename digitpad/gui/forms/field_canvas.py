"""The sheet on which fields are drawn, chosen, moved and resized."""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, Signal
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

from digitpad.gui.theme import LIGHT, PAD, TIGHT, colours
from digitpad.gui.widgets.boxes import as_rect, box_at
from digitpad.reading.documents.forms.form import Field
from digitpad.reading.numbers.result import Box

_LARGEST_ZOOM, _WHEEL_ZOOM = 16, 1.25
_GRIP, _SMALLEST = 5, 6  # pixels on the screen
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1.5, Qt.Key.Key_Equal: 1.5, Qt.Key.Key_Minus: 1 / 1.5}
_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_WHOLE, _FAR_EDGES = (True,) * 4, (False, False, True, True)

Edges = tuple[bool, ...]
"""Which of the left, top, right and bottom follow the pointer."""


class FieldCanvas(QWidget):
    """It changes nothing itself. Boxes are in shares of the picture."""

    drawn = Signal(object)  # a Box
    chosen = Signal(object)  # indices, in the order of choosing
    reshaped = Signal(object)  # {index: Box}

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The form's picture")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 240)
        self.words = ""  # shown while there is no picture
        self._image: QImage | None = None
        self._shrunk = QImage()
        self._fields: Sequence[Field] = ()
        self._chosen: list[int] = []
        self._zoom, self._middle = 1.0, QPointF(0.5, 0.5)
        self._pressed: QPointF | None = None
        self._pointer, self._pans = QPointF(), False
        self._edges: Edges = ()

    def set_picture(self, picture: Image.Image) -> None:
        pixels, kind = picture.tobytes("raw", "RGBX"), QImage.Format.Format_RGBX8888
        self._image = QImage(pixels, *picture.size, 4 * picture.width, kind).copy()
        self._shrunk = QImage()
        self.zoom_by(0)

    def show_fields(self, fields: Sequence[Field], chosen: Sequence[int]) -> None:
        self._fields, self._chosen = fields, list(chosen)
        if chosen and not self.place_of(fields[chosen[-1]].box).intersects(self.rect()):
            self._middle = as_rect(fields[chosen[-1]].box).center()
        self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        """About a point of the widget, or else to the chosen field. By 0, to the whole sheet."""
        middle = QRectF(self.rect()).center()
        held = self._share_at(about or middle)
        if about is None and self._chosen:
            held = as_rect(self._fields[self._chosen[-1]].box).center()
        self._zoom = min(max(self._zoom * factor, 1), _LARGEST_ZOOM)
        self._middle = held + self._as_share(middle - (about or middle))
        self.update()

    def place_of(self, box: Box) -> QRectF:
        sheet = self._sheet()
        left, top, right, bottom = np.multiply(box, [sheet.width(), sheet.height()] * 2)
        return QRectF(left, top, right - left, bottom - top).translated(sheet.topLeft())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().well))
            if self._image is None:
                painter.setPen(QColor(colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(PAD, 0, -PAD, 0), flags, self.words)
                return
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self._sheet(), self._for_painting(self._image))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            moved, chosen = self._dragged(), set(self._chosen)
            for at, field in enumerate(self._fields):
                place = self.place_of(moved.get(at, field.box))
                if place.intersects(self.rect()):
                    _paint_field(painter, place, field.name, at in chosen)
            if box := self._being_drawn():
                _paint_field(painter, self.place_of(box), "", True)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Two fingers on a touchpad pan, unless Ctrl is held."""
        touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._pan(QPointF(event.pixelDelta()))
        else:
            self.zoom_by(_WHEEL_ZOOM ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._image is None:
            return
        self._pressed = self._pointer = event.position()
        self._pans = event.button() != Qt.MouseButton.LeftButton
        adds = bool(event.modifiers() & _ADDING)
        self._edges = () if self._pans or adds else self._edges_at(self._pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before, self._pointer = self._pointer, event.position()
        if self._pressed is None:
            self.setCursor(_cursor(self._edges_at(self._pointer)))
        elif self._pans:
            self._pan(self._pointer - before)
        else:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        is_click = self._pressed is not None and not self._pans and self._drag() is None
        box, moved, self._pressed = self._being_drawn(), self._dragged(), None
        if box:
            self.drawn.emit(box)
        elif moved:
            self.reshaped.emit(moved)
        elif is_click:
            at = box_at(self._pointer, [self.place_of(field.box) for field in self._fields])
            kept = self._chosen if event.modifiers() & _ADDING else []
            added = [at] if at >= 0 and at not in kept else []
            self.chosen.emit([each for each in kept if each != at] + added)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS and self._chosen:
            resizes = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            by = QPointF(*_ARROWS[key]) * 2
            self.reshaped.emit(self._shifted(_FAR_EDGES if resizes else _WHOLE, by))
        elif key in _ARROWS:
            self._pan(QPointF(*_ARROWS[key]) * (-4 * PAD))
        elif key in _ZOOM_KEYS:
            self.zoom_by(_ZOOM_KEYS[key])
        else:
            super().keyPressEvent(event)

    def _size(self) -> QSizeF:
        own = QSizeF(self._image.size() if self._image else QSize(1, 1))
        return own.scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio) * self._zoom

    def _sheet(self) -> QRectF:
        """Where the whole picture lies. It is centred until it is larger than the widget."""
        size, corner = self._size(), []
        for side, room, middle in (
            (size.width(), self.width(), self._middle.x()),
            (size.height(), self.height(), self._middle.y()),
        ):
            start = min(max(room / 2 - middle * side, room - side), 0)
            corner.append((room - side) / 2 if side <= room else start)
        return QRectF(QPointF(*corner), size)

    def _as_share(self, by: QPointF) -> QPointF:
        return QPointF(by.x() / self._size().width(), by.y() / self._size().height())

    def _share_at(self, point: QPointF) -> QPointF:
        return self._as_share(point - self._sheet().topLeft())

    def _pan(self, by: QPointF) -> None:
        self._middle = self._share_at(QRectF(self.rect()).center() - by)
        self.update()

    def _for_painting(self, image: QImage) -> QImage:
        """Qt blends only four pixels as it draws, which breaks thin rules in a small view."""
        halvings = int(np.log2(image.width() / (self._size().width() * self.devicePixelRatioF())))
        if halvings < 1:
            return image
        if self._shrunk.width() != (width := image.width() >> halvings):
            self._shrunk = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        return self._shrunk

    def _edges_at(self, point: QPointF) -> Edges:
        """Of the chosen fields: near an edge that edge, and well inside all four."""
        x, y = point.x(), point.y()
        for at in self._chosen:
            place = self.place_of(self._fields[at].box)
            if place.adjusted(-_GRIP, -_GRIP, _GRIP, _GRIP).contains(point):
                depths = x - place.left(), y - place.top(), place.right() - x, place.bottom() - y
                reach = min(_GRIP, place.width() / 4, place.height() / 4)
                edges = tuple(depth < reach for depth in depths)
                return edges if any(edges) else _WHOLE
        return ()

    def _drag(self) -> QPointF | None:
        if self._pressed is None or self._pans:
            return None
        by = self._pointer - self._pressed
        return by if by.manhattanLength() >= QApplication.startDragDistance() / 2 else None

    def _dragged(self) -> dict[int, Box]:
        by = self._drag()
        return self._shifted(self._edges, by) if by is not None and self._edges else {}

    def _being_drawn(self) -> Box | None:
        if self._pressed is None or self._drag() is None or self._edges:
            return None
        place = QRectF(self._pressed, self._pointer).normalized() & self._sheet()
        if min(place.width(), place.height()) < _SMALLEST:
            return None
        start, end = self._share_at(place.topLeft()), self._share_at(place.bottomRight())
        return _on_the_sheet(np.array([start.x(), start.y(), end.x(), end.y()]))

    def _shifted(self, edges: Edges, by: QPointF) -> dict[int, Box]:
        """No box leaves the picture, or turns inside out."""
        boxes = np.array([self._fields[at].box for at in self._chosen])
        share, least = self._as_share(by), self._as_share(QPointF(_SMALLEST, _SMALLEST))
        shift = np.array([share.x(), share.y()])
        if all(edges):
            shift = shift.clip(-boxes[:, :2].min(axis=0), 1 - boxes[:, 2:].max(axis=0))
        else:
            spare = np.maximum(
                (boxes[:, 2:] - boxes[:, :2]).min(axis=0) - (least.x(), least.y()), 0
            )
            shift = shift.clip(np.where(edges[2:], -spare, -1), np.where(edges[:2], spare, 1))
        boxes = boxes + np.tile(shift, 2) * edges
        return dict(zip(self._chosen, map(_on_the_sheet, boxes), strict=True))


def _on_the_sheet(box: np.ndarray) -> Box:
    left, top, right, bottom = box.clip(0, 1).tolist()
    return left, top, right, bottom


def _cursor(edges: Edges) -> Qt.CursorShape:
    shape = Qt.CursorShape
    if not edges or all(edges):
        return shape.SizeAllCursor if edges else shape.CrossCursor
    left, top, right, bottom = edges
    if (left or right) and (top or bottom):
        return shape.SizeFDiagCursor if left == top else shape.SizeBDiagCursor
    return shape.SizeHorCursor if left or right else shape.SizeVerCursor


def _paint_field(painter: QPainter, place: QRectF, name: str, chosen: bool) -> None:
    """In the light theme's colours whatever the theme, since it lies on paper."""
    colour = QColor(LIGHT.series[1] if chosen else LIGHT.accent)
    painter.setPen(QPen(colour, 2.5 if chosen else 1.25))
    painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 28))
    painter.drawRect(place)
    font = painter.font()
    font.setPixelSize(11)
    painter.setFont(font)
    metrics = painter.fontMetrics()
    name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(place.width()))
    if name.strip("…") and place.height() > metrics.height():
        width = min(metrics.horizontalAdvance(name) + TIGHT, place.width())
        tag = QRectF(place.left(), place.top() - metrics.height(), width, metrics.height())
        painter.fillRect(tag, QColor(LIGHT.caution if chosen else LIGHT.accent))
        painter.setPen(QColor(LIGHT.card))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, name)
