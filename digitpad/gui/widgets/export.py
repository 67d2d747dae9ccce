"""A figure as a slide: titled, and the same size however large its card is."""

import textwrap
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.core.files import replacing
from digitpad.gui.theme import colours, scaled

Drawing = tuple[QSize, Callable[[QPainter], None]]
"""The size of a whole figure, and what paints it."""

_SLIDE = QSize(1920, 1080)
_MARGIN, _TITLE, _SUBJECT = 56, 48, 28  # pixels of the slide
_LETTERS = 120  # in a line of the subject
_LAID_OUT = 800  # a figure is arranged as for a card this wide, and then magnified


class Picture:
    """A view that can go on a slide."""

    file_kinds = "PNG picture (*.png);;SVG drawing (*.svg)"

    def drawing(self, room: QSize) -> Drawing:
        """The figure in that much room, or in more if it must."""

        def paint(painter: QPainter) -> None:
            assert isinstance(self, QWidget)
            size = self.size()
            self.resize(room)
            QWidget.render(self, painter, QPoint())
            self.resize(size)

        return room, paint


class Painted(QWidget, Picture):
    """A view that paints itself at any size, for the screen and for a slide alike."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paint(self, painter: QPainter, size: QSize) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter, self.size())

    def drawing(self, room: QSize) -> Drawing:
        def paint(painter: QPainter) -> None:
            painter.setFont(self.font())
            self.paint(painter, room)

        return room, paint


class Slide:
    """It is taller than a screen only for a figure that needs to be."""

    def __init__(self, view: Picture, font: QFont, title: str, *subjects: str) -> None:
        self._font = font
        below = (textwrap.wrap(each, _LETTERS, max_lines=3, placeholder="…") for each in subjects)
        self._lines = [(title, _TITLE), *((line, _SUBJECT) for lines in below for line in lines)]
        self._top = _MARGIN + sum(3 * size // 2 for _, size in self._lines)
        room = _SLIDE - QSize(2 * _MARGIN, self._top + _MARGIN)
        size, self._paint_figure = view.drawing(room * scaled(_LAID_OUT) / room.width())
        self._zoom = room.width() / size.width()
        overflow = round((size.height() - 1) * self._zoom) - room.height()
        self._size = _SLIDE + QSize(0, max(overflow, 0))

    def image(self) -> QImage:
        image = QImage(self._size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self._paint(painter)
        return image

    def save(self, path: Path) -> None:
        if path.suffix.lower() == ".svg":
            _save(path, self._write_svg)
        else:
            save_png(self.image(), path)

    def _write_svg(self, buffer: QBuffer) -> None:
        svg = QSvgGenerator()
        svg.setOutputDevice(buffer)
        svg.setSize(self._size)
        svg.setViewBox(QRect(QPoint(), self._size))
        with QPainter(svg) as painter:
            self._paint(painter)

    def _paint(self, painter: QPainter) -> None:
        theme, top = colours(), 3 * _MARGIN // 4
        painter.fillRect(QRect(QPoint(), self._size), QColor(theme.card))
        painter.save()
        for text, size in self._lines:
            font = QFont(self._font)
            font.setPixelSize(size)
            font.setBold(size == _TITLE)
            painter.setFont(font)
            painter.setPen(QColor(theme.text if size == _TITLE else theme.muted))
            line = QRect(_MARGIN, top, _SLIDE.width() - 2 * _MARGIN, 3 * size // 2)
            fitting = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, line.width()
            )
            painter.drawText(line, fitting)
            top += line.height()
        painter.restore()
        painter.translate(_MARGIN, self._top)
        painter.scale(self._zoom, self._zoom)
        self._paint_figure(painter)


def save_png(image: QImage, path: Path) -> None:
    _save(path, lambda buffer: image.save(buffer, "PNG"))  # type: ignore[call-overload]


def _save(path: Path, write: Callable[[QBuffer], object]) -> None:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    with replacing(path) as file:
        file.write(buffer.data().data())
