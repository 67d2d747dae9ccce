"""The number reader: a finder, our own reader, and the second reader if it is installed."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageOps

from digitpad.core.files import PathLike
from digitpad.ink.pictures import Picture
from digitpad.model.model import Model
from digitpad.reading.digit.recogniser import Recogniser
from digitpad.reading.numbers import second_reader_file
from digitpad.reading.numbers.digit_vote import voted
from digitpad.reading.numbers.finder import Found, Region, find_characters
from digitpad.reading.numbers.orientation import Oriented, looks_upright, oriented, straight
from digitpad.reading.numbers.result import Box, Number, Reading
from digitpad.reading.numbers.runs import Verdict
from digitpad.reading.numbers.second_reader import SecondReader
from digitpad.reading.numbers.writing import Writing

_CROP = 64  # pixels: a picture no larger than this may be one digit with no margin
_CELL = 200  # and one no higher than this, a single line
_PROBABLE = 0.3


@dataclass(frozen=True)
class NumberReader:
    second: SecondReader | None = None
    namer: Recogniser | None = None  # a model of the user's, which then says what each digit is

    def read(self, picture: Picture, within: Box | None = None, turn: int | None = None) -> Reading:
        """Boxes, and `within`, are in the picture after its turn. A part is read as it lies."""
        if within is None and turn is None:
            way = oriented(picture)
        else:
            writing = straight(Region(picture.turned(turn or 0), within))
            way = Oriented(writing, turn or 0, looks_upright(writing) if turn is None else 1)
        reading, region = self._read(way), way.writing.region
        if not reading.text and region.size.max() <= _CROP:  # a 1 from edge to edge is like a rule
            padded = Region(picture.turned(turn or 0), within).with_margin()
            reading = self._read(Oriented(straight(padded), turn or 0, 1))
        if not reading.text and not len(way.writing.found.boxes) and region.size[1] <= _CELL:
            verdict = way.writing.only_number(self.second)  # the finder can miss faint pencil
            if verdict.text and verdict.confidence >= _PROBABLE:
                return Reading.of_lines([[self._number(way.writing, verdict)]], turn=way.turn)
        return reading

    def turn_of(self, picture: Picture) -> int:
        """The degrees anticlockwise that set a page upright."""
        return oriented(picture).turn

    def find(self, picture: Picture) -> Found:
        return find_characters(Region(picture))

    def read_cell(self, image: Image.Image) -> Number:
        """The one number in a cell or field. A blank, a dash or a word has an empty text."""
        region = Region(Picture(image))
        writing = Writing(region, find_characters(region))
        return self._number(writing, writing.only_number(self.second))

    def glance(self, image: Image.Image, boxes: np.ndarray) -> Number:
        """A quick look, by our reader alone, at the dark ink in these (n, 4) boxes of a cell."""
        boxes = np.asarray(boxes, float)
        heights = boxes[:, 3] - boxes[:, 1]
        tall = boxes[heights >= 0.45 * heights.max()]  # marks lie within a strip's reach
        writing = Writing(
            Region(Picture(image)), Found(tall, np.full(len(tall), 0.6), -np.ones(len(tall)))
        )
        return self._number(writing, writing.glance())

    def read_words(self, image: Image.Image) -> str:
        """A line of print, such as a heading. Only the second reader can read one."""
        return self.second.words(ImageOps.grayscale(image))[0] if self.second else ""

    def _read(self, way: Oriented) -> Reading:
        verdicts, whole = way.writing.verdicts(self.second)
        lines = [
            [
                self._number(way.writing, replace(each, confidence=each.confidence * way.certainty))
                for each in line
            ]
            for line in verdicts
        ]
        return Reading.of_lines(lines, whole, way.turn)

    def _number(self, writing: Writing, verdict: Verdict) -> Number:
        number = writing.number(verdict)
        return voted(number, verdict.opinion, self.namer) if self.namer else number


def number_reader(model: Recogniser | Model | PathLike | None = None) -> NumberReader:
    """With the second reader, once that is installed."""
    namer = None if model is None else Recogniser.of(model)
    return NumberReader(second_reader_file.load(), None if not namer or namer.shipped else namer)
