"""The few pictures that decided an answer, each with a bar for how much it counted."""

import math

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter

from digitpad.core.figures import Evidence
from digitpad.gui.theme import GAP, PAD, TIGHT, blend, colours, scaled
from digitpad.gui.widgets.export import Painted
from digitpad.gui.widgets.pixels import coloured, draw_pixels, write

_LARGEST, _BAR, _NARROWEST = 190, 7, 76  # pixels
_SAMPLE_SHARE = 0.17  # of the width


class EvidenceView(Painted):
    def __init__(self) -> None:
        super().__init__("Evidence")
        self.figure = Evidence("", np.zeros((0, 1, 1)), (), (), "")
        self.sample: np.ndarray | None = None  # what was asked about, to stand on the left
        self.setMinimumSize(300, 200)

    def show_figure(self, figure: Evidence) -> None:
        self.figure = figure
        self.setAccessibleName(figure.title)
        pairs = zip(figure.captions, figure.weights, strict=True)
        described = (f"{caption}: {weight:{figure.weight_format}}" for caption, weight in pairs)
        self.setAccessibleDescription("; ".join(described))
        self.update()

    def paint(self, painter: QPainter, size: QSize) -> None:
        figure, line = self.figure, self.fontMetrics().height()
        area = QRectF(0, 0, size.width(), size.height() - line - TIGHT)
        if self.sample is not None:
            side = _SAMPLE_SHARE * size.width()
            square = QRectF(0, area.center().y() - side / 2 - line, side, side)
            draw_pixels(painter, square, coloured(self.sample))
            write(painter, QRectF(0, square.bottom() + 2, side, line), "This drawing", strong=True)
            area.setLeft(side + 2 * PAD)
            painter.setPen(QColor(colours().line))
            painter.drawLine(round(side) + PAD, 0, round(side) + PAD, size.height())
        if not (count := len(figure.images)):
            return
        captions = [caption.split("\n") for caption in figure.captions]
        below = (max(map(len, captions)) + 1) * line + scaled(_BAR) + TIGHT + PAD

        def side_with(across: int) -> float:
            high = area.height() / math.ceil(count / across) - below
            return min(area.width() / across - PAD, high, scaled(_LARGEST))

        across = max(range(count, 0, -1), key=side_with)
        down, side = math.ceil(count / across), max(side_with(across), 8)
        across = math.ceil(count / down)
        wide = min(area.width() / across, max(side, scaled(_NARROWEST)) + 3 * PAD)
        top = area.center().y() - down * (side + below) / 2
        for index, pixels in enumerate(coloured(figure.images, figure.signed)):
            left = area.center().x() + (index % across - across / 2) * wide
            cell = QRectF(left, top + index // across * (side + below), wide, side)
            draw_pixels(painter, cell, pixels)
            self._paint_weight(painter, cell, side, index)
            for number, text in enumerate(captions[index]):
                level = cell.bottom() + scaled(_BAR) + TIGHT + (number + 1) * line
                write(painter, QRectF(left, level, wide, line), text, strong=not number)
        foot = QRectF(area.left(), top + down * (side + below) - GAP + TIGHT, area.width(), line)
        write(painter, foot, f"Bars: {figure.weight_label[:1].lower()}{figure.weight_label[1:]}")

    def _paint_weight(self, painter: QPainter, cell: QRectF, side: float, index: int) -> None:
        theme, weights = colours(), np.nan_to_num(self.figure.weights)
        track = QRectF(cell.center().x() - side / 2, cell.bottom() + TIGHT, side, scaled(_BAR))
        is_share = self.figure.weight_format.endswith("%")
        share = abs(weights[index]) / (np.abs(weights).max(initial=is_share) or 1)
        painter.fillRect(track, blend(theme.card, theme.line, 0.6))
        colour = QColor(theme.good if weights[index] >= 0 else theme.bad)
        painter.fillRect(track.adjusted(0, 0, (share - 1) * side, 0), colour)
        under = QRectF(cell.left(), track.bottom(), cell.width(), self.fontMetrics().height())
        write(painter, under, format(weights[index], self.figure.weight_format))
