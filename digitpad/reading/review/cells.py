"""Every sheet as cells: a line's numbers, a table's cells or a form's fields."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.form import Form
from digitpad.reading.numbers.notation import number_in
from digitpad.reading.numbers.result import Box, Number
from digitpad.reading.review.corrections import (
    Correction,
    Region,
    place_corrections,
    whole_correction,
)
from digitpad.reading.review.sheet import Sheet

_WRITTEN_NUMBER = re.compile(r"[-+]?[.,]?[0-9]+(?:[-.,/:][0-9]+)*%?")  # dates and times too
_WORDS = re.compile(r"[^\W\d_]{2}.*|\D+", re.DOTALL)
_NOWHERE = (0.0, 0.0, 0.0, 0.0)


class Place(NamedTuple):
    table: int
    row: int
    column: int


@dataclass(slots=True)
class Cell:
    number: Number  # as it was read
    region: Region
    place: Place
    type: FieldType | None = None  # that the user has given
    usual_decimals: int | None = None  # in its column
    name: str = ""  # of a field
    heading: bool = False
    takes_words: bool = False
    correction: Correction | None = None

    @property
    def text(self) -> str:
        return self.number.text if self.correction is None else self.correction.text

    @property
    def checked(self) -> bool:
        return self.correction is not None

    @property
    def corrected(self) -> bool:
        """Not so where the user has only agreed with the reading."""
        return self.text != self.number.text

    @property
    def unsure(self) -> bool:
        return not self.number.sure and self.correction is None

    @property
    def is_identifier(self) -> bool:
        return self.type is not None and self.type.is_identifier

    @property
    def thousands(self) -> bool | None:
        """Whether the mark in 25.441 sets off thousands, if its type or its column says."""
        if self.type is not None and self.type.decimals is not None:
            return self.type.decimals < 3
        return {0: True, 3: False}.get(self.usual_decimals)  # type: ignore[arg-type]

    @property
    def value(self) -> float | None:
        return None if self.is_identifier else number_in(self.text, self.thousands)

    def problem(self, text: str) -> str | None:
        """A sentence on why this cannot be typed here, if it cannot."""
        if self.heading or (self.takes_words and _WORDS.fullmatch(text)):
            return None
        if self.type is not None:
            return self.type.problem(text)
        numbers = [text] if self.takes_words and text else text.split()
        odd = [each for each in numbers if not _WRITTEN_NUMBER.fullmatch(each)]
        return f"{odd[0]} is not a number." if odd else None


def cells_of(sheet: Sheet, corrections: Collection[Correction]) -> list[Cell]:
    """In reading order, each with the correction that holds there. There is at least one."""
    if sheet.method.form:
        cells = list(_fields(sheet, sheet.method.form))
    elif sheet.page.tables:
        cells = list(_table_cells(sheet))
    else:
        whole = _whole_page(sheet)
        whole.correction = whole_correction(whole.region, whole.number.text, corrections)
        if whole.correction or len(sheet.page.numbers) < 2:
            return [whole]
        cells = list(_numbers(sheet))
    if corrections:
        regions, texts = [cell.region for cell in cells], [cell.number.text for cell in cells]
        for cell, each in zip(cells, place_corrections(regions, texts, corrections), strict=True):
            cell.correction = each
    return cells


def _region(sheet: Sheet, box: Box) -> Region:
    left, top, right, bottom = map(round, box)
    return Region(sheet.content, sheet.page.turn, (left, top, right, bottom))


def _whole_page(sheet: Sheet) -> Cell:
    page, within = sheet.page, sheet.method.within
    if len(page.numbers) == 1:
        number = replace(page.numbers[0], sure=page.sure)
    else:
        edges = list(zip(*(each.box for each in page.numbers), strict=True))
        box = (*map(min, edges[:2]), *map(max, edges[2:])) if edges else within or _NOWHERE
        number = Number(page.text, None, page.confidence, page.sure, box)
    return Cell(number, Region(sheet.content, page.turn, within, whole=True), Place(0, 0, 0))


def _numbers(sheet: Sheet) -> Iterator[Cell]:
    page, numbers = sheet.page, list(sheet.page.numbers)
    lines = [line.split() for line in page.text.split("\n")]
    places = [Place(0, row, at) for row, line in enumerate(lines) for at in range(len(line))]
    if len(places) != len(numbers):
        places = [Place(0, row, 0) for row in range(len(numbers))]
    if not page.sure and all(each.sure for each in numbers):  # some ink may have been missed
        numbers[-1] = replace(numbers[-1], sure=False)
    for number, place in zip(numbers, places, strict=True):
        yield Cell(number, _region(sheet, number.box), place)


def _table_cells(sheet: Sheet) -> Iterator[Cell]:
    for index, table in enumerate(sheet.page.tables or ()):
        layouts = sheet.method.layouts
        types = dict(enumerate(layouts[index].types if layouts else ()))
        usual = {at: each.decimals for at, each in enumerate(table.types) if each}
        for row, numbers in enumerate(table.cells):
            heading, (upper, lower) = row < table.heading_rows, table.grid.corners[row : row + 2]
            for column, number in enumerate(numbers):
                across, down = zip(
                    *upper[column : column + 2], *lower[column : column + 2], strict=True
                )
                yield Cell(
                    number,
                    _region(sheet, (min(across), min(down), max(across), max(down))),
                    Place(index, row, column),
                    None if heading else types.get(column),
                    usual.get(column),
                    heading=heading,
                    takes_words=types.get(column) is None or not any(map(str.isdigit, number.text)),
                )


def _fields(sheet: Sheet, form: Form) -> Iterator[Cell]:
    for row, field in enumerate(form.fields):
        if number := (sheet.page.fields or {}).get(field.name):
            region = _region(sheet, number.box)
        else:
            number = Number("", None, 0.0, False, _NOWHERE)
            region = Region(sheet.content, 0, None, field=field.name)
        yield Cell(number, region, Place(0, row, 0), field.type, name=field.name)
