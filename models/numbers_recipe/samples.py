"""The reader's training samples: strips of one line."""

import math
from itertools import groupby
from random import Random

import numpy as np
from PIL import Image

from digitpad.reading.numbers.inputs import cut_strip
from digitpad.reading.numbers.networks import FRAME, LINE_HEIGHT, SPANS, SYMBOLS
from models.numbers_recipe.glyphs import Glyphs
from models.numbers_recipe.lines import is_character, one_line, quarter_turned
from models.numbers_recipe.real_ink import SHARES, real_line

Sample = dict[str, np.ndarray]

STRIP_WIDTHS = 64, 88, 112, 144, 184, 256
LONGEST_LABEL = 20
LEVELS = 60  # samples are stored as whole numbers, this many to 1

_TURNS = (0.89, 0.025, 0.06, 0.025)  # the share of strips that lie each way up


def strip_sample(glyphs: Glyphs, random: Random) -> Sample:
    source = random.choices([*SHARES, ""], [*SHARES.values(), 1 - sum(SHARES.values())])[0]
    if source:
        image, found, text = real_line(source, random)
        symbols, boxes = [], found[:0]
        if text in SPANS:
            symbols, boxes = [text] * len(found), found
        zoom = random.uniform(0.35, 1) if random.random() < 0.3 else 1
        size = [math.ceil(side * zoom) for side in image.size]
        image, found, boxes = image.resize(size), found * zoom, boxes * zoom
    else:
        image, symbols, boxes, found = one_line(glyphs, random)
        text = "".join(symbols)
    turn = random.choices(range(4), _TURNS)[0]
    # Upside down, one of these is still a digit, and is read as it lies.
    if not any(map(is_character, text)) or (turn == 2 and text.rstrip(".") in list("01689")):
        turn = 0
    if turn:
        image, found = quarter_turned(image, found, turn)
        if turn % 2:  # each character of a line on its side is a line of its own
            found = found[[random.randrange(len(found))]]
        text, symbols, boxes = "", [], boxes[:0]
    stretch, room = math.exp(random.gauss(-0.02, 0.13)), random.uniform(0.03, 0.22)
    strip = cut_strip(image, _as_found(found, image, random), False, stretch, room)
    if source and not symbols and strip.pixels.shape[1] > STRIP_WIDTHS[-1]:
        return strip_sample(glyphs, random)
    sample = _strip_targets(strip.pixels, symbols, strip.from_picture(boxes), random)
    if source and not symbols:
        sample["labels"][: len(text)] = [SYMBOLS.index(symbol) for symbol in text]
    # Real ink says what is written, but not where.
    return sample | {"turn": np.int8(turn), "placed": np.int8(not source and not turn)}


def _as_found(boxes: np.ndarray, image: Image.Image, random: Random) -> np.ndarray:
    """With the finder's own mistakes."""
    height = np.median(boxes[:, 3] - boxes[:, 1])
    if len(boxes) > 2 and random.random() < 0.06:
        boxes = np.delete(boxes, random.choice([0, -1, random.randrange(len(boxes))]), axis=0)
    spread = height * random.choice([0.04, 0.04, 0.04, 0.1])
    errors = np.reshape([random.gauss(0, spread) for _ in range(boxes.size)], (-1, 4))
    boxes = (boxes + errors).clip(0, image.size * 2)
    boxes[:, :2] = np.minimum(boxes[:, :2], np.array(image.size) - 3)
    boxes[:, 2:] = np.maximum(boxes[:, 2:], boxes[:, :2] + 3)
    return boxes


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
    for symbol, (left, top, right, bottom) in _with_spans_joined(symbols, boxes):
        first, last = max(left, 4), min(right, width - 4)
        needed = min(8 if symbol in f"-{SPANS}" else np.inf, 0.55 * (right - left))
        if last - first > needed and top < LINE_HEIGHT - 1 and len(label) < LONGEST_LABEL:
            label.append(SYMBOLS.index(symbol))
            distance = np.abs(places - (first + last) / 2)
            reach = 0.5 * (last - first) - 1 if symbol in SPANS else 0.25 * (last - first)
            own = distance < np.minimum(nearest, max(4, reach))
            owners[own], nearest[own] = label[-1], distance[own]
            box = np.array([left, top, right, bottom]) - places[own, None] * (1, 0, 1, 0)
            if symbol in SPANS:
                box[:, ::2] = -FRAME, FRAME
            targets[own] = box / LINE_HEIGHT
    labels = np.array(label + [0] * (LONGEST_LABEL - len(label)), np.int8)
    return {"x": x, "labels": labels, "owners": owners, "boxes": targets}


def _with_spans_joined(symbols: list[str], boxes: np.ndarray) -> list[tuple[str, np.ndarray]]:
    """A word, or a number that is struck out, is one symbol however long it is."""
    joined, written = [], [pair for pair in zip(symbols, boxes, strict=True) if pair[0]]
    for symbol, group in groupby(written, key=lambda pair: pair[0]):
        own = np.array([box for _, box in group])
        whole = np.concatenate([own[:, :2].min(axis=0), own[:, 2:].max(axis=0)])
        joined += [(symbol, box) for box in ([whole] if symbol in SPANS else own)]
    return joined
