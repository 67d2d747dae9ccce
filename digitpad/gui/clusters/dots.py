"""Painting a map's dots and names. Dots are set in an array, as Qt takes too long over 60,000."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen

from digitpad.gui.theme import TIGHT, blend, colours, scaled
from digitpad.lab.views.clusters import MANY, DotMap

_FADED = 0.22
_FEW = 0.03  # a smaller share of lit dots would be lost, so they are drawn larger
_TRIED = 100  # members of a group, to find where it is densest


def dots_image(
    size: QSize, points: np.ndarray, groups: np.ndarray, lit: np.ndarray | None, radius: float
) -> QImage:
    """`points` are in the image's pixels. Dots that are not `lit` are faint, and underneath."""
    theme = colours()
    lit = np.ones(len(points), dtype=bool) if lit is None else lit
    lit_radius = radius * (1.8 if lit.mean() < _FEW else 1)
    reach = int(lit_radius)
    width = size.width() + 2 * reach
    pixels = np.full((size.height() + 2 * reach, width), QColor(theme.well).rgb(), dtype=np.uint32)
    x, y = np.floor(points).astype(np.intp).T
    inside = (x >= 0) & (x < size.width()) & (y >= 0) & (y < size.height())
    centres = (y + reach) * width + x + reach
    down, across = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    for shown, strength, extent in (inside & ~lit, _FADED, radius), (inside & lit, 1, lit_radius):
        inks = np.array([blend(theme.well, ink, strength).rgb() for ink in theme.series], np.uint32)
        disc = (down * width + across)[down**2 + across**2 <= extent**2]
        pixels.ravel()[centres[shown, None] + disc] = inks[groups[shown, None] % len(inks)]
    image = QImage(pixels.data, width, len(pixels), 4 * width, QImage.Format.Format_RGB32)
    return image.copy(reach, reach, size.width(), size.height())


def hearts(figure: DotMap) -> dict[int, int]:
    """For each of the largest groups, a sample from where that group is densest."""
    sizes, found = np.bincount(figure.groups), {}
    for group in np.argsort(-sizes)[: min(MANY, np.count_nonzero(sizes))].tolist():
        members = np.flatnonzero(figure.groups == group)
        members = members[:: max(1, len(members) // _TRIED)]
        places = figure.places[members]
        distances = np.linalg.norm(places[:, None] - places, axis=2)
        crowding = np.sort(distances, axis=1)[:, len(members) // 5]
        found[group] = int(members[crowding.argmin()])
    return found


def draw_names(painter: QPainter, area: QRectF, figure: DotMap, at: dict[int, QPointF]) -> None:
    """Each group's name by the group, so that colour is not all that tells them apart."""
    theme, font = colours(), QFont(painter.font())
    font.setWeight(QFont.Weight.DemiBold)
    font.setPixelSize(painter.fontInfo().pixelSize() - 2)
    painter.setFont(font)
    painter.setBrush(QColor(theme.card))
    metrics = painter.fontMetrics()
    taken: list[QRectF] = []
    for group, point in at.items():
        text = metrics.elidedText(figure.names[group], Qt.TextElideMode.ElideRight, scaled(140))
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 2 * TIGHT, metrics.height() + 2)
        box.moveCenter(point)
        spots = (box.translated(0, lines * (box.height() + 2)) for lines in (-1, 1, 0, -2, 2))
        seen = (_within(spot, area) for spot in spots if area.contains(point))
        free = next((spot for spot in seen if not any(map(spot.intersects, taken))), None)
        if free is not None:
            taken.append(free)
            painter.setPen(QPen(QColor(theme.series[group % len(theme.series)]), 1.5))
            painter.drawRoundedRect(free, TIGHT, TIGHT)
            painter.setPen(QColor(theme.text))
            painter.drawText(free, Qt.AlignmentFlag.AlignCenter, text)


def _within(box: QRectF, area: QRectF) -> QRectF:
    left = min(max(box.left(), area.left()), area.right() - box.width())
    top = min(max(box.top(), area.top()), area.bottom() - box.height())
    return QRectF(QPointF(left, top), box.size())
