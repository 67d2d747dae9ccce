"""One page's road: upright, then into lines, cells or fields, then into numbers."""

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import IO, Self

import numpy as np
from PIL import Image

from digitpad.core.errors import BadData, BadSetting, DigitpadError
from digitpad.core.progress import Watch, unwatched
from digitpad.ink.pictures import Picture, Source, one_page
from digitpad.model.model import Model
from digitpad.reading.documents.forms.form import Form
from digitpad.reading.documents.page import Page
from digitpad.reading.documents.tables.table import Table
from digitpad.reading.numbers.reader import NumberReader, number_reader
from digitpad.reading.numbers.result import Box, Number, Reading


@dataclass(frozen=True)
class PageReader:
    """How pages are to be read: plainly, as tables or as a form."""

    tables: bool = False
    form: Form | None = None
    within: Box | None = None  # in the pixels of the page after `turn`
    model: Model | None = None
    turn: int | None = None  # degrees anticlockwise; None: each page finds its own
    form_picture: bytes | None = field(default=None, repr=False)  # in place of the form's file

    def __post_init__(self) -> None:
        if self.tables and self.form:
            raise BadSetting("A page is read either as tables or as a form, not as both.")
        if self.turn is not None and self.turn % 90:
            raise BadSetting(f"A page is turned by 0, 90, 180 or 270 degrees, not by {self.turn}.")

    def prepare(self) -> None:
        """Raise now whatever is wrong with the form's picture."""
        if self.form:
            from digitpad.reading.documents.forms.form_reader import form_reader

            form_reader(self.form, self.form_picture)

    def self_contained(self) -> Self:
        """For another machine, which has none of our files."""
        return replace(self, form_picture=one_page(self.form.picture, 0)) if self.form else self

    def read(
        self, source: Source | IO[bytes], page: int = 1, watch: Watch = unwatched, name: str = ""
    ) -> Page:
        """A page that cannot be read has an `error`. The result holds no pixels."""
        file = name or (str(source) if isinstance(source, str | os.PathLike) else "")
        called = page_name(file, page)
        try:
            read = self._read(Picture(source, name=called, page=page - 1), called, watch)
        except DigitpadError as error:
            return Page.failed(file, str(error), page)
        return replace(read, file=file, page=page)

    def _read(self, picture: Picture, called: str, watch: Watch) -> Page:
        reader = number_reader(self.model)
        if self.form:
            return self._read_form(self.form, picture, reader, called, watch)
        if self.tables and (page := self._read_tables(picture, reader, watch)):
            return page
        reading = reader.read(picture, self.within, self.turn).without_ink()
        size = picture.size[::-1] if reading.turn % 180 else picture.size
        return Page.of(reading, file="", size=size, tables=() if self.tables else None)

    def _read_tables(self, picture: Picture, reader: NumberReader, watch: Watch) -> Page | None:
        from digitpad.reading.documents.tables import table_reader

        picture, turn = self._wanted_part(picture), self.turn or 0
        if self.turn is None and self.within is None:  # a part is read as it lies
            tables, turn = table_reader.read_tables_any_way_up(picture, reader, watch)
            size = picture.size[::-1] if turn % 180 else picture.size
        else:
            tables, size = table_reader.read_tables(picture, reader, watch), picture.size
        page = Page("", 0, False, turn=turn % 360, file="", size=size)
        return with_tables(page, tables) if tables else None

    def _read_form(
        self, form: Form, picture: Picture, reader: NumberReader, called: str, watch: Watch
    ) -> Page:
        from digitpad.reading.documents.forms.form_reader import form_reader

        sheet = form_reader(form, self.form_picture).read(self._wanted_part(picture), reader, watch)
        if sheet is None:
            raise BadData(f"Cannot read {called or 'the picture'}: it is not a sheet of this form.")
        fields = sheet.fields
        failed = form.failed_checks({name: number.text for name, number in fields.items()})
        turn = sheet.turn + (self.turn or 0)
        return Page.of(
            _as_reading([[number] for number in fields.values()], turn, not failed),
            file="",
            size=sheet.size,
            fields=fields,
            failed_checks=tuple(check.text for check in failed),
        )

    def _wanted_part(self, picture: Picture) -> Picture:
        """Turned as asked, with bare paper outside `within`, so that every box keeps its place."""
        picture = picture.turned(self.turn or 0)
        if self.within is None:
            return picture
        corners = np.sort(np.reshape(self.within, (2, 2)), axis=0).clip(0, picture.size)
        left, top, right, bottom = corners.round().astype(int).ravel().tolist()
        if left == right or top == bottom:
            raise BadData("The rectangle to read holds none of the picture.")
        part = picture.image().crop((left, top, right, bottom))
        paper = Image.new("L", picture.size, int(np.median(np.asarray(part)[::4, ::4])))
        paper.paste(part, (left, top))
        return Picture(paper)


def page_name(file: str, page: int) -> str:
    return f"page {page} of {file}" if page > 1 else file


def with_tables(page: Page, tables: Sequence[Table]) -> Page:
    """The page as these tables have it."""
    rows = [row for table in tables for row in table.cells[table.heading_rows :]]
    reading = _as_reading(rows, page.turn, not any(table.failed_checks for table in tables))
    return Page.of(reading, file=page.file, page=page.page, size=page.size, tables=tuple(tables))


def _as_reading(rows: Iterable[Sequence[Number]], turn: int, consistent: bool) -> Reading:
    """Cells or fields as the lines of a page. A doubtful blank leaves the page in doubt too."""
    rows = list(rows)
    cells = [cell for row in rows for cell in row]
    lines = [[cell for cell in row if _is_number(cell.text)] for row in rows]
    reading = Reading.of_lines(lines, turn=turn % 360)
    return replace(
        reading,
        confidence=math.prod(cell.confidence for cell in cells),
        sure=reading.sure and consistent and all(cell.sure for cell in cells),
    )


def _is_number(text: str) -> bool:
    return any(map(str.isdigit, text)) and not any(map(str.isalpha, text))
