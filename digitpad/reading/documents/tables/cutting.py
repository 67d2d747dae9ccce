"""Each cell's writing, cut out whole and clean: no rule, and nothing of its neighbours."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from digitpad.ink.pictures import Picture
from digitpad.reading.documents.rules import bar, darkness, without_rules
from digitpad.reading.documents.tables.blots import around, find_blots, middles, sizes
from digitpad.reading.documents.tables.flat_page import scaled
from digitpad.reading.documents.tables.flattening import dense, mesh_points
from digitpad.reading.documents.tables.grid import Grid
from digitpad.reading.documents.tables.lanes import row_lanes
from digitpad.reading.documents.tables.ownership import Pieces, share_out
from digitpad.reading.documents.tables.table import Place
from digitpad.reading.numbers.result import Box

_PIXELS, _MOST_PIXELS = 1_500_000, 16_000_000  # of a table that is made flat
_LONGEST = 30_000  # pixels of a side that OpenCV can warp
_LOW_ROW, _GOOD_ROW, _HIGH_ROW = 36, 56, 110  # pixels


class Crop(NamedTuple):
    image: Image.Image
    boxes: np.ndarray  # of its characters, as far as they stand apart


@dataclass(frozen=True)
class Cutting:
    """The writing of a cell that is not plainly blank."""

    box: Box  # of the main line, in the picture
    lines: tuple[Crop, ...] = ()  # from the top down; none if its ink went to a neighbour
    main: int = 0  # the line that would hold its number
    as_written: Crop | None = None  # the main line with its rules, if it touches any
    is_doubtful: bool = True  # as to which ink is the cell's
    is_faint: bool = False  # beside the table's other writing: it may be a smudge, or show through
    slant: float | None = None  # degrees from upright, where it is one straight stroke
    is_slight: bool = False  # smaller than a digit, as a ditto mark is
    whole: Image.Image | None = None  # the cell as it is, if the main line keeps within it


class FlatTable(NamedTuple):
    """A table with straight lines and a margin, dark on light."""

    grey: np.ndarray
    across: np.ndarray  # the places of its column lines
    down: np.ndarray

    def cell(self, row: int, column: int) -> Image.Image:
        """As it is, with whatever of its rules and its neighbours lies within it."""
        (left, right), (top, bottom) = self.across[column:][:2], self.down[row:][:2]
        return Image.fromarray(self.grey[int(top) : int(bottom) + 2, int(left) : int(right) + 2])


def cut_cells(table: FlatTable, grid: Grid) -> dict[Place, Cutting]:
    grey, across, down = table
    row = float(np.median(np.diff(down)))
    dark = darkness(grey, max(15, int(0.45 * row)))
    spans = min(1.7 * row, 0.9 * np.ptp(across)), min(1.5 * row, 0.9 * np.ptp(down))
    ink = without_rules(dark, int(spans[0]), int(spans[1]), max(5, int(0.2 * row)))
    blots = find_blots(ink)
    unit = float(np.clip(blots.character_height(), 0.15 * row, row))
    pieces = share_out(blots, across, down, unit)
    usual = blots.usual_strength
    corners, cuttings = np.array(grid.corners), {}
    for place, own in pieces.by_cell():
        if not (lines := _lines(pieces, own, unit)):
            continue
        weights = [pieces.areas[line].sum() for line in lines]
        main = int(np.argmax(weights))
        box = around(pieces.boxes[lines[main]])
        as_written = _with_rules(dark, ink, pieces, lines[main])
        is_slight = bool(box[3] - box[1] < 0.55 * unit and box[2] - box[0] < unit)
        at_rule = np.abs(across - box[::2].mean()).min() < 0.35 * unit
        if as_written and (is_slight or (at_rule and box[2] - box[0] < 0.6 * unit)):
            if not is_slight and pieces.is_major[own].any():  # crumbs of the rule, or a 1 on it
                cuttings[place] = Cutting(grid.cell_box(*place))
            continue
        x = np.interp(box[[0, 2, 0, 2]], across, np.arange(len(across)))
        y = np.interp(box[[1, 1, 3, 3]], down, np.arange(len(down)))
        points = mesh_points(corners, x, y)
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        cuttings[place] = Cutting(
            (left, top, right, bottom),
            tuple(_image(ink, pieces, line, unit) for line in lines),
            main,
            as_written,
            place in pieces.disputed or len(lines) > 1,
            not pieces.is_major[own].any() or pieces.strengths[own].max() < 0.27 * usual,
            _slant(pieces, lines[main], unit),
            is_slight,
            table.cell(*place) if _is_within(box, table, place, unit) else None,
        )
    for place in _invaded(pieces, across, down, unit) - cuttings.keys():
        cuttings[place] = Cutting(grid.cell_box(*place))
    return dict(sorted(cuttings.items()))


def _is_within(box: np.ndarray, table: FlatTable, place: Place, unit: float) -> bool:
    row, column = place
    low, high = (
        (table.across[column], table.down[row]),
        (table.across[column + 1], table.down[row + 1]),
    )
    return bool(max(*(low - box[:2]), *(box[2:] - high)) < 0.12 * unit)


def _invaded(pieces: Pieces, across: np.ndarray, down: np.ndarray, unit: float) -> set[Place]:
    """The cells with a character's worth of ink well inside them, whoever it belongs to."""
    inked = np.append(False, pieces.is_major)[pieces.labels[::2, ::2]]
    sums = cv2.integral(inked.view(np.uint8))
    (lefts, rights), (tops, bottoms) = (
        np.array([at[:-1] + 0.2 * unit, np.maximum(at[1:] - 0.2 * unit, at[:-1])], int) // 2
        for at in (across, down)
    )
    rows = sums[bottoms.clip(0, len(inked))] - sums[tops.clip(0, len(inked))]
    areas = 4 * (rows.take(rights, 1, mode="clip") - rows.take(lefts, 1, mode="clip"))
    needed = 0.6 * np.median(pieces.areas[pieces.is_major]) if pieces.is_major.any() else np.inf
    return {(row, column) for row, column in np.argwhere(areas > needed).tolist()}


def flat_table(picture: Picture, grid: Grid) -> FlatTable:
    corners = np.array(grid.corners)
    heights = np.linalg.norm(np.diff(corners, axis=0), axis=2).mean(axis=1).clip(1)
    widths = np.linalg.norm(np.diff(corners, axis=1), axis=2).mean(axis=0).clip(1)
    row = float(np.median(heights))
    margin = 0.4 * row
    area = (heights.sum() + 2 * margin) * (widths.sum() + 2 * margin)
    scale = min(max(math.sqrt(_PIXELS / area), _GOOD_ROW / row), 1, _HIGH_ROW / row)
    scale = min(max(scale, min(_LOW_ROW / row, 2.5)), math.sqrt(_MOST_PIXELS / area))
    scale = min(scale, _LONGEST / (max(heights.sum(), widths.sum()) + 2 * margin))
    grey = scaled(picture, min(scale * 1.4, 1))
    corners = corners * np.divide(grey.shape[::-1], picture.size)
    lines, places = [], []
    for steps in (widths, heights):
        lines.append(at := scale * np.cumsum([margin, *steps]))
        ends = [0, *at, at[-1] + scale * margin]
        indices = [-margin / steps[0], *range(len(at)), len(steps) + margin / steps[-1]]
        places.append(np.interp(np.arange(math.ceil(ends[-1])), ends, indices))
    x, y = dense(corners, *places)
    flat = cv2.remap(grey, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return FlatTable(_dark_on_light(flat, *lines), *lines)


def _dark_on_light(grey: np.ndarray, across: np.ndarray, down: np.ndarray) -> np.ndarray:
    """With the cells that are printed light on dark made like the others."""
    across, down = across.astype(int), down.astype(int)
    for row, column in np.ndindex(len(down) - 1, len(across) - 1):
        cell = grey[down[row] : down[row + 1], across[column] : across[column + 1]]
        inset = len(cell) // 7 + 1
        inner = np.sort(cell[inset:-inset:2, inset:-inset:2], axis=None).astype(float)
        if len(inner) > 20:
            darkest, ground, lightest = inner[np.int32(np.multiply((0.02, 0.6, 0.98), len(inner)))]
            if lightest - ground > max(3 * (ground - darkest), 0.3 * lightest, 30):
                cell[:] = lightest * (1 - ((cell - ground) / (lightest - ground)).clip(0, 0.85))
    return grey


def _lines(pieces: Pieces, own: np.ndarray, unit: float) -> list[np.ndarray]:
    """A cell's pieces by their line of writing; none where they are only specks or a dash."""
    major = own[pieces.is_major[own]]
    if not len(major):
        # Faint pencil falls into crumbs.
        tall = np.ptp(pieces.boxes[own, 1::2]) > 0.5 * unit
        faint = pieces.areas[own[sizes(pieces.boxes[own])[:, 1] > 0.25 * unit]].sum()
        return [own] if tall and faint > 0.05 * unit**2 else []
    boxes = pieces.boxes[major]
    height, lanes = float(np.quantile(sizes(boxes)[:, 1], 0.75)), []
    if np.ptp(boxes[:, 1::2]) > 1.6 * height:
        lanes = row_lanes(boxes, height)
    numbers = np.searchsorted(lanes, middles(pieces.boxes[own])[:, 1])
    lines = []
    for number in np.unique(numbers[pieces.is_major[own]]):
        line = own[numbers == number]
        body = around(pieces.boxes[line[pieces.is_major[line]]])
        reach = (body[3] - body[1]) * np.array([-1.6, -0.15, 0.8, 0.45])
        near = (middles(pieces.boxes[line]) > (body + reach)[:2]).all(axis=1)
        lines.append(line[near & (middles(pieces.boxes[line]) < (body + reach)[2:]).all(axis=1)])
    return lines


def _image(ink: np.ndarray, pieces: Pieces, line: np.ndarray, unit: float) -> Crop:
    """The ink around some pieces, less that of all others, on white."""
    box = around(pieces.boxes[line])
    height = box[3] - box[1]
    left, top, right, bottom = (
        (box + height * np.array([-0.5, -0.1, 0.2, 0.25])).clip(0).astype(int)
    )
    labels = pieces.labels[top : bottom + 1, left : right + 1]
    own = np.isin(labels, line + 1)
    others = cv2.dilate(((labels > 0) & ~own).view(np.uint8), bar(5, 5))
    kept = cv2.dilate(own.view(np.uint8), bar(3, 3)) >= others
    pixels = 255 - ink[top : bottom + 1, left : right + 1] * kept
    margin = int(0.3 * max(height, 0.5 * unit))
    pixels = np.pad(pixels, margin, constant_values=255)
    return _crop(pixels, pieces, line, left - margin, top - margin)


def _with_rules(dark: np.ndarray, ink: np.ndarray, pieces: Pieces, line: np.ndarray) -> Crop | None:
    """Taking a rule away may take a stroke with it, so the reader gets to see both ways."""
    box = around(pieces.boxes[line])
    reach = (box[3] - box[1]) * np.array([-0.5, -0.55, 0.5, 0.55])
    left, top, right, bottom = (box + reach).clip(0).astype(int)
    window = np.s_[top:bottom, left:right]
    own = np.isin(pieces.labels[window], line + 1)
    shade = np.median(ink[window][own])
    hidden = cv2.subtract(dark[window], ink[window]) > 0.5 * shade
    if (
        np.count_nonzero(hidden & (cv2.dilate(own.view(np.uint8), bar(5, 5)) > 0))
        < 0.06 * own.sum()
    ):
        return None
    others = (pieces.labels[window] > 0) & ~own
    others = (cv2.dilate(others.view(np.uint8), bar(3, 3)) > 0) & ~own & ~hidden
    return _crop(255 - dark[window] * ~others, pieces, line, left, top)


def _crop(pixels: np.ndarray, pieces: Pieces, line: np.ndarray, left: int, top: int) -> Crop:
    boxes = pieces.boxes[line[pieces.is_major[line]]]
    boxes = boxes if len(boxes) else around(pieces.boxes[line])[None]
    return Crop(Image.fromarray(pixels), boxes - (left, top, left, top))


def _slant(pieces: Pieces, line: np.ndarray, unit: float) -> float | None:
    heights = sizes(pieces.boxes[line])[:, 1] * pieces.is_major[line]
    line = line[(pieces.areas[line] > 0.25 * pieces.areas[line].max()) | (heights > 0.6 * unit)]
    if len(line) > 1:
        return None
    left, top, right, bottom = pieces.boxes[line[0]].astype(int)
    stroke = (pieces.labels[top:bottom, left:right] == line[0] + 1).view(np.uint8)
    outlines, _ = cv2.findContours(stroke, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    y, x = np.nonzero(stroke)
    if len(x) < 8 or sum(cv2.arcLength(o, True) for o in outlines) > 2.7 * math.hypot(
        *stroke.shape
    ):
        return None
    (thickness, length), ways = np.linalg.eigh(np.cov(x, y))
    slant = math.degrees(math.atan2(abs(ways[0, 1]), abs(ways[1, 1])))
    # A blurred slash is stubby, as is a bold number that stands upright or lies level.
    is_dash = 55 < slant < 80 and bottom - top < 0.9 * unit
    return slant if thickness < (0.1 if is_dash else 0.05) * length else None
