"""Copying and saving what a view shows."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from digitpad.core.files import replacing
from digitpad.gui.theme import colours

_PNG_SCALE = 2  # sharp on a slide


def save_png(image: QImage, path: Path) -> None:
    _save(path, lambda buffer: image.save(buffer, "PNG"))  # type: ignore[call-overload]


def _save(path: Path, write: Callable[[QBuffer], object]) -> None:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    with replacing(path) as file:
        file.write(buffer.data().data())


class Picture:
    """A view that copies as a picture, and saves as PNG or SVG."""

    file_kinds = "PNG picture (*.png);;SVG drawing (*.svg)"

    def drawing(self) -> tuple[QSize, Callable[[QPainter], None]]:
        """The size of the whole figure, and what paints it."""
        raise NotImplementedError

    def copy(self) -> None:
        QGuiApplication.clipboard().setImage(self._image())

    def save(self, path: Path) -> None:
        if path.suffix.lower() == ".svg":
            _save(path, self._write_svg)
        else:
            save_png(self._image(), path)

    def _image(self) -> QImage:
        size, paint = self.drawing()
        image = QImage(size * _PNG_SCALE, QImage.Format.Format_RGB32)
        image.fill(QColor(colours().card))
        with QPainter(image) as painter:
            painter.scale(_PNG_SCALE, _PNG_SCALE)
            paint(painter)
        return image

    def _write_svg(self, buffer: QBuffer) -> None:
        size, paint = self.drawing()
        svg, whole = QSvgGenerator(), QRect(0, 0, size.width(), size.height())
        svg.setOutputDevice(buffer)
        svg.setSize(size)
        svg.setViewBox(whole)
        with QPainter(svg) as painter:
            painter.fillRect(whole, QColor(colours().card))
            paint(painter)
