"""Line, point and bar charts."""

import html
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsView, QWidget

from digitpad.core.figures import Bars, Plot, Series
from digitpad.gui.theme import GAP, PAD, TIGHT, colours, scaled
from digitpad.gui.widgets.chart_labels import SWATCH, Axis, key_places, name_places
from digitpad.gui.widgets.export import Drawing, Picture

_SYMBOLS = "ostdph"  # so that colour is not the only thing that tells series apart
_RESTYLED = (QEvent.Type.StyleChange, QEvent.Type.FontChange, QEvent.Type.DevicePixelRatioChange)
_LONGEST_UPRIGHT = 6  # letters in the name of a bar
_MOST_MARKED = 40  # points on a line
_MOST_SMOOTHED = 400  # past this, wide and antialiased lines take longer than a frame to paint


class ChartView(pg.PlotWidget, Picture):
    """A Plot or Bars. Showing a longer version of the same curve is cheap."""

    figure: Plot | Bars | None = None

    def __init__(self, zoom: float | None = None) -> None:
        """`zoom` is for a chart that is magnified onto a slide, as its pens would not follow."""
        super().__init__(enableMenu=False, axisItems={at: Axis(at) for at in ("left", "bottom")})
        self._zoom = zoom
        self._curves: list[pg.PlotDataItem] = []
        self._whiskers: list[pg.ErrorBarItem] = []
        self._key: list[QRectF] = []
        self._marker = pg.InfiniteLine()
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(160, 110)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        for side in ("left", "bottom"):
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(
                maxTickLevel=1, tickLength=0, tickTextOffset=6, tickFont=self.font()
            )

    def show_figure(self, figure: Plot | Bars) -> None:
        self.ensurePolished()  # for its font
        before, self.figure = self.figure, figure
        if isinstance(figure, Plot) and _same_frame(before, figure):
            for index, (curve, series) in enumerate(zip(self._curves, figure.series, strict=True)):
                curve.setData(*_points(series), **self._look(figure, series, index))
            self.viewport().update()  # for its marks
            self.getViewBox().updateAutoRange()  # left to the painting, it would paint twice
        else:
            self.mark(None)
            self._rebuild()

    def mark(self, x: float | None) -> None:
        """A vertical line at x, such as the step of a replay; None takes it away."""
        self._marker.setVisible(x is not None)
        self._marker.setValue(x or 0)

    def drawing(self, room: QSize) -> Drawing:
        def paint(painter: QPainter) -> None:
            assert self.figure is not None
            twin = ChartView(painter.transform().m11())
            twin.resize(room)
            twin.show_figure(self.figure)
            twin.mark(None if not self._marker.isVisible() else self._marker.value())
            twin.grab()  # an axis finds out how wide it must be by being painted
            for curve in twin._curves:
                curve.scatter.setExportMode(True, {})  # as shapes, rather than cached pictures
            QWidget.render(twin, painter, QPoint())
            twin.deleteLater()

        return room, paint

    def event(self, event: QEvent) -> bool:
        if event.type() in _RESTYLED and self.figure is not None:
            self._rebuild()
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # so that a page of figures scrolls under the pointer

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.figure is not None:
            self._make_room_for_key()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.figure is None:
            return
        painter.setFont(self.font())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if _is_named_points(self.figure):
            self._name_points(painter, self.figure)
        if isinstance(self.figure, Plot):
            self._paint_marks(painter, self.figure)
        for index, (series, place) in enumerate(zip(self.figure.series, self._key, strict=False)):
            painter.setPen(QColor(colours().text))
            painter.drawText(place.adjusted(scaled(SWATCH), 0, 0, 0), series.name)
            painter.save()
            painter.translate(place.left() + scaled(5), place.center().y())
            symbol = "s" if isinstance(self.figure, Bars) else _symbol(index)
            drawSymbol(painter, symbol, scaled(9), pg.mkPen(None), pg.mkBrush(_colour(index)))
            painter.restore()

    def _paint_marks(self, painter: QPainter, figure: Plot) -> None:
        box, metrics = self.getViewBox(), self.fontMetrics()
        area = box.sceneBoundingRect()
        for index, (x, name) in enumerate(figure.marks):
            left = box.mapViewToScene(QPointF(np.log10(x) if figure.log_x else x, 0)).x()
            painter.setPen(QPen(QColor(colours().text), 1, Qt.PenStyle.DotLine))
            painter.drawLine(QPointF(left, area.top()), QPointF(left, area.bottom()))
            wide = metrics.horizontalAdvance(name) + GAP
            start = left + GAP / 2 if left + wide < area.right() else left - wide + GAP / 2
            painter.drawText(QPointF(start, area.top() + (index + 1) * metrics.height()), name)

    def _name_points(self, painter: QPainter, figure: Plot | Bars) -> None:
        box = self.getPlotItem().getViewBox()
        placed = zip(figure.series, (curve.getData() for curve in self._curves), strict=True)
        known = [(each.name, x[0], y[0]) for each, (x, y) in placed if np.isfinite(x + y).all()]
        names = [name for name, _, _ in known]
        points = [box.mapViewToScene(QPointF(x, y)) for _, x, y in known]
        whiskers = [bar.sceneBoundingRect() for bar in self._whiskers]
        places = name_places(names, points, whiskers, self.fontMetrics(), box.sceneBoundingRect())
        for name, point, place in zip(names, points, places, strict=True):
            if abs(place.center().y() - point.y()) > place.height() / 2:
                painter.setPen(QColor(colours().line))
                near = place.left() if place.left() > point.x() else place.right()
                painter.drawLine(point, QPointF(near, place.center().y()))
            painter.setPen(QColor(colours().text))
            painter.drawText(place.adjusted(0, 0, 2, 0), name)

    def _make_room_for_key(self) -> None:
        assert self.figure is not None
        names = [series.name for series in self.figure.series]
        scattered = isinstance(self.figure, Plot) and not self.figure.joined
        keyed = (len(names) > 1 or scattered) and not _is_named_points(self.figure)
        self._key = key_places(names, self.fontMetrics(), self.width()) if keyed else []
        above = self._key[-1].bottom() if self._key else 0
        self.getPlotItem().layout.setContentsMargins(0, above + GAP, PAD, TIGHT)

    def _rebuild(self) -> None:
        figure, theme = self.figure, colours()
        assert figure is not None
        self.clear()
        self._curves, self._whiskers = [], []
        self.setRange(xRange=(0, 1), yRange=(0, 1))  # a lone point would keep the last width
        self.setAccessibleName(figure.title)
        self.setBackground(theme.card)
        lying, small = _is_lying(figure), QFont(self.font())
        small.setPixelSize(self.fontInfo().pixelSize() - 1)
        sides = ("left", "bottom") if lying else ("bottom", "left")
        for side, text in zip(sides, (figure.x_label, figure.y_label), strict=True):
            axis = self.getAxis(side)
            axis.setPen(theme.line)
            axis.setTickPen(theme.muted)
            axis.setTextPen(theme.muted)
            axis.setLabel(html.escape(text), color=theme.muted)
            axis.label.setFont(small)
            axis.setTickFont(small)
            axis.setTicks(None)
        if isinstance(figure, Bars):
            self.getAxis(sides[0]).setTicks([list(enumerate(figure.categories))])
        longest = self.fontMetrics().horizontalAdvance(
            max(_categories(figure), key=len, default="")
        )
        room = longest + PAD + bool(figure.x_label) * (self.fontMetrics().height() + GAP)
        self.getAxis("left").setWidth(room if lying else None)
        below = 1 + bool(figure.y_label if lying else figure.x_label)
        self.getAxis("bottom").setHeight(below * self.fontMetrics().height() + scaled(GAP))
        self.invertY(lying)
        self.getViewBox().setDefaultPadding(0.1 if _is_named_points(figure) else 0.02)
        self.showGrid(x=lying, y=not lying, alpha=0.15)
        self.setLogMode(x=isinstance(figure, Plot) and figure.log_x)
        for index, series in enumerate(figure.series):
            if isinstance(figure, Plot):
                self._add_points(figure, series, index)
            else:
                self._add_bars(figure, series, index)
        self._marker.setPen(self._pen(theme.muted, style=Qt.PenStyle.DashLine))
        self.addItem(self._marker, ignoreBounds=True)
        self._make_room_for_key()
        self.enableAutoRange()

    def _add_points(self, figure: Plot, series: Series, index: int) -> None:
        x, y = _points(series)
        self._curves.append(self.plot(x, y, **self._look(figure, series, index)))
        self._add_spread(np.log10(x) if figure.log_x else x, series, _colour(index))

    def _add_bars(self, figure: Bars, series: Series, index: int) -> None:
        share, lying = 0.8 / len(figure.series), _is_lying(figure)
        at = np.arange(len(series.y)) - 0.4 + (index + 0.5) * share
        lengths, thick = np.nan_to_num(np.asarray(series.y, dtype=float)), 0.9 * share
        names = ("y", "x0", "width", "height") if lying else ("x", "y0", "height", "width")
        shape = dict(zip(names, (at, 0, lengths, thick), strict=True))
        self.addItem(pg.BarGraphItem(**shape, brush=_colour(index), pen=pg.mkPen(None)))
        self._add_spread(at, series, colours().text, lying)

    def _add_spread(self, at: np.ndarray, series: Series, colour: str, lying: bool = False) -> None:
        if series.spread is not None and len(at):
            values = at, np.nan_to_num(series.y), 2 * np.nan_to_num(series.spread)
            shape = dict(
                zip(("y", "x", "width") if lying else ("x", "y", "height"), values, strict=True)
            )
            self._whiskers.append(pg.ErrorBarItem(**shape, pen=self._pen(colour)))
            self.addItem(self._whiskers[-1])

    def _pen(self, colour: str, width: float = 1, **style: object) -> object:
        dots = self._zoom or self.devicePixelRatioF()  # its width is in the device's own pixels
        return pg.mkPen(colour, width=scaled(width * dots), **style)

    def _look(self, figure: Plot, series: Series, index: int) -> dict[str, object]:
        colour, smooth = _colour(index), len(series.y) <= _MOST_SMOOTHED
        marked = not figure.joined or len(series.y) <= _MOST_MARKED
        pen = self._pen(colour, 2) if smooth or self._zoom else pg.mkPen(colour)
        return {
            "pen": pen if figure.joined else None,
            "antialias": smooth,
            "connect": "finite",
            "symbol": _symbol(index) if marked else None,
            "symbolSize": scaled(11 if len(series.y) == 1 else 6 if figure.joined else 5),
            "symbolBrush": colour,
            "symbolPen": None,
        }


def _categories(figure: Plot | Bars) -> Sequence[str]:
    return figure.categories if isinstance(figure, Bars) else ()


def _is_lying(figure: Plot | Bars) -> bool:
    """Bars with long names lie on their side, where every name has room."""
    return any(len(name) > _LONGEST_UPRIGHT for name in _categories(figure))


def _is_named_points(figure: Plot | Bars) -> bool:
    single = all(len(series.y) == 1 for series in figure.series)
    return isinstance(figure, Plot) and not figure.joined and single


def _symbol(index: int) -> str:
    return _SYMBOLS[index % len(_SYMBOLS)]


def _same_frame(before: Plot | Bars | None, after: Plot) -> bool:
    """Whether only the points differ."""

    def frame(plot: Plot) -> tuple[object, ...]:
        names = [series.name for series in plot.series]
        return plot.title, plot.x_label, plot.y_label, plot.log_x, names

    return (
        isinstance(before, Plot)
        and frame(before) == frame(after)
        and all(series.spread is None for series in (*before.series, *after.series))
    )


def _colour(index: int) -> str:
    return colours().series[index % len(colours().series)]


def _points(series: Series) -> tuple[np.ndarray, np.ndarray]:
    y = np.asarray(series.y, dtype=float)
    return np.asarray(series.x, dtype=float) if len(series.x) else np.arange(len(y)) + 1.0, y
