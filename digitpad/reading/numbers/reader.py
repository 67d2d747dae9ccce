"""The number reader: a finder, and the readers of what it finds."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from digitpad.core.files import PathLike
from digitpad.ink.pictures import Picture
from digitpad.model.model import Model
from digitpad.reading.numbers import second_reader_file
from digitpad.reading.numbers.decoding import candidates
from digitpad.reading.numbers.finder import Found, Region, find_characters
from digitpad.reading.numbers.inputs import cut_strip
from digitpad.reading.numbers.layout import arrange
from digitpad.reading.numbers.notation import number_in
from digitpad.reading.numbers.result import Alternative, Box, Number, Reading


@dataclass(frozen=True)
class NumberReader:
    model: Model | PathLike | None = None

    def read(self, picture: Picture, within: Box | None = None, turn: int | None = None) -> Reading:
        from digitpad.reading.read import read

        reading = read(picture.image(), self.model, within)
        left, numbers = list(reading.characters), []
        for text in reading.text.split():
            own, left = tuple(left[: len(text)]), left[len(text) :]
            boxes, belief = np.array([c.box for c in own]), min(c.confidence for c in own)
            box = (*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())
            likely = (Alternative(text, belief),)
            numbers.append(Number(text, number_in(text), belief, belief > 0.9, box, likely, own))
        return replace(reading, numbers=tuple(numbers))

    def turn_of(self, picture: Picture) -> int:
        return 0

    def find(self, picture: Picture) -> Found:
        return find_characters(Region(picture))

    def read_cell(self, image: Image.Image) -> Number:
        """The one number in a cell or field, or a blank."""
        found, box = self.find(Picture(image)), (0, 0, *image.size)
        if not len(found.boxes):
            return Number("", None, 0.99, True, box, (Alternative("", 0.99),))
        lines = [found.take(np.concatenate(line)) for line in arrange(found.boxes)]
        run = max(lines, key=lambda line: line.scores @ line.heights)
        totals: dict[str, float] = defaultdict(float)
        for each in candidates(cut_strip(image.convert("L"), run.boxes, False), run):
            match = re.search(r"-?\.?[0-9](?:[^?]*[0-9])?", each.symbols)
            totals[match[0].replace(",", ".") if match else ""] += each.probability
        likely = tuple(Alternative(*each) for each in sorted(totals.items(), key=lambda t: -t[1]))
        text, belief = likely[0].text, likely[0].probability
        return Number(text, number_in(text), belief, belief > 0.9, box, likely)

    def read_words(self, image: Image.Image) -> str:
        second = second_reader_file.load()
        return second.words(image.convert("L"))[0] if second else ""


def number_reader(model: Model | PathLike | None = None) -> NumberReader:
    return NumberReader(model)
