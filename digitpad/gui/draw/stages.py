"""What becomes of the ink on its way to a model."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from digitpad.gui.draw.canvas import Canvas
from digitpad.gui.theme import GAP, PAD, TIGHT, colours
from digitpad.gui.widgets.export import Painted
from digitpad.gui.widgets.pixels import coloured, draw_pixels
from digitpad.ink.framing import GRID16, Framing, Stages

_ARROW = 3 * PAD
_SMALLEST_RULED = 5  # pixels across a cell


def describe_shift(stages: Stages, framing: Framing, centring: bool) -> str:
    if centring and framing.centring != "mass":
        return "This model's digits are centred by their outline, so nothing is shifted."
    down, right = stages.shift
    moves = [
        f"{abs(cells)} cell{'s' * (abs(cells) > 1)} {forwards if cells > 0 else backwards}"
        for cells, forwards, backwards in ((right, "right", "left"), (down, "down", "up"))
        if cells
    ]
    if not centring:
        place = " and ".join(moves) if moves else "in the middle: write it to one side"
        return f"Centring is off, so it lies {place}."
    if not moves:
        return "The centre of mass (the dot) needs no shift."
    return f"The centre of mass moved {' and '.join(moves)}: from the ring to the dot."


class StagesView(Painted):
    """The last picture is the very array that the model gets."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__("The ink, cropped, centred and on the model's grid")
        self.stages: Stages | None = None
        self._framing = GRID16
        self._third = "Centred"
        self._canvas = canvas

    def show_stages(self, stages: Stages | None, framing: Framing, centring: bool) -> None:
        self.stages, self._framing = stages, framing
        self._third = "Centred" if centring else "Not centred"
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(300, 90)

    def paint(self, painter: QPainter, size: QSize) -> None:
        framing, theme = self._framing, colours()
        grid = f"{framing.rows}×{framing.columns}, {'binary' if framing.binary else 'grey'}"
        line = self.fontMetrics().height() + TIGHT
        side = min((size.width() - 3 * _ARROW) // 4, size.height() - line) - 2
        gap = min((size.width() - 4 * side - 2) // 3, 2 * _ARROW)
        left, top = (size.width() - 4 * side - 3 * gap) // 2, (size.height() - side - line) // 2
        tiles = [QRectF(left + index * (side + gap), top, side, side) for index in range(4)]
        for tile, name in zip(tiles, ("Ink", "Cropped", self._third, grid), strict=True):
            painter.fillRect(tile, QColor(theme.well))
            painter.setPen(QColor(theme.muted))
            caption = QRectF(tile.left() - gap / 2, tile.bottom() + TIGHT, side + gap, line)
            painter.drawText(caption, Qt.AlignmentFlag.AlignHCenter, name)
        if self.stages is not None:
            self._paint_stages(painter, self.stages, tiles)
        painter.setPen(QColor(theme.line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRects(tiles)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.muted), 1.5, c=Qt.PenCapStyle.RoundCap))
        for tile in tiles[:-1]:
            tip = QPointF(tile.right() + gap / 2 + 3, tile.center().y())
            painter.drawPolyline([tip + QPointF(-6, -6), tip, tip + QPointF(-6, 6)])

    def _paint_stages(self, painter: QPainter, stages: Stages, tiles: list[QRectF]) -> None:
        inset = [tile.adjusted(GAP, GAP, -GAP, -GAP) for tile in tiles]
        self._canvas.paint_ink(painter, inset[0])
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        cropped = draw_pixels(painter, inset[1], coloured(stages.cropped))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.setPen(QPen(QColor(colours().accent), 1, Qt.PenStyle.DashLine))
        painter.drawRect(cropped)
        centred = draw_pixels(painter, tiles[2], coloured(stages.centred))
        _rule(painter, draw_pixels(painter, tiles[3], coloured(stages.grid)), stages.grid.shape)
        _mark_centre(painter, centred, stages)


def _rule(painter: QPainter, place: QRectF, shape: tuple[int, ...]) -> None:
    rows, columns = shape
    if place.width() / columns >= _SMALLEST_RULED:
        left, top, right, bottom = place.left(), place.top(), place.right(), place.bottom()
        painter.setPen(QColor(128, 136, 152, 70))
        painter.drawLines(
            [QLineF(left, y, right, y) for y in np.linspace(top, bottom, rows + 1).round()]
            + [QLineF(x, top, x, bottom) for x in np.linspace(left, right, columns + 1).round()]
        )


def _mark_centre(painter: QPainter, place: QRectF, stages: Stages) -> None:
    cell, middle = place.width() / stages.centred.shape[1], place.center()
    before = place.topLeft() + QPointF(stages.centre[1] + 0.5, stages.centre[0] + 0.5) * cell
    after = before + QPointF(stages.shift[1], stages.shift[0]) * cell
    painter.setPen(QPen(QColor(colours().accent), 1, Qt.PenStyle.DotLine))
    painter.drawLine(QLineF(place.left(), middle.y(), place.right(), middle.y()))
    painter.drawLine(QLineF(middle.x(), place.top(), middle.x(), place.bottom()))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    mark, radius = QColor(colours().series[1]), max(3.0, place.width() / 40)
    painter.setPen(QPen(mark, 2))
    painter.drawLine(before, after)
    painter.drawEllipse(before, radius, radius)
    painter.setBrush(mark)
    painter.drawEllipse(after, radius, radius)
    painter.restore()
