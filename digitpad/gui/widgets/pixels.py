"""Arrays as pictures with captions, in the theme's colours."""

from functools import cache

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from digitpad.gui.theme import colours

_GLOW = "#d6f0ff", "#58b0f0", "#2f5fc0", "#0d1030", "#a02f7c", "#f7862e", "#fff3b0"


@cache
def _ramp(stops: tuple[str, ...]) -> np.ndarray:
    """255 opaque colours, so that the middle one is exactly the middle stop."""
    channels = np.array([QColor(stop).getRgb() for stop in stops]).T
    along = np.linspace(0, len(stops) - 1, 255)
    red, green, blue, alpha = (
        np.interp(along, range(len(stops)), channel).round().astype(np.uint32)
        for channel in channels
    )
    return alpha << 24 | red << 16 | green << 8 | blue


def coloured(images: np.ndarray, signed: bool = False) -> np.ndarray:
    """32-bit colours for ink from 0 to 1. A signed picture is scaled by its own largest value."""
    theme = colours()
    stops: tuple[str, ...] = (theme.well, theme.ink)
    if signed:
        peaks = np.abs(images).max(axis=(-2, -1), keepdims=True)
        images = 0.5 + images / (2 * np.where(peaks > 0, peaks, 1))
        stops = (theme.series[0], theme.well, theme.series[1])
    return _on_ramp(images, stops)


def glowing(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """Activity as light on a dark ground, in either theme. Below zero it glows blue."""
    peak = max(high, -low) or 1
    return _on_ramp(0.5 + values / (2 * peak), _GLOW)


def _on_ramp(images: np.ndarray, stops: tuple[str, ...]) -> np.ndarray:
    levels = np.clip(np.nan_to_num(images * np.float32(254) + 0.5), 0, 254)
    return _ramp(stops)[levels.astype(np.uint8, order="C")]


def fitted(size: QSizeF, area: QRectF) -> QRectF:
    """The largest rectangle of that shape in the middle of an area."""
    place = QRectF(area.topLeft(), size.scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(area.center())
    return place


def draw_pixels(painter: QPainter, area: QRectF, pixels: np.ndarray) -> QRectF:
    """Paint one `coloured` picture as large as fits in the middle of an area. Returns where."""
    rows, columns = pixels.shape
    place = fitted(QSizeF(columns, rows), area)
    image = QImage(pixels.data, columns, rows, 4 * columns, QImage.Format.Format_RGB32)
    if painter.paintEngine().type() == painter.paintEngine().Type.SVG:
        image = image.scaled(place.size().toSize() * 2)  # or a viewer would blur the pixels
    painter.drawImage(place, image)
    return place


def write(painter: QPainter, area: QRectF, text: str, strong: bool = False) -> None:
    """One centred line of a caption, cut short if it must be."""
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    painter.setFont(font)
    painter.setPen(QColor(colours().text if strong else colours().muted))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
