"""Neurons' potentials on their way to their thresholds, playable in time."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPen
from PySide6.QtWidgets import QSlider, QWidget

from digitpad.core.figures import Race
from digitpad.gui.theme import GAP, PAD, TIGHT, colours, scaled
from digitpad.gui.widgets.basics import button, column, row
from digitpad.gui.widgets.export import Drawing, Painted, Picture
from digitpad.gui.widgets.pixels import coloured, draw_pixels, write

_TICK_MS, _TICKS = 30, 300  # a whole race plays in nine seconds
_TALLEST_LANE, _CAPTIONS, _SPIKE = 130, 84, 8  # pixels


class _Lanes(Painted):
    """One lane for each neuron, all on one scale, drawn as far as `moment`."""

    figure: Race | None = None
    moment = 0

    def paint(self, painter: QPainter, size: QSize) -> None:
        if (figure := self.figure) is None or not len(figure.images):
            return
        line, count = self.fontMetrics().height(), len(figure.images)
        high = min((size.height() - 3 * line - GAP) / count, scaled(_TALLEST_LANE))
        side, captions = high - GAP, scaled(_CAPTIONS)
        left = side + captions + painter.fontMetrics().horizontalAdvance("−000") + GAP
        heading = f"{figure.y_label}. Dashes are the threshold, and each tick is a spike."
        write(painter, QRectF(0, 0, size.width(), line), heading)
        for index, pixels in enumerate(coloured(figure.images)):
            top = line + TIGHT + index * high
            draw_pixels(painter, QRectF(0, top, side, side), pixels)
            spikes = np.asarray(figure.spikes[index])
            spikes = spikes[spikes <= figure.times[self.moment]]
            texts = [
                *figure.captions[index].split("\n"),
                f"{len(spikes)} spike{'s' * (len(spikes) != 1)}",
            ]
            for number, text in enumerate(texts):
                level = top + side / 2 + (number - len(texts) / 2) * line
                write(painter, QRectF(side, level, captions, line), text, strong=not number)
            lane = QRectF(left, top, size.width() - left - PAD, side)
            self._paint_lane(painter, figure, index, lane, spikes)
        start, end = figure.times[[0, -1]]
        for time in _round_steps(start, end):
            middle = lane.left() + lane.width() * (time - start) / ((end - start) or 1)
            write(painter, QRectF(middle - 30, lane.bottom() + 2, 60, line), f"{time:g}")
        write(painter, QRectF(left, lane.bottom() + 2 + line, lane.width(), line), figure.x_label)

    def _paint_lane(
        self, painter: QPainter, figure: Race, index: int, lane: QRectF, spikes: np.ndarray
    ) -> None:
        theme, threshold, line = colours(), figure.thresholds[index], self.fontMetrics().height()
        low, high = figure.potentials.min(), max(figure.potentials.max(), figure.thresholds.max())
        heights = lane.bottom() - 2, lane.top() + scaled(_SPIKE) + 2
        x, fired = (
            np.interp(times, figure.times[[0, -1]], (lane.left(), lane.right()))
            for times in (figure.times[: self.moment + 1], spikes)
        )
        y = np.interp(figure.potentials[index, : self.moment + 1], (low, high), heights)
        level = float(np.interp(threshold, (low, high), heights))
        painter.fillRect(lane, QColor(theme.well))
        wide = painter.fontMetrics().horizontalAdvance("−000") + GAP
        write(painter, QRectF(lane.left() - wide, level - line / 2, wide, line), f"{threshold:.0f}")
        if lane.bottom() - level > 1.5 * line:
            write(
                painter, QRectF(lane.left() - wide, lane.bottom() - line, wide, line), f"{low:.0f}"
            )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.muted), 1, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(lane.left(), level, lane.right(), level))
        painter.strokePath(pg.arrayToQPath(x, y), QPen(QColor(theme.accent), 1))
        painter.setPen(QPen(QColor(theme.series[1]), 2.5))
        for place in fired.tolist():
            painter.drawLine(QLineF(place, lane.top() + 1, place, level))
        if self.moment < len(figure.times) - 1:
            painter.setPen(QPen(QColor(theme.accent), scaled(7), c=Qt.PenCapStyle.RoundCap))
            painter.drawPoint(QPointF(x[-1], y[-1]))


def _round_steps(start: float, end: float) -> np.ndarray:
    rough = ((end - start) or 1) / 8
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough))
    step = steps[steps >= rough][0]
    return np.arange(np.ceil(start / step), np.floor(end / step) + 1) * step


class RaceView(QWidget, Picture):
    """It shows a new race whole. A slide shows it as far as it has been played."""

    def __init__(self) -> None:
        super().__init__()
        self.lanes = _Lanes("Race")
        self.lanes.setMinimumSize(300, 180)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Time in the race")
        self.play_button = button("Play", self.toggle, tip="Play or pause the race (P)")
        self.play_button.setMinimumWidth(self.fontMetrics().horizontalAdvance("Pause") + 3 * PAD)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(
            lambda: self.slider.setValue(self.slider.value() + self.slider.singleStep())
        )
        self.slider.valueChanged.connect(self._show_moment)
        self.slider.actionTriggered.connect(lambda: self._play(False))
        self.setLayout(column((self.lanes, 1), row(self.play_button, (self.slider, 1))))

    def show_figure(self, figure: Race) -> None:
        self.figure = self.lanes.figure = figure
        self.lanes.setAccessibleName(figure.title)
        last = len(figure.times) - 1
        self.slider.setRange(0, last)
        self.slider.setSingleStep(max(last // _TICKS, 1))
        self.slider.setValue(last)
        self._show_moment(last)

    def toggle(self) -> None:
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._play(not self._timer.isActive())

    def drawing(self, room: QSize) -> Drawing:
        return self.lanes.drawing(room)

    def hideEvent(self, event: QHideEvent) -> None:
        self._play(False)

    def _play(self, playing: bool) -> None:
        if playing:
            self._timer.start()
        else:
            self._timer.stop()
        self.play_button.setText("Pause" if playing else "Play")

    def _show_moment(self, moment: int) -> None:
        self.lanes.moment = moment
        self.lanes.update()
        if moment == self.slider.maximum():
            self._play(False)
