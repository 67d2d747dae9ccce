"""Readings for a spreadsheet: as a workbook, as CSV, or for the clipboard.

Each export returns the sentences that its user should be told. `thousands` says what the mark in
25.441 is for, where neither a type nor the rest of the batch should decide it.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

from digitpad.core.errors import BadFile
from digitpad.core.files import PathLike, check_writable, replacing
from digitpad.core.spreadsheet import csv_text, write_csv
from digitpad.ink.pictures import READABLE_SUFFIXES, is_picture_file
from digitpad.reading.review.review import Review
from digitpad.reading.review.workbook import workbook_bytes
from digitpad.reading.review.worksheets import Entry, Worksheets

_SAFE_NUMBER = re.compile(r"0|[1-9][0-9]{0,10}")  # a longer one is shown as 1.23E+11


def check_destination(path: PathLike) -> None:
    """With its name forgotten, as in `read --csv *.pdf`, the table would replace a scan."""
    check_writable(path)
    path = Path(path)
    if path.suffix.lower() in READABLE_SUFFIXES or (path.is_file() and is_picture_file(path)):
        raise BadFile(f"{path} is the name of a picture or a PDF; give the table one of its own.")


def unsettled_mark(reviews: Sequence[Review]) -> str | None:
    """A text such as 25.441, if only the user can say what its mark is for."""
    worksheets = Worksheets(reviews, None, flat=False)
    return None if worksheets.mark.mark else worksheets.ambiguous


def export_workbook(
    path: PathLike, reviews: Sequence[Review], thousands: bool | None = None
) -> list[str]:
    check_destination(path)
    worksheets = Worksheets(reviews, thousands, flat=False)
    content = workbook_bytes(worksheets)
    with replacing(path) as file:
        file.write(content)
    return [*_left_out(worksheets), *_mark_settled(worksheets)]


def export_csv(
    path: PathLike, reviews: Sequence[Review], thousands: bool | None = None
) -> list[str]:
    check_destination(path)
    worksheets = Worksheets(reviews, thousands, flat=True)
    write_csv(path, _rows(worksheets, "."))
    return [] if all(each.is_plain for each in reviews) else list(_mark_settled(worksheets))


def clipboard_text(reviews: Sequence[Review], decimal_point: str = ".") -> str:
    """A spreadsheet takes pasted numbers by its own locale's `decimal_point`."""
    return csv_text(_rows(Worksheets(reviews, None, flat=True), decimal_point), "\t")


def _rows(worksheets: Worksheets, decimal_point: str) -> Iterator[list[object]]:
    for index, worksheet in enumerate(worksheets):
        if index:
            yield []
        for row in worksheet.rows:
            yield [_field(entry, decimal_point) for entry in row]


class _Figures:
    """A number as text that is written unguarded, since its minus starts no formula."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


def _field(entry: Entry, decimal_point: str) -> object:
    """Text goes behind an apostrophe if a spreadsheet would alter it, as it would 007 or 3/4."""
    if entry.value is not None:
        figures = f"{Decimal(repr(entry.value)):.{entry.decimals}f}"
        return _Figures(figures.replace(".", decimal_point))
    alterable = entry.written and any(map(str.isdigit, entry.text))
    return f"'{entry.text}" if alterable and not _SAFE_NUMBER.fullmatch(entry.text) else entry.text


def _left_out(worksheets: Worksheets) -> Iterator[str]:
    """The rows that a sum of the plain readings' numbers would miss."""
    missed = [each for each in worksheets.plain if worksheets.mark.value_of(each.text) is None]
    if missed:
        first = Path(missed[0].sheet.file).name
        which = first if len(missed) == 1 else f"{first} and {len(missed) - 1:,} more"
        yield f"The column 'number' is empty for {which}."


def _mark_settled(worksheets: Worksheets) -> Iterator[str]:
    example, mark = worksheets.ambiguous, worksheets.mark
    if example and mark.thousands is None and (value := mark.value_of(example)) is not None:
        yield f"{example} was taken as {value:.15g}, by how the other numbers use their marks."
