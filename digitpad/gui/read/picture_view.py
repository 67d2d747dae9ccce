"""A picture with what was read from it. Dragging marks a part to read."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QTransform,
)
from PySide6.QtWidgets import QApplication, QWidget

from digitpad.gui.theme import PAD, TIGHT, colours
from digitpad.gui.widgets.boxes import as_rect, box_at, paint_box
from digitpad.gui.widgets.pixels import fitted
from digitpad.reading.numbers.result import Box, Character

_SHADE = QColor(0, 0, 0, 110)
_WORTH_A_CLOSE_UP = 0.05  # a digit's height, as a share of the picture's longer side


class PictureView(QWidget):
    dragged = Signal(object)  # a Box, in the full picture's pixels
    picked = Signal(int)  # a click in the box of this character

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Picture")
        self.setMinimumSize(240, 160)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.characters: Sequence[Character] = ()
        self._within: Box | None = None
        self._image: QImage | None = None
        self._scaled = QImage()
        self._whole = QRectF()
        self._words = ""
        self._drag: list[QPointF] = []

    def show_picture(self, pixels: np.ndarray, size: tuple[int, int]) -> None:
        """`pixels` are RGB, and may be a reduced copy of a picture of `size`."""
        rows, columns, _ = pixels.shape
        data = np.ascontiguousarray(pixels).data
        self._image = QImage(data, columns, rows, 3 * columns, QImage.Format.Format_RGB888).copy()
        self._whole = QRectF(0, 0, *size)
        self._renew()

    def show_words(self, words: str) -> None:
        self._image, self._words, self._drag = None, words, []
        self._renew()

    def show_reading(self, characters: Sequence[Character], within: Box | None) -> None:
        self.characters, self._within = characters, within
        self._renew()

    def in_sight(self) -> QRectF:
        """The part of the full picture that is shown."""
        return self._whole

    def placing(self) -> QTransform:
        """From the full picture's pixels to the widget's."""
        room = QRectF(self.rect()).adjusted(PAD, 2 * PAD, -PAD, -PAD)
        part = self.in_sight()
        place = fitted(part.size(), room)
        scale = place.width() / part.width()
        shift = place.topLeft() - part.topLeft() * scale
        return QTransform(scale, 0, 0, scale, shift.x(), shift.y())

    def box_places(self) -> list[QRectF]:
        return [self.placing().mapRect(as_rect(each.box)) for each in self.characters]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._image is not None and event.button() == Qt.MouseButton.LeftButton:
            self._drag = [event.position()] * 2

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag[1] = event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._drag or event.button() != Qt.MouseButton.LeftButton:
            return
        marked, self._drag = QRectF(self._drag[0], event.position()).normalized(), []
        self.update()
        if min(marked.width(), marked.height()) >= QApplication.startDragDistance():
            part = self.placing().inverted()[0].mapRect(marked).intersected(self.in_sight())
            if not part.isEmpty():
                whole = QRectF(part.toAlignedRect())
                self.dragged.emit((whole.left(), whole.top(), whole.right(), whole.bottom()))
        elif (box := box_at(event.position(), self.box_places())) >= 0:
            self.picked.emit(box)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().well))
            if self._image is None:
                painter.setPen(QColor(colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(PAD, 0, -PAD, 0), flags, self._words)
                return
            place = self.placing().mapRect(self.in_sight())
            size = (place.size() * self.devicePixelRatioF()).toSize()
            if self._scaled.size() != size:
                smooth = Qt.TransformationMode.SmoothTransformation
                reduced = self._image.width() / self._whole.width()
                part = QTransform.fromScale(reduced, reduced).mapRect(self.in_sight()).toRect()
                self._scaled = self._image.copy(part & self._image.rect()).scaled(size, mode=smooth)
            painter.drawImage(place, self._scaled)
            self._shade_the_rest(painter, place)
            self._mark_characters(painter)

    def _mark_characters(self, painter: QPainter) -> None:
        """Tags would bury digits that are smaller than they are, so those get a bare outline."""
        places = self.box_places()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        tagged = any(place.height() >= self.fontMetrics().height() for place in places)
        for place, character in zip(places, self.characters, strict=True):
            if tagged:
                painter.setPen(QPen(QColor(colours().card), 4))  # so that it shows on any paper
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(place, TIGHT, TIGHT)
                paint_box(painter, place, character)
            else:
                painter.setPen(QColor(colours().accent if character.sure else colours().caution))
                painter.drawRect(place)

    def _renew(self) -> None:
        self._scaled = QImage()
        self.update()

    def _shade_the_rest(self, painter: QPainter, place: QRectF) -> None:
        if self._drag and self._drag[0] != self._drag[1]:
            part = QRectF(*self._drag).normalized()
        elif self._within:
            part = self.placing().mapRect(as_rect(self._within))
        else:
            return
        rest = QPainterPath()
        rest.addRect(place)
        rest.addRect(part.intersected(place))
        painter.fillPath(rest, _SHADE)
        painter.setPen(QPen(QColor(colours().accent), 2))
        painter.drawRect(part.intersected(place))


class CloseUp(PictureView):
    """What was read and its surroundings. Hidden unless that is a small part of the picture."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Close-up")
        self.setMinimumHeight(80)
        self.hide()

    def in_sight(self) -> QRectF:
        """With room at both ends for a digit that was missed."""
        if not self.characters:
            return self._whole
        boxes, height = np.array([each.box for each in self.characters]), self._digit_height()
        part = as_rect((*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)))
        return part.adjusted(-2 * height, -height / 2, 2 * height, height / 2) & self._whole

    def _digit_height(self) -> float:
        return max((each.box[3] - each.box[1] for each in self.characters), default=0)

    def _renew(self) -> None:
        super()._renew()
        whole, part = self._whole, self.in_sight()
        small = self._digit_height() < _WORTH_A_CLOSE_UP * max(whole.width(), whole.height())
        self.setVisible(
            self._image is not None and small and 0 < part.height() < whole.height() / 4
        )
