"""Line, point and bar charts."""

import html
from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsView

from digitpad.gui.theme import colours
from digitpad.gui.widgets.export import Picture
from digitpad.lab.figures import Bars, Plot, Series

_SYMBOLS = "ostd+x"  # so that colour is not the only thing that tells series apart
_MOST_MARKED = 40  # points on a line
_MOST_SMOOTHED = 400  # past this, wide and antialiased lines take longer than a frame to paint


class _Axis(pg.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            return [f"{10**value:,.6g}" for value in values]
        largest = max(map(abs, values), default=0)
        unit, suffix = (1e6, "M") if largest >= 1e6 else (1e3, "k") if largest >= 1e4 else (1, "")
        return [f"{round(value / unit, 9):,.6g}{suffix}" if value else "0" for value in values]


class ChartView(pg.PlotWidget, Picture):
    """A Plot or Bars. Showing a longer version of the same curve is cheap."""

    figure: Plot | Bars | None = None

    def __init__(self) -> None:
        super().__init__(enableMenu=False, axisItems={at: _Axis(at) for at in ("left", "bottom")})
        self._curves: list[pg.PlotDataItem] = []
        self._legend = self.addLegend(offset=(-4, 4))
        self._marker = pg.InfiniteLine()
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(160, 110)
        self.showGrid(y=True, alpha=0.15)
        self.getPlotItem().layout.setContentsMargins(0, 6, 10, 0)
        for side in ("left", "bottom"):
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(maxTickLevel=1, tickLength=0, tickTextOffset=6)

    def show_figure(self, figure: Plot | Bars) -> None:
        before, self.figure = self.figure, figure
        if isinstance(figure, Plot) and _same_frame(before, figure):
            for index, (curve, series) in enumerate(zip(self._curves, figure.series, strict=True)):
                curve.setData(*_points(series), **_look(figure, series, index))
        else:
            self._rebuild()

    def mark(self, x: float | None) -> None:
        """A vertical line at x, such as the step of a replay; None takes it away."""
        self._marker.setVisible(x is not None)
        self._marker.setValue(x or 0)

    def drawing(self) -> tuple[QSize, Callable[[QPainter], None]]:
        whole = self.viewport().rect()
        return whole.size(), lambda to: QGraphicsView.render(self, to, QRectF(whole), whole)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.figure is not None:
            self._rebuild()
        super().changeEvent(event)

    def _rebuild(self) -> None:
        figure, theme = self.figure, colours()
        assert figure is not None
        self.clear()
        self._curves = []
        self.setAccessibleName(figure.title)
        self.setBackground(theme.card)
        for side, text in (("bottom", figure.x_label), ("left", figure.y_label)):
            axis = self.getAxis(side)
            axis.setPen(theme.line)
            axis.setTickPen(theme.muted)
            axis.setTextPen(theme.muted)
            axis.setLabel(html.escape(text), color=theme.muted)
            axis.setTicks(None)
        self.setLogMode(x=isinstance(figure, Plot) and figure.log_x)
        self._legend.setLabelTextColor(theme.text)
        self._legend.setBrush(pg.mkBrush(f"{theme.card}d0"))
        self._legend.setColumnCount(1 + (len(figure.series) - 1) // 6 or 1)
        self._legend.setVisible(len(figure.series) > 1)
        for index, series in enumerate(figure.series):
            if isinstance(figure, Plot):
                self._add_points(figure, series, index)
            else:
                self._add_bars(figure, series, index)
        self._marker.setPen(pg.mkPen(theme.muted, style=Qt.PenStyle.DashLine))
        self.addItem(self._marker, ignoreBounds=True)
        self.mark(None)
        self.enableAutoRange()

    def _add_points(self, figure: Plot, series: Series, index: int) -> None:
        x, y = _points(series)
        look = _look(figure, series, index)
        self._curves.append(self.plot(x, y, name=html.escape(series.name), **look))
        self._add_spread(np.log10(x) if figure.log_x else x, series, _colour(index))

    def _add_bars(self, figure: Bars, series: Series, index: int) -> None:
        width = 0.8 / len(figure.series)
        x = np.arange(len(series.y)) - 0.4 + (index + 0.5) * width
        heights = np.nan_to_num(np.asarray(series.y, dtype=float))
        bars = pg.BarGraphItem(
            x=x, height=heights, width=0.9 * width, brush=_colour(index), pen=pg.mkPen(None)
        )
        self.addItem(bars)
        self._legend.addItem(bars, html.escape(series.name))
        self.getAxis("bottom").setTicks([list(enumerate(figure.categories))])
        self._add_spread(x, series, colours().muted)

    def _add_spread(self, x: np.ndarray, series: Series, colour: str) -> None:
        if series.spread is not None and len(x):
            y, spread = np.nan_to_num(series.y), np.nan_to_num(series.spread)
            self.addItem(pg.ErrorBarItem(x=x, y=y, height=2 * spread, pen=pg.mkPen(colour)))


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


def _look(figure: Plot, series: Series, index: int) -> dict[str, object]:
    colour, smooth = _colour(index), len(series.y) <= _MOST_SMOOTHED
    marked = not figure.joined or len(series.y) <= _MOST_MARKED
    return {
        "pen": pg.mkPen(colour, width=2 if smooth else 1) if figure.joined else None,
        "antialias": smooth,
        "connect": "finite",
        "symbol": _SYMBOLS[index % len(_SYMBOLS)] if marked else None,
        "symbolSize": 6 if figure.joined else 11 if len(series.y) <= _MOST_MARKED else 4,
        "symbolBrush": colour,
        "symbolPen": None,
    }
