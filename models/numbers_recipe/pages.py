"""The finder's training samples: whole pictures."""

import math
from random import Random

import numpy as np
from PIL import Image

from digitpad.reading.numbers.inputs import page_input
from digitpad.reading.numbers.networks import CELL
from models.numbers_recipe.glyphs import Glyphs
from models.numbers_recipe.lines import (
    any_writing,
    is_character,
    one_line,
    quarter_turned,
    slight_tilt,
)
from models.numbers_recipe.samples import LEVELS, Sample
from models.numbers_recipe.scenes import Scene, turned
from models.numbers_recipe.texts import line_text
from models.numbers_recipe.writing import Writer, extent, shifted

PAGE_SHAPES = [
    (64, 64),
    (64, 96),
    (96, 96),
    (96, 128),
    (64, 192),
    (96, 288),
    (160, 192),
    (192, 256),
    (256, 192),
]


def page(glyphs: Glyphs, padded: tuple[int, int], random: Random) -> tuple[np.ndarray, np.ndarray]:
    """A grey picture that pads to the given shape, and the boxes of its characters."""
    shape = tuple(side - random.choice([0, random.randrange(28)]) for side in padded)
    size, uniform = np.array(shape[::-1]), random.uniform
    writer, tilt = Writer(glyphs, random), slight_tilt(random)
    text = line_text(random)
    if random.random() < (0.7 if max(shape) <= 96 else 0.15 * (shape[1] < 2 * shape[0])):
        text = random.choice("0123456789")
    while shape[1] > 2 * shape[0] and len(text) < 3 and random.random() < 0.7:
        text = line_text(random)
    if random.random() < 0.08:
        tilt = uniform(-0.6, 0.6)
    line = turned(any_writing(writer, text, 0.25), 1, tilt)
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
            line = turned(any_writing(writer), 1, tilt + random.gauss(0, 0.015))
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
            boxes.append(scene.write(marks, scale)[[is_character(mark.symbol) for mark in marks]])
    whole = np.concatenate(boxes)
    shown = whole.clip(0, np.tile(size, 2))
    kept = (shown[:, 2:] - shown[:, :2]).prod(axis=1) > 0.6 * (whole[:, 2:] - whole[:, :2]).prod(
        axis=1
    )
    written = np.concatenate([np.min(taken, axis=0)[:2], np.max(taken, axis=0)[2:]])
    return scene.developed(written), shown[kept]


def page_sample(glyphs: Glyphs, padded: tuple[int, int], random: Random) -> Sample:
    """`targets` has, for each cell, how central it is, its box, and its weight in the loss."""
    if padded[0] <= 96 and random.random() < 0.45:
        image, boxes = _cell(glyphs, padded, random)
    else:
        turn = random.choices(range(4), (91, 3, 3, 3))[0]
        grey, boxes = page(glyphs, padded[::-1] if turn % 2 else padded, random)
        image, boxes = quarter_turned(Image.fromarray(grey), boxes, turn)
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
    if len(boxes) and min(padded) == 64 and random.random() < 0.4:  # a tiny picture, enlarged
        share = min(1, random.uniform(11, 26) / np.median(boxes[:, 3] - boxes[:, 1]))
        small = [math.ceil(side * share) for side in image.size]
        image = image.resize(small, Image.Resampling.BOX).resize(image.size)
    x, shown = np.zeros((*padded, 2), np.int8), page_input(image)
    x[: shown.shape[0], : shown.shape[1]] = np.rint(shown * 2 * LEVELS)
    return {"x": x, "targets": targets.astype(np.float16)}


def _cell(
    glyphs: Glyphs, padded: tuple[int, int], random: Random
) -> tuple[Image.Image, np.ndarray]:
    image, symbols, boxes, _ = one_line(glyphs, random, cells=1)
    room = np.array(padded[::-1]) - random.randrange(12)
    size = np.ceil(np.array(image.size) * (room / image.size).min() - 1e-6).astype(int)
    boxes = boxes[[is_character(symbol) for symbol in symbols]].clip(0, image.size * 2)
    return image.resize(size.tolist()), boxes * np.tile(size / image.size, 2)
