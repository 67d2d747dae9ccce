"""What a cell says by itself: at a glance, or after a close look."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import starmap

import numpy as np
from PIL import Image, ImageOps

from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.tables.cutting import Crop, Cutting
from digitpad.reading.numbers.confidence import SURE
from digitpad.reading.numbers.reader import NumberReader
from digitpad.reading.numbers.result import Alternative, Box, Number

_BLANK = 0.999  # the belief that a cell with no ink to be seen is blank
_DOUBT = 0.8  # what is left of the belief in a reading whose ink may not be the cell's
_CLEAN = 0.55  # the say of the reading without rules, beside that with them
_CUT_OUT = 0.45  # and of those two, beside that of the whole cell
_A_TRACE = 0.1  # the confidence in digits from which a cell is not surely blank
_SLASH, _LEANING = 42, 22  # degrees from upright of a stroke that is no 1, and of one in doubt


@dataclass(frozen=True)
class CellReader:
    reader: NumberReader

    def number(self, cutting: Cutting, closely: bool = False) -> Number:
        if not cutting.lines:
            return _doubted(blank(cutting.box))
        if is_mark(cutting):
            return blank(cutting.box)
        number = self._read(cutting.lines[cutting.main], closely)
        if cutting.as_written:
            number = _pooled(number, self._read(cutting.as_written, closely), _CLEAN)
        if closely and cutting.whole and not number.sure:
            number = _pooled(number, self.reader.read_cell(cutting.whole), _CUT_OUT)
        number = replace(number, box=cutting.box, characters=())
        if cutting.is_faint:
            number = _unless_a_smudge(number, cutting)
        if cutting.is_doubtful or ((cutting.slant or 0) > _LEANING and number.text):
            return _doubted(number)
        return number

    def overlooked(self, cell: Image.Image, box: Box) -> Number:
        """A cell in which no ink stood out, though a number was to be expected."""
        number = self.reader.read_cell(cell)
        if len(number.text) < 2 or number.confidence < _A_TRACE:
            return blank(box)
        return _doubted(
            replace(number, box=box, characters=()) if is_legible(number) else blank(box)
        )

    def words(self, cutting: Cutting, number: Number) -> Number:
        """A heading or a label, which was read as `number` and may still be that."""
        if cutting.slant is not None:
            return number
        text = " ".join(" ".join(self.reader.read_words(c.image) for c in cutting.lines).split())
        if sum(map(str.isalpha, text)) < (2 if is_legible(number) else 1):
            return number
        if sum(map(str.isdigit, text)) >= 3 * sum(map(str.isalpha, text)):  # as 194q for a year
            return Number(text, None, min(number.confidence, _DOUBT), False, number.box)
        return Number(text, None, max(number.confidence, SURE), True, number.box)

    def turned(self, cutting: Cutting, degrees: int) -> Number:
        """A glance at its main line, turned anticlockwise."""
        image = cutting.lines[cutting.main].image.rotate(degrees, expand=True)
        ink = ImageOps.autocontrast(image).point(lambda shade: 255 * (shade < 128)).getbbox()
        return self.reader.glance(image, np.array([ink or (0, 0, *image.size)]))

    def _read(self, crop: Crop, closely: bool) -> Number:
        if closely:
            return self.reader.read_cell(crop.image)
        return self.reader.glance(crop.image, crop.boxes)


def blank(box: Box) -> Number:
    return Number("", None, _BLANK, True, box, (Alternative("", _BLANK),))


def is_mark(cutting: Cutting) -> bool:
    """A dash or a slash, which stands for nothing."""
    return (cutting.slant or 0) > _SLASH


def is_legible(number: Number) -> bool:
    return bool(number.text) and number.confidence > 0.7


def _pooled(clean: Number, ruled: Number, say: float) -> Number:
    """Two readings of the same ink."""
    shares: dict[str, float] = defaultdict(float)
    texts: dict[str, str] = {}
    for number, weight in ((clean, say), (ruled, 1 - say)):
        for each in number.alternatives:
            meant = texts.setdefault(each.text.replace(",", "."), each.text)
            shares[meant] += weight * each.probability
    ranked = sorted(starmap(Alternative, shares.items()), key=lambda each: -each.probability)
    sure = (clean.sure or ruled.sure) and ranked[0].probability > 0.85
    return FieldType().settled(clean, ranked, sure)


def _unless_a_smudge(number: Number, cutting: Cutting) -> Number:
    """The reader makes the most of any contrast, and so finds digits in a paper's stains."""
    if not number.text:
        return number
    if number.confidence > (0.9 if cutting.is_slight else 0.7 if len(number.text) < 3 else 0.3):
        return number if len(number.text) > 1 else _doubted(number)
    return blank(number.box) if cutting.is_slight else _doubted(blank(number.box))


def _doubted(number: Number) -> Number:
    lower = tuple(Alternative(each.text, _DOUBT * each.probability) for each in number.alternatives)
    return replace(number, confidence=_DOUBT * number.confidence, sure=False, alternatives=lower)
