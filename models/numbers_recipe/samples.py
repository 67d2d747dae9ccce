"""Training samples: strips of one line for the reader, and whole pictures for the finder."""

import math
from random import Random

import numpy as np
from PIL import Image

from digitpad.reading.numbers.architecture import CELL, FRAME, LINE_HEIGHT, SYMBOLS
from digitpad.reading.numbers.inputs import cut_strip, page_input
from models.numbers_recipe.glyphs import Alphabet
from models.numbers_recipe.scenes import Scene, extent, shifted, turned
from models.numbers_recipe.texts import line_text
from models.numbers_recipe.writing import Mark, Writer

Glyphs = dict[str, list[Alphabet]]
Sample = dict[str, np.ndarray]

STRIP_WIDTHS = 64, 104, 144, 184, 256
LONGEST_LABEL = 20
LEVELS = 60  # samples are stored as whole numbers, this many to 1
PAGE_SHAPES = [(64, 64), (96, 96), (64, 192), (96, 288), (160, 192), (192, 256), (256, 192)]


def _tilt(random: Random) -> float:
    return random.gauss(0, random.choice([0.02, 0.02, 0.05, 0.13]))


def _is_character(mark: Mark) -> bool:
    return mark.symbol.isdigit() or mark.symbol == "?"


def _neighbours(scene: Scene, writer: Writer, line: list[Mark]) -> None:
    """Parts of the lines above and below."""
    random, (left, top, _, bottom) = scene.random, extent(line)
    for above in random.sample([True, False], random.randint(1, 2)):
        other = turned(writer.write(line_text(random)), scene.unit, scene.tilt)
        box, gap = extent(other), scene.unit * random.uniform(-0.12, 0.25)
        down = top - gap - box[3] if above else bottom + gap - box[1]
        scene.write(shifted(other, np.array([left + scene.unit * random.gauss(0, 1), down])))


def strip_sample(glyphs: Glyphs, random: Random) -> Sample:
    writer, tilt, uniform = Writer(glyphs, random), _tilt(random), random.uniform
    unit = uniform(24, 42) if random.random() < 0.75 else uniform(11, 24)
    marks = turned(writer.write(line_text(random)), unit, tilt)
    tight = random.random() < 0.4
    spans = [(0, 0.5), (-0.03, 0.35)] * 2 if tight else [(1.1, 1.3), (0.4, 0.6)] * 2
    margins, box = unit * np.array([uniform(*span) for span in spans]) + 1, extent(marks)
    marks = shifted(marks, margins[:2] - box[:2])
    width, height = np.ceil(box[2:] - box[:2] + margins[:2] + margins[2:]).astype(int).tolist()
    scene = Scene((max(height, 4), max(width, 4)), unit, tilt, random)
    empty = random.random() < 0.04  # what the finder took for writing is a rule or a shadow
    boxes = (
        np.array([mark.box + np.array([-1, -1, 1, 1]) for mark in marks])
        if empty
        else scene.write(marks)
    )
    scene.decorate(marks)
    if random.random() < 0.12:
        _neighbours(scene, writer, marks)
    found = boxes[[_is_character(mark) for mark in marks]]
    found = found if len(found) else boxes
    if len(found) > 2 and random.random() < 0.06:
        found = np.delete(found, random.choice([0, -1, random.randrange(len(found))]), axis=0)
    errors = np.reshape([random.gauss(0, 0.04 * unit) for _ in range(found.size)], (-1, 4))
    found = (found + errors).clip(0, scene.shape[::-1] * 2)
    found[:, :2] = np.minimum(found[:, :2], np.array(scene.shape[::-1]) - 3)
    found[:, 2:] = np.maximum(found[:, 2:], found[:, :2] + 3)
    if empty and random.random() < 0.6:
        found = found[:1] + uniform(-1, 1) * min(found[0, 0], margins[2]) * np.array([1, 0, 1, 0])
    image = Image.fromarray(scene.developed(extent(marks)))
    stretch = math.exp(random.gauss(-0.07, 0.12))
    strip = cut_strip(image, found, False, stretch, uniform(0.03, 0.22))
    symbols = ["" if empty else mark.symbol for mark in marks]
    return _strip_targets(strip.pixels, symbols, strip.from_picture(boxes), random)


def _strip_targets(
    pixels: np.ndarray, symbols: list[str], boxes: np.ndarray, random: Random
) -> Sample:
    """`owners` is the one symbol that each frame may give, and `boxes` where that symbol is."""
    pixels = pixels[:, : STRIP_WIDTHS[-1]]
    width = pixels.shape[1]
    padded = next(each for each in STRIP_WIDTHS if each >= width)
    start = random.choice([0, padded - width])
    x = np.zeros((LINE_HEIGHT, padded, 1), np.int8)
    x[:, start : start + width, 0] = np.rint(pixels * LEVELS)
    places = (np.arange(padded // FRAME) + 0.5) * FRAME - start
    owners, targets = np.zeros(len(places), np.int8), np.zeros((len(places), 4), np.float16)
    label, nearest = [], np.full(len(places), np.inf)
    for symbol, (left, top, right, bottom) in zip(symbols, boxes, strict=True):
        first, last = max(left, 4), min(right, width - 4)
        shown = last - first > (
            min(8, 0.5 * (right - left)) if symbol == "-" else 0.55 * (right - left)
        )
        if symbol and shown and top < LINE_HEIGHT - 1 and len(label) < LONGEST_LABEL:
            label.append(SYMBOLS.index(symbol))
            distance = np.abs(places - (first + last) / 2)
            own = distance < np.minimum(nearest, max(4, 0.25 * (last - first)))
            owners[own], nearest[own] = label[-1], distance[own]
            targets[own] = (
                np.array([left, top, right, bottom]) - places[own, None] * (1, 0, 1, 0)
            ) / LINE_HEIGHT
    labels = np.array(label + [0] * (LONGEST_LABEL - len(label)), np.int8)
    return {"x": x, "labels": labels, "owners": owners, "boxes": targets}


def page(glyphs: Glyphs, padded: tuple[int, int], random: Random) -> tuple[np.ndarray, np.ndarray]:
    """A grey picture that pads to the given shape, and the boxes of its characters."""
    shape = tuple(side - random.choice([0, random.randrange(28)]) for side in padded)
    size, uniform = np.array(shape[::-1]), random.uniform
    writer, tilt = Writer(glyphs, random), _tilt(random)
    text = line_text(random)
    if random.random() < (0.7 if max(shape) <= 96 else 0.15 * (shape[1] < 2 * shape[0])):
        text = random.choice("0123456789")
    while shape[1] > 2 * shape[0] and len(text) < 3 and random.random() < 0.7:
        text = line_text(random)
    line = turned(writer.write(text), 1, tilt)
    box = extent(line)
    largest = float((size / (box[2:] - box[:2] + 0.06)).min())
    filled = random.random() < (0.7 if shape[0] <= 96 else 0.25)
    unit = (
        largest * uniform(0.55, 1) if filled else math.exp(uniform(math.log(6), math.log(largest)))
    )
    scene = Scene(shape, unit := max(unit, 4), tilt, random)
    if unit > 50 and random.random() < 0.5:  # large writing with an ordinary pen
        scene.pen *= uniform(0.2, 0.7)
    several = random.random() < 0.55
    rows = random.randint(1, min(8, 1 + int(shape[0] / unit / 1.6))) if several else 1
    blank = random.random() < 0.08
    boxes, taken = [np.empty((0, 4))], []
    for index in range(rows + several * random.randint(0, 3)):
        scale = math.exp(random.gauss(0, 0.12)) if index else 1
        if index:
            line = turned(writer.write(line_text(random)), 1, tilt + random.gauss(0, 0.015))
        marks = turned(line, unit * scale, 0)
        box = extent(marks)
        corner = (size - (box[2:] - box[:2])) * (random.random(), random.random())
        if taken and index < rows:
            corner = taken[-1][[0, 3]] + unit * np.array([random.gauss(0, 0.4), uniform(0.1, 1.2)])
        placed = np.concatenate([corner, corner + box[2:] - box[:2]])
        if any(
            (placed[:2] < other[2:]).all() and (other[:2] < placed[2:]).all() for other in taken
        ):
            continue
        taken.append(placed)
        marks = shifted(marks, corner - box[:2])
        if index < 2:
            scene.decorate(marks)
        if not blank:
            boxes.append(scene.write(marks, scale)[[_is_character(mark) for mark in marks]])
    whole = np.concatenate(boxes)
    shown = whole.clip(0, np.tile(size, 2))
    kept = (shown[:, 2:] - shown[:, :2]).prod(axis=1) > 0.6 * (whole[:, 2:] - whole[:, :2]).prod(
        axis=1
    )
    written = np.concatenate([np.min(taken, axis=0)[:2], np.max(taken, axis=0)[2:]])
    return scene.developed(written), shown[kept]


def page_sample(glyphs: Glyphs, padded: tuple[int, int], random: Random) -> Sample:
    """`targets` has, for each cell, how central it is, its box, and its weight in the loss."""
    grey, boxes = page(glyphs, padded, random)
    across, down = np.meshgrid(*((np.arange(side // CELL) + 0.5) for side in padded[::-1]))
    targets = np.zeros((*across.shape, 6), np.float32)
    targets[..., 5] = 1
    for left, top, right, bottom in boxes / CELL:
        x, y, width, height = (
            (left + right) / 2,
            (top + bottom) / 2,
            right - left,
            max(bottom - top, 0.5),
        )
        spread = max(max(width, 0.45 * height) / 5, 0.5), max(height / 5, 0.6)
        heat = 1.3 * np.exp(-(((across - x) / spread[0]) ** 2 + ((down - y) / spread[1]) ** 2) / 2)
        own = heat > np.maximum(targets[..., 0], 0.05)
        weight = np.clip(4 / (spread[0] * spread[1]), 0.15, 4)  # large and small count alike
        targets[own] = 0, 0, 0, math.log(max(width, 0.25)), math.log(height), weight
        targets[own, :3] = np.column_stack(
            [heat[own], (x - across[own]) / height, (y - down[own]) / height]
        )
    image = Image.fromarray(grey)
    if len(boxes) and min(padded) == 64 and random.random() < 0.4:  # a tiny picture, enlarged
        share = min(1, random.uniform(11, 26) / np.median(boxes[:, 3] - boxes[:, 1]))
        small = [math.ceil(side * share) for side in image.size]
        image = image.resize(small, Image.Resampling.BOX).resize(image.size)
    x = np.rint(page_input(image) * 2 * LEVELS).astype(np.int8)
    return {"x": x, "targets": targets.astype(np.float16)}
