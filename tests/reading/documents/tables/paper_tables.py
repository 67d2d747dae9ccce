"""Made-up tables on paper, scanned or photographed."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.reading.documents.tables.table_layouts import MARK, RULINGS, any_layout
from tests.reading.handwriting import line
from tests.reading.written import HEIGHT, strokes_of

_PROSE = "Write each value in its own place, and hand this sheet in at the end of the week."
_MARGIN = 3  # digit heights


@dataclass(frozen=True)
class Sheet:
    pixels: np.ndarray  # grey
    layouts: list
    middles: list  # for each table, (rows, columns, 2): where the writing of each cell is

    @property
    def image(self):
        return Image.fromarray(self.pixels)


def any_sheet(seed, ruling=None, photo=None):
    rng = np.random.default_rng(seed)
    ruling = ruling or list(RULINGS)[seed % len(RULINGS)]
    kind = rng.choice(["one", "two", "large"], p=[0.65, 0.2, 0.15])
    sizes = {"one": [(18, 7)], "two": [(9, 7)] * 2, "large": [(36, 13)]}[kind]
    layouts = [any_layout(rng, ruling, *size) for size in sizes]
    unit = rng.uniform(14, 24) if kind == "large" else rng.uniform(18, 40)
    sheet = worn(written_sheet(layouts, rng, unit, prose=rng.random() < 0.6), rng)
    photo = rng.random() < 0.6 if photo is None else photo
    return photographed(sheet, rng) if photo else scanned(sheet, rng)


def written_sheet(layouts, rng, unit=26, prose=False, title="Weekly record"):
    """Tables one under another, with digits `unit` pixels high."""
    hand = {"slant": rng.uniform(-0.05, 0.3), "width": rng.uniform(0.75, 1.1)}
    hand |= {"gap": rng.uniform(18, 60)}
    font = ImageFont.load_default(unit * rng.uniform(0.8, 1.05))
    inks = [[[_ink(text, hand, rng) for text in row] for row in each.body] for each in layouts]
    lines, top = [], _MARGIN + 2.5
    pitch = layouts[0].row_height  # the paper's own lines serve every table
    for layout, ink in zip(layouts, inks, strict=True):
        height = pitch if layout.ruling in ("notebook", "squared") else layout.row_height
        top = np.ceil(top / height) * height
        down = top + height * np.arange(len(layout.texts) + 1)
        lines.append((unit * (_MARGIN + _column_lines(layout, ink, font, unit)), unit * down))
        top = down[-1] + 6
    width = max(across[-1] for across, _ in lines) + unit * _MARGIN
    paper = np.full((int(top * unit), int(max(width, 18 * unit))), 255, np.uint8)
    _stationery(paper, layouts[0].ruling, pitch * unit, unit, rng)
    for layout, (across, down) in zip(layouts, lines, strict=True):
        _rule(paper, layout, across, down, unit, rng)
    page = Image.fromarray(paper)
    printer = ImageDraw.Draw(page)
    printer.text((_MARGIN * unit, 2 * unit), title, 20, font.font_variant(size=1.3 * unit))
    for row in range(2 * prose):
        text = _PROSE[20 * row :][: int((page.width - 5 * unit) / font.getlength("e"))]
        printer.text((_MARGIN * unit, (top - 4 + 1.3 * row) * unit), text, 30, font)
    pen = np.zeros((2 * page.height, 2 * page.width), np.uint8)
    nib = max(2, round(2 * unit * rng.uniform(0.05, 0.1)))
    middles = [
        _fill(printer, font, pen, nib, layout, ink, *where, unit, rng)
        for layout, ink, where in zip(layouts, inks, lines, strict=True)
    ]
    covered = cv2.resize(pen, page.size, interpolation=cv2.INTER_AREA) / 255
    pixels = np.asarray(page) * (1 - rng.uniform(0.3, 0.9) * covered)
    return Sheet(pixels.astype(np.uint8), layouts, middles)


def worn(sheet, rng):
    """Perhaps with a border, a fold, creases, and the other side showing through."""
    pixels = sheet.pixels.copy()
    height, width = pixels.shape
    if rng.random() < 0.25:
        cv2.rectangle(pixels, (20, 20), (width - 20, height - 20), 40, 2)
    back = np.roll(255 - sheet.pixels[:, ::-1], rng.integers(-40, 40, 2), (0, 1))
    stains = cv2.GaussianBlur(back, (0, 0), 2) * np.float32(rng.choice([0, 0, 0.12]))
    creases = np.zeros((height // 4, width // 4), np.uint8)
    for _ in range(rng.choice([0, 0, 6])):
        start = rng.random(2) * creases.shape[::-1]
        _stroke(creases, [start, start + rng.normal(0, 40, 2)], rng.uniform(20, 70), 2)
    stains += cv2.resize(cv2.GaussianBlur(creases, (0, 0), 1.2), (width, height))
    return Sheet((pixels * (1 - stains / 255)).astype(np.uint8), sheet.layouts, sheet.middles)


def scanned(sheet, rng):
    height, width = sheet.pixels.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.normal(0, 1), 1)
    pixels = cv2.warpAffine(sheet.pixels, turn, (width, height), borderValue=255)
    middles = [each @ turn[:, :2].T + turn[:, 2] for each in sheet.middles]
    return Sheet(_developed(pixels * 0.95, rng, 0.5), sheet.layouts, middles)


def photographed(sheet, rng):
    """Curled, at a slant on a grained desk, and partly in shadow."""
    height, width = sheet.pixels.shape
    bow, phase = rng.normal(0, 0.008, 2) * (width, height), rng.uniform(0, 3, 2)

    def curl(x, y):
        sideways, downwards = np.sin(3 * y / height + phase[0]), np.sin(4 * x / width + phase[1])
        return bow[0] * sideways * x / width, bow[1] * downwards * (1.5 - y / height)

    x, y = np.meshgrid(np.arange(width, dtype="f4"), np.arange(height, dtype="f4"))
    dx, dy = curl(x, y)
    curled = cv2.remap(sheet.pixels, np.float32(x + dx), np.float32(y + dy), 1, borderValue=255)
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    turn = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 8), 1)[:, :2]
    seen = (corners + rng.normal(0, 0.04, (4, 2)) * min(width, height)) @ turn.T
    border = rng.uniform(0.02, 0.15) * np.ptp(seen, axis=0)
    seen += border - seen.min(axis=0)
    size = tuple(int(side) for side in seen.max(axis=0) + border)
    view = cv2.getPerspectiveTransform(corners, np.float32(seen))
    grain = cv2.resize(rng.normal(0, 1, (size[1] // 4, 14)), size, interpolation=cv2.INTER_CUBIC)
    desk = (rng.uniform(60, 190) + rng.uniform(2, 14) * grain).clip(0, 255).astype(np.uint8)
    scene = cv2.warpPerspective(curled, view, size, desk, borderMode=cv2.BORDER_TRANSPARENT)
    down, across = np.ogrid[: size[1], : size[0]]
    edge = (across - size[0] * rng.random()) + rng.normal() * (down - size[1] / 2)
    light = rng.uniform(0.7, 0.95) * (1 - rng.uniform(0, 0.5) * (edge / 60).clip(0, 1))
    middles = [
        cv2.perspectiveTransform(each - np.dstack(curl(each[..., 0], each[..., 1])), view)
        for each in sheet.middles
    ]
    return Sheet(_developed(scene * light, rng, rng.uniform(0.6, 1.2)), sheet.layouts, middles)


def _developed(pixels, rng, blur):
    pixels = cv2.GaussianBlur(np.float32(pixels), (0, 0), blur)
    pixels += rng.uniform(1, 4) * rng.standard_normal(pixels.shape, np.float32)
    _, saved = cv2.imencode(".jpg", pixels.clip(0, 255).astype(np.uint8), [1, 80])
    return cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE)


def _ink(text, hand, rng):
    """Strokes from x = 0, with digits 1 high about y = 0."""
    if not text:
        return []
    if text == MARK:
        return [line((0, 0.3), (1.1, -0.3)) if rng.random() < 0.5 else line((0, 0), (0.7, -0.03))]
    shape = np.array([[hand["width"], 0], [-hand["slant"], 1]]) * rng.uniform(0.9, 1.1) / HEIGHT
    gap = hand["gap"] if text.isdigit() else max(hand["gap"], 36)  # or a point would vanish
    strokes = strokes_of(text, gap=gap, seed=int(rng.integers(1 << 30)))
    strokes = [(stroke - (0, HEIGHT / 2)) @ shape for stroke in strokes]
    left = np.concatenate(strokes)[:, 0].min()
    return [stroke - (left, 0) for stroke in strokes]


def _scrawl(width, rng):
    """Loops that pass for a joined-up word."""
    turns = np.linspace(0, 2 * np.pi * max(2, round(width / 0.45)), 120)
    heights = rng.choice([0.25, 0.25, 0.5], 30)[(turns / (2 * np.pi)).astype(int)]
    x = turns / turns[-1] * (width - 0.2) + 0.16 * np.sin(turns)
    return [np.column_stack([x, 0.45 - heights * (1 - np.cos(turns))])]


def _width(strokes):
    return max((stroke[:, 0].max() for stroke in strokes), default=0)


def _column_lines(layout, ink, font, unit):
    widths = [max(map(_width, column)) for column in zip(*ink, strict=True)]
    widths = [max(map(font.getlength, layout.labels)) / unit, *widths] if layout.labels else widths
    for column, heading in enumerate(layout.headings):
        widths[column] = max(widths[column], font.getlength(heading) / unit)
    return np.cumsum([0, *(np.maximum(widths, 0.8) + layout.padding)])


def _stroke(paper, points, shade, width):
    cv2.polylines(paper, [np.int32(np.multiply(points, 16))], False, shade, width, cv2.LINE_AA, 4)


def _stationery(paper, ruling, pitch, unit, rng):
    height, width = paper.shape
    shade, step = rng.uniform(150, 215), pitch / rng.integers(1, 3)
    if ruling == "notebook":
        for y in np.arange(2 * pitch, height, pitch):
            _stroke(paper, [(0, y), (width, y)], shade, 1)
        _stroke(paper, [(2.6 * unit, 0), (2.6 * unit, height)], shade - 30, 1)
    if ruling == "squared":
        for at in np.arange(0, max(height, width), step):
            _stroke(paper, [(0, at), (width, at)], shade, 1)
            _stroke(paper, [(at, 0), (at, height)], shade, 1)


def _rule(paper, layout, across, down, unit, rng):
    ruling, shade, width = layout.ruling, rng.uniform(0, 170), int(rng.integers(1, 3))
    if ruling == "shaded":
        for row in range(0, len(down) - 1, 2):
            band = np.s_[int(down[row]) : int(down[row + 1]), int(across[0]) : int(across[-1])]
            paper[band] = 60 if row == 0 and layout.headings else 215
    by_hand = ruling == "drawn" or (ruling in ("notebook", "squared") and rng.random() < 0.5)
    every = slice(1, -1) if ruling == "open" else slice(None)
    rows = down[every] if ruling in ("grid", "rows", "open", "drawn") else []
    rows = down[[0, int(bool(layout.headings)), -1]] if ruling == "columns" else rows
    columns = across[every] if by_hand or ruling in ("grid", "columns", "open", "dotted") else []
    ends = [((across[0], y), (across[-1], y)) for y in rows]
    ends += [((x, down[0]), (x, down[-1])) for x in columns]
    if layout.doubled and ruling in ("grid", "columns"):
        corners = np.int32([(across[0], down[0]), (across[-1], down[-1])]) + np.int32([[-6], [6]])
        cv2.rectangle(paper, *corners, shade, width + 1)
    if ruling == "dotted":
        period = unit * rng.uniform(0.2, 0.36)
        dots = np.arange(across[0], across[-1], period)
        ends += [((x, y), (x + 0.3 * period, y)) for y in down for x in dots]
    for start, end in ends:
        points = np.linspace(start, end, 60 if by_hand else 2)
        if by_hand:
            points += cv2.resize(rng.normal(0, 0.09 * unit, (4, 2)), (2, 60))
        _stroke(paper, points, min(shade, 70) if by_hand else shade, 2 if by_hand else width)


def _fill(printer, font, pen, nib, layout, ink, across, down, unit, rng):
    middles = np.zeros((len(down) - 1, len(across) - 1, 2))
    first_row, first_column = bool(layout.headings), bool(layout.labels)
    drifts = rng.normal(0, layout.drift * unit, len(across))
    for row, column in np.ndindex(middles.shape[:2]):
        text, y = layout.texts[row][column], (down[row] + down[row + 1]) / 2
        printed = row < first_row or column < first_column
        strokes = [] if printed else ink[row - first_row][column - first_column]
        width = font.getlength(text) if printed else unit * _width(strokes)
        inset = unit * min(0.3, layout.padding / 2)
        room = across[column + 1] - across[column] - width - 2 * inset
        x = across[column] + inset + room * (0 if column < first_column else layout.align)
        if printed and layout.joined_up and row >= first_row:
            strokes = _scrawl(width / unit, rng)
        elif printed:
            light = layout.ruling == "shaded" and row < first_row
            printer.text((x, y), text, 245 if light else 25, font, anchor="lm")
        else:
            x, y = (x, y + drifts[column]) + rng.normal(0, layout.untidy * unit, 2) * (2, 1)
        for stroke in strokes:
            _stroke(pen, 2 * (stroke * unit + (x, y)), 255, nib)
        middles[row, column] = x + width / 2, y
    return middles
