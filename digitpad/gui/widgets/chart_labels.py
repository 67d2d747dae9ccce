"""The writing on a chart: ticks, the key, and the names of single points."""

import math
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics

from digitpad.gui.theme import GAP, PAD, TIGHT, scaled

SWATCH = 14  # the room for a series' symbol before its name
_NEARLY_AS_CLOSE = 6  # places


class Axis(pg.AxisItem):
    """Short numbers, such as 2.5M, and ticks at 1, 2 and 5 on a logarithmic scale."""

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            return [_short(10**value, 10**value) for value in values]
        largest = max(map(abs, values), default=0)
        return [_short(value, largest) for value in values]

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        """pyqtgraph's finer level is left out where its numbers would run into each other."""
        levels = super().tickSpacing(low, high, size)
        if self.orientation != "bottom" or len(levels) < 2:
            return levels
        spacing = levels[1][0]
        ends = self.tickStrings([spacing * round(end / spacing) for end in (low, high)], 1, spacing)
        room = max(map(QFontMetrics(self.style["tickFont"]).horizontalAdvance, ends)) + scaled(GAP)
        return levels if size * spacing / abs(high - low) >= room else levels[:1]

    def logTickValues(
        self, low: float, high: float, size: float, standard: object
    ) -> list[tuple[float, list[float]]]:
        decades = range(math.floor(low), math.ceil(high) + 1)
        labels = self.tickStrings(list(decades), 1, 1)
        room = max(map(QFontMetrics(self.style["tickFont"]).horizontalAdvance, labels)) + TIGHT
        for leads in (range(1, 10), (1, 2, 5), (1, 3), (1,)):
            closest = math.log10(min(10 / leads[-1], leads[1] if len(leads) > 1 else 10))
            if size * closest / (high - low or 1) >= room:
                break
        ticks = [decade + math.log10(lead) for decade in decades for lead in leads]
        return [(1, [tick for tick in ticks if low <= tick <= high])]


def _short(value: float, largest: float) -> str:
    unit, suffix = (1e6, "M") if largest > 999_999 else (1e3, "k") if largest > 9999 else (1, "")
    return f"{round(value / unit, 9):,.6g}{suffix}" if value else "0"


def key_places(names: Sequence[str], metrics: QFontMetrics, width: int) -> list[QRectF]:
    """Where each entry of the key goes, in as many lines as they need."""
    places, left, top = [], 0, 0
    for name in names:
        wide = scaled(SWATCH + PAD) + metrics.horizontalAdvance(name)
        if left and left + wide > width:
            left, top = 0, top + metrics.height()
        places.append(QRectF(left, top, wide, metrics.height()))
        left += wide
    return places


def name_places(
    names: Sequence[str],
    points: Sequence[QPointF],
    lines: Sequence[QRectF],
    metrics: QFontMetrics,
    area: QRectF,
) -> list[QRectF]:
    """For each point, the nearest place for its name that covers no other name or point.

    A place that is nearly as close is better if none of the `lines` runs through it.
    """
    gap = scaled(GAP)
    taken = [QRectF(point.x() - gap / 2, point.y() - gap / 2, gap, gap) for point in points]
    for name, point in zip(names, points, strict=True):
        size = metrics.size(Qt.TextFlag.TextSingleLine, name).toSizeF()
        spots = [
            QRectF(point + QPointF(across, (away / 2 - 0.5) * size.height()), size)
            for away in sorted(range(-10, 11), key=abs)
            for across in (gap, -gap - size.width())
        ]
        free = [
            spot for spot in spots if area.contains(spot) and not any(map(spot.intersects, taken))
        ]
        clear = (spot for spot in free[:_NEARLY_AS_CLOSE] if not any(map(spot.intersects, lines)))
        taken.append(next(clear, (free or spots)[0]))
    return taken[len(points) :]
