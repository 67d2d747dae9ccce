"""A sweep's plot, whose points can be clicked."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from digitpad.core.figures import Plot
from digitpad.gui.theme import GAP, colours, scaled
from digitpad.gui.widgets.charts import ChartView


class SweepChart(ChartView):
    """The chosen value is lit in the window, and not on a slide."""

    picked = Signal(int)  # the place of a point in each series
    chosen = -1

    def __init__(self) -> None:
        super().__init__()
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def light(self, point: int) -> None:
        self.chosen = point
        self.viewport().update()

    def place(self, point: int) -> QPointF:
        """A spot in the widget on the line through one value."""
        assert self.figure is not None
        box, along = self.getViewBox(), float(point)
        if isinstance(self.figure, Plot):
            x = self.figure.series[0].x[point]
            along = np.log10(x) if self.figure.log_x else x
        spot, middle = box.mapViewToScene(QPointF(along, along)), box.sceneBoundingRect().center()
        return QPointF(middle.x(), spot.y()) if box.yInverted() else QPointF(spot.x(), middle.y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.figure is not None and event.button() == Qt.MouseButton.LeftButton:
            points = range(len(self.figure.series[0].y))
            away = [(self.place(point) - event.position()).manhattanLength() for point in points]
            self.picked.emit(int(np.argmin(away)))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.figure is not None and 0 <= self.chosen < len(self.figure.series[0].y):
            band, glow = self.getViewBox().sceneBoundingRect(), QColor(colours().accent)
            (band.setHeight if self.getViewBox().yInverted() else band.setWidth)(scaled(2 * GAP))
            band.moveCenter(self.place(self.chosen))
            glow.setAlphaF(0.14)
            painter.fillRect(band, glow)
        super().drawForeground(painter, rect)
