"""A network's layers side by side. Pointing at a unit lights the cells that it sees."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from digitpad.core.figures import Layer, Layers
from digitpad.gui.theme import GAP, TIGHT, blend, colours, scaled
from digitpad.gui.widgets.export import Painted
from digitpad.gui.widgets.pixels import coloured, draw_pixels, fitted, glowing, write

_INPUT_SHARE, _DENSE_SHARE = 1.3, 0.75  # of a column's width, where a convolution has 1
_WIDEST_COLUMN, _LARGEST_UNIT, _TALLEST_BAR = 190, 44, 34  # pixels
_MARK = "#00b8d4"  # stands out from the glow, and on a light or a dark card


class Unit(NamedTuple):
    layer: int
    map: int  # or the unit's own number, in a dense layer
    row: int = 0
    column: int = 0


@dataclass(frozen=True)
class _Tiles:
    """Where a layer's maps lie: row by row, `across` to a row."""

    place: QRectF
    across: int
    down: int
    shape: tuple[int, int]  # of one map
    enlarged: QRectF | None = None  # above a convolution's maps: one of them, large

    def alone(self) -> "_Tiles":
        """The enlarged map, as if it were map 0 of a layer of one."""
        return _Tiles(self.enlarged or QRectF(), 1, 1, self.shape)

    def rect(self, unit: Unit, whole_map: bool = False) -> QRectF:
        size = QSizeF(self.place.width() / self.across, self.place.height() / self.down)
        down, across = divmod(unit.map, self.across)
        corner = self.place.topLeft() + QPointF(across * size.width(), down * size.height())
        if whole_map:
            return QRectF(corner, size)
        wide, high = size.width() / self.shape[1], size.height() / self.shape[0]
        return QRectF(corner.x() + unit.column * wide, corner.y() + unit.row * high, wide, high)

    def unit_at(self, layer: int, point: QPointF) -> Unit:
        offset, (rows, columns) = point - self.place.topLeft(), self.shape
        down, row = divmod(int(offset.y() / self.place.height() * self.down * rows), rows)
        across, column = divmod(
            int(offset.x() / self.place.width() * self.across * columns), columns
        )
        return Unit(layer, down * self.across + min(across, self.across - 1), row, column)


class LayersView(Painted):
    """The unit that was last pointed at stays lit, on a slide too. The arrow keys move it."""

    def __init__(self) -> None:
        super().__init__("Layers")
        self.figure = Layers("", np.zeros((1, 1)), ())
        self._pointed: Unit | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(300, 200)

    def show_figure(self, figure: Layers) -> None:
        before, after = ([_maps(each).shape for each in f.layers] for f in (self.figure, figure))
        self.figure, self._pointed = figure, self._pointed if before == after else None
        self.setAccessibleName(figure.title)
        self.update()

    @property
    def unit(self) -> Unit:
        """Until one is pointed at, the most active of the first layer."""
        return self._pointed or self._strongest(0)

    def point_at(self, unit: Unit) -> None:
        if unit != self._pointed:
            self._pointed = unit
            self.setAccessibleDescription(", ".join(self._describe(unit)))
            self.update()

    def lit_cells(self) -> tuple[slice, slice]:
        field, unit = self.figure.layers[self.unit.layer].field, self.unit
        return field.cells(unit.row, unit.column) if field else (slice(0, None), slice(0, None))

    def unit_rect(self, unit: Unit) -> QRectF:
        return self._lay_out(self.size())[1][unit.layer].rect(unit)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        for index, tiles in enumerate(self._lay_out(self.size())[1]):
            if tiles.alone().place.contains(event.position()):
                unit = tiles.alone().unit_at(index, event.position())
                self.point_at(unit._replace(map=self._enlarged_map(index)))
            elif tiles.place.contains(event.position()):
                unit = tiles.unit_at(index, event.position())
                if unit.map < len(self.figure.layers[index].activations):
                    self.point_at(unit)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)  # a finger cannot hover

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, unit, layers = Qt.Key, self.unit, self.figure.layers
        if event.key() in (key.Key_Left, key.Key_Right):
            step = 1 if event.key() == key.Key_Right else -1
            self.point_at(self._strongest((unit.layer + step) % len(layers)))
        elif event.key() in (key.Key_Up, key.Key_Down):
            step, count = 1 if event.key() == key.Key_Down else -1, len(_maps(layers[unit.layer]))
            self.point_at(self._strongest(unit.layer, (unit.map + step) % count))
        else:
            event.ignore()

    def paint(self, painter: QPainter, size: QSize) -> None:
        if not self.figure.layers:
            return
        (first, *columns), tilings = self._lay_out(size)
        rows, across = self.figure.image.shape
        self._head(painter, first, "Input", f"{rows}×{across}")
        for index, (layer, tiles) in enumerate(zip(self.figure.layers, tilings, strict=True)):
            count, *shape = layer.activations.shape
            kind = f"{count} × {shape[0]}×{shape[1]}" if shape else f"{count} units"
            if layer.captions:
                low = _bar_values(layer)[1]
                kind = f"from {low:.1f}".replace("-", "−") if low else ""
            self._head(painter, columns[index], layer.name, kind)
            (_paint_bars if layer.captions else _paint_maps)(painter, layer, tiles)
            if tiles.enlarged is not None:
                maps = layer.activations
                pixels = glowing(maps[self._enlarged_map(index)], maps.min(), maps.max())
                draw_pixels(painter, tiles.enlarged, pixels)
        self._paint_unit(painter, first, tilings[self.unit.layer])

    def _enlarged_map(self, layer: int) -> int:
        return (self.unit if self.unit.layer == layer else self._strongest(layer)).map

    def _strongest(self, layer: int, within: int | None = None) -> Unit:
        maps = _maps(self.figure.layers[layer])
        chosen = (
            int(np.square(maps.clip(0)).sum(axis=(1, 2)).argmax()) if within is None else within
        )
        return Unit(layer, chosen, *divmod(int(maps[chosen].argmax()), maps.shape[2]))

    def _lay_out(self, size: QSize) -> tuple[list[QRectF], list[_Tiles]]:
        """The columns, the input's first, below their headings; and each layer's tiles."""
        layers, top, gap = self.figure.layers, 2 * self.fontMetrics().height() + TIGHT, scaled(12)
        is_dense = [each.activations.ndim == 1 and not each.captions for each in layers]
        dense = _DENSE_SHARE if any(each.activations.ndim > 1 for each in layers) else _INPUT_SHARE
        shares = [_INPUT_SHARE, *(dense if each else 1 for each in is_dense)]
        wide = min((size.width() - gap * len(layers)) / sum(shares), scaled(_WIDEST_COLUMN))
        left, columns = (size.width() - wide * sum(shares) - gap * len(layers)) / 2, []
        for share in shares:
            columns.append(QRectF(left, top, wide * share, size.height() - top - 1))
            left += wide * share + gap
        return columns, [_tiles(each, at) for each, at in zip(layers, columns[1:], strict=True)]

    def _head(self, painter: QPainter, column: QRectF, name: str, kind: str) -> None:
        line = self.fontMetrics().height()
        area = QRectF(column.left() - TIGHT, 0, column.width() + 2 * TIGHT, line)
        write(painter, area, name, strong=True)
        write(painter, area.translated(0, line), kind)

    def _describe(self, unit: Unit) -> list[str]:
        layer, (rows, columns) = (
            self.figure.layers[unit.layer],
            self.figure.image[self.lit_cells()].shape,
        )
        which = f"Unit {unit.map + 1}" if layer.activations.ndim == 1 else f"Map {unit.map + 1}"
        which = layer.captions[unit.map] if layer.captions else which
        sees = (
            "every cell"
            if (rows, columns) == self.figure.image.shape
            else f"{rows}×{columns} cells"
        )
        return [layer.name, which, f"Value {_maps(layer)[unit[1:]]:.2f}", f"Sees {sees}"]

    def _paint_unit(self, painter: QPainter, column: QRectF, tiles: _Tiles) -> None:
        """The input with the unit's cells lit, and under it what is known of the unit."""
        unit, image, line = self.unit, self.figure.image, self.fontMetrics().height()
        layer, mark = self.figure.layers[unit.layer], QColor(_MARK)
        side = min(column.width(), (column.height() - 5 * line - 2 * GAP) / 2)
        square = QRectF(column.center().x() - side / 2, column.top(), side, side)
        place = draw_pixels(painter, square, coloured(image))
        cell = place.width() / image.shape[1]
        (top, bottom, _), (left, right, _) = map(slice.indices, self.lit_cells(), image.shape)
        lit = QRectF(cell * left, cell * top, cell * (right - left), cell * (bottom - top))
        lit.translate(place.topLeft())
        painter.fillRect(lit, QColor(mark.red(), mark.green(), mark.blue(), 70))
        marked = [lit, tiles.rect(unit).adjusted(-1, -1, 1, 1)]
        below = square.translated(0, side + 4 * line + 2 * GAP)
        if layer.weights is not None:
            draw_pixels(painter, below, coloured(layer.weights[unit.map], signed=True))
            write(
                painter, QRectF(column.left(), below.bottom(), column.width(), line), "Its weights"
            )
        if tiles.enlarged is not None:
            marked[1] = tiles.rect(unit, whole_map=True)
            marked.append(tiles.alone().rect(unit._replace(map=0)))
        for index, text in enumerate(self._describe(unit)):
            area = QRectF(column.left(), square.bottom() + GAP + index * line, column.width(), line)
            write(painter, area.adjusted(-TIGHT, 0, TIGHT, 0), text, strong=not index)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(mark, 2))
        painter.drawRects(marked)
        painter.setPen(QPen(mark, 1))
        target = QPointF(marked[-1].left(), marked[-1].center().y())
        painter.drawLines([QLineF(lit.topRight(), target), QLineF(lit.bottomRight(), target)])


def _maps(layer: Layer) -> np.ndarray:
    """(maps, rows, columns): each unit of a dense layer is a map of its own."""
    return layer.activations if layer.activations.ndim == 3 else layer.activations[:, None, None]


def _tiles(layer: Layer, column: QRectF) -> _Tiles:
    count, rows, columns = _maps(layer).shape
    if layer.captions:
        high = min(column.height(), count * scaled(_TALLEST_BAR))
        return _Tiles(QRectF(column.topLeft(), QSizeF(column.width(), high)), 1, count, (1, 1))
    enlarged = None
    if layer.activations.ndim == 3:
        side = min(column.width(), column.height() / 4)
        enlarged = fitted(
            QSizeF(columns, rows), QRectF(column.topLeft(), QSizeF(column.width(), side))
        )
        column = column.adjusted(0, side + GAP, 0, 0)
    choices = np.arange(1, count + 1)
    cells = np.minimum(
        column.width() / choices / columns, column.height() / np.ceil(count / choices) / rows
    )
    across = int(choices[np.minimum(cells, scaled(_LARGEST_UNIT)).argmax()])
    down = math.ceil(count / across)
    most = QSizeF(across * columns, down * rows) * scaled(_LARGEST_UNIT)
    room = QRectF(column.topLeft(), column.size().boundedTo(most))
    place = fitted(most, room)
    place.moveTo(column.center().x() - place.width() / 2, column.top())
    return _Tiles(place, across, down, (rows, columns), enlarged)


def _paint_maps(painter: QPainter, layer: Layer, tiles: _Tiles) -> None:
    maps, place, (rows, columns) = _maps(layer), tiles.place, tiles.shape
    pixels = np.full(
        (tiles.down * tiles.across, rows, columns), QColor(colours().card).rgb(), np.uint32
    )
    pixels[: len(maps)] = glowing(maps, maps.min(), maps.max())
    mosaic = pixels.reshape(tiles.down, tiles.across, rows, columns).swapaxes(1, 2)
    draw_pixels(painter, place, np.ascontiguousarray(mosaic.reshape(tiles.down * rows, -1)))
    if (side := place.width() / tiles.across) >= 4:
        left, top, right, bottom = place.left(), place.top(), place.right(), place.bottom()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(QColor(colours().line), 2 if side > 20 else 1))
        painter.drawLines(
            [QLineF(left, y, right, y) for y in np.linspace(top, bottom, tiles.down + 1).tolist()]
            + [
                QLineF(x, top, x, bottom)
                for x in np.linspace(left, right, tiles.across + 1).tolist()
            ]
        )


def _bar_values(layer: Layer) -> tuple[np.ndarray, float]:
    """With where the bars start. From zero, the least likely answer could have the longest."""
    low = float(layer.activations[np.isfinite(layer.activations)].min(initial=0))
    return np.nan_to_num(layer.activations, nan=low, neginf=low), low


def _paint_bars(painter: QPainter, layer: Layer, tiles: _Tiles) -> None:
    theme, (values, low) = colours(), _bar_values(layer)
    span = float(values.max()) - low or 1
    longest = max(map(painter.fontMetrics().horizontalAdvance, layer.captions))
    names = min(longest + GAP, tiles.place.width() / 2)
    for index, (name, value) in enumerate(zip(layer.captions, values.tolist(), strict=True)):
        area, best = tiles.rect(Unit(0, index)), index == layer.activations.argmax()
        if best or area.height() >= 0.8 * painter.fontMetrics().height():
            write(painter, QRectF(area.topLeft(), QSizeF(names, area.height())), name, strong=best)
        track = area.adjusted(names, area.height() / 8, 0, -area.height() / 8)
        painter.fillRect(track, blend(theme.card, theme.line, 0.45))
        bar = QRectF(track.topLeft(), QSizeF(track.width() * (value - low) / span, track.height()))
        painter.fillRect(bar, blend(theme.card, theme.accent, 1 if best else 0.5))
