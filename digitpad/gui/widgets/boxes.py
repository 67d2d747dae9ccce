"""A box round each character that was read, on the canvas or over a picture."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from digitpad.gui.theme import GAP, TIGHT, colours
from digitpad.reading.numbers.result import Box, Character, Number


def as_rect(box: Box) -> QRectF:
    return QRectF(QPointF(*box[:2]), QPointF(*box[2:]))


def box_at(point: QPointF, places: list[QRectF]) -> int:
    """Of the boxes that hold a point, the one whose middle is nearest; -1 if there is none."""
    holding = [index for index, place in enumerate(places) if place.contains(point)]
    return min(holding, key=lambda at: (places[at].center() - point).manhattanLength(), default=-1)


def paint_box(painter: QPainter, place: QRectF, character: Character, chosen: bool = False) -> None:
    """An unsure character has a broken line and a question mark, as well as its own colour."""
    theme = colours()
    colour = QColor(theme.accent if character.sure else theme.caution)
    line = Qt.PenStyle.SolidLine if character.sure else Qt.PenStyle.DashLine
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, 3 if chosen else 1.5, line))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(place, TIGHT, TIGHT)
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    text, metrics = character.text + ("" if character.sure else "?"), painter.fontMetrics()
    tag = QRectF(0, 0, metrics.horizontalAdvance(text) + 2 * TIGHT, metrics.height() + 2)
    tag.moveTo(place.center().x() - tag.width() / 2, max(place.top() - tag.height(), 0))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(tag, TIGHT, TIGHT)
    painter.setPen(QColor(theme.card))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)


def paint_brace(painter: QPainter, place: QRectF, number: Number, bottom: float) -> None:
    """A line under the characters of one number, with what it reads; never past `bottom`."""
    theme, line = colours(), painter.fontMetrics().height()
    level = min(place.bottom() + GAP, bottom - line - TIGHT)
    ends = QPointF(place.left(), level), QPointF(place.right(), level)
    up = QPointF(0, TIGHT)
    painter.setPen(QPen(QColor(theme.muted if number.sure else theme.caution), 1.5))
    painter.drawPolyline([ends[0] - up, *ends, ends[1] - up])
    below = QRectF(ends[0], ends[1] + QPointF(0, line + TIGHT))
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
    painter.drawText(below, flags, number.text + ("" if number.sure else "?"))
