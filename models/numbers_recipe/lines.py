"""A picture of one line of writing: on open paper, or in a table's cell."""

from random import Random

import numpy as np
from PIL import Image

from digitpad.reading.numbers.networks import SPANS
from models.numbers_recipe.frames import boxed, circled
from models.numbers_recipe.glyphs import Glyphs
from models.numbers_recipe.scenes import Scene, turned
from models.numbers_recipe.texts import boxed_text, cell_text, line_text
from models.numbers_recipe.writing import Mark, Writer, extent, shifted

Line = tuple[Image.Image, list[str], np.ndarray, np.ndarray]
"""The picture, each mark's symbol and box, and the boxes that a finder would give."""


def is_character(symbol: str) -> bool:
    return symbol.isdigit() or (symbol != "" and symbol in SPANS)


def slight_tilt(random: Random) -> float:
    return random.gauss(0, random.choice([0.02, 0.02, 0.05, 0.13]))


def any_writing(writer: Writer, text: str = "", framed: float = 0.08) -> list[Mark]:
    """`framed` is the share that is in boxes or in a ring."""
    random, chance = writer.random, writer.random.random()
    if chance < 0.55 * framed:
        return boxed(writer, boxed_text(random))
    if chance < framed:
        return circled(writer, str(random.randrange(random.choice([10, 10, 100, 1000]))))
    return writer.write(text or line_text(random))


def one_line(glyphs: Glyphs, random: Random, cells: float = 0.26) -> Line:
    writer, uniform = Writer(glyphs, random), random.uniform
    in_cell = random.random() < cells
    if in_cell and random.random() < 0.55:
        writer.crowd()
    tilt = random.gauss(0, 0.04) if in_cell else slight_tilt(random)
    unit = uniform(24, 42) if random.random() < (0.6 if in_cell else 0.78) else uniform(11, 24)
    marks = turned(
        any_writing(writer, cell_text(random), 0.05) if in_cell else any_writing(writer), unit, tilt
    )
    spans = [(0, 0.5), (-0.03, 0.35)] if random.random() < 0.4 else [(1.1, 1.3), (0.4, 0.6)]
    if in_cell:
        spans = [(-0.05, random.choice([0.4, 1.2])), (-0.06, 0.7)]
    margins, box = unit * np.array([uniform(*span) for span in 2 * spans]) + 1, extent(marks)
    marks = shifted(marks, margins[:2] - box[:2])
    width, height = np.ceil(box[2:] - box[:2] + margins[:2] + margins[2:]).astype(int).tolist()
    scene = Scene((max(height, 4), max(width, 4)), unit, tilt, random, "cell" * in_cell)
    if random.random() < 0.035:  # what the finder took for writing is a rule or a shadow
        symbols, boxes = (
            [""] * len(marks),
            np.array([m.box + np.array([-1, -1, 1, 1]) for m in marks]),
        )
    else:
        symbols, boxes = [mark.symbol for mark in marks], scene.write(marks)
    scene.decorate(marks)
    if in_cell:
        scene.rule_cell()
    if random.random() < (0.45 if in_cell else 0.12):
        _neighbours(scene, writer, marks)
    found = boxes[[is_character(symbol) for symbol in symbols]]
    image = Image.fromarray(scene.developed(extent(marks)))
    return image, symbols, boxes, found if len(found) else _mistaken(boxes, unit)


def quarter_turned(
    image: Image.Image, boxes: np.ndarray, turns: int
) -> tuple[Image.Image, np.ndarray]:
    """Anticlockwise."""
    for _ in range(turns):
        left, top, right, bottom = boxes.T
        boxes = np.column_stack([top, image.width - right, bottom, image.width - left])
        image = image.transpose(Image.Transpose.ROTATE_90)
    return image, boxes


def _mistaken(boxes: np.ndarray, unit: float) -> np.ndarray:
    """Where there is only a dash, a finder would still give a box of some height."""
    spare = np.maximum(0.6 * unit - (boxes[:, 3] - boxes[:, 1]), 0) / 2
    return boxes + spare[:, None] * (0, -1, 0, 1)


def _neighbours(scene: Scene, writer: Writer, line: list[Mark]) -> None:
    """Parts of the lines above and below."""
    random, (left, top, _, bottom) = scene.random, extent(line)
    for above in random.sample([True, False], random.randint(1, 2)):
        other = turned(writer.write(cell_text(random)), scene.unit, scene.tilt)
        box, gap = extent(other), scene.unit * random.uniform(-0.12, 0.35)
        down = top - gap - box[3] if above else bottom + gap - box[1]
        scene.write(shifted(other, (left + scene.unit * random.gauss(0, 0.6), down)))
