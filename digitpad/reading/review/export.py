"""Readings for a spreadsheet: as CSV, or as a workbook with a column that adds up."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from digitpad.core.figures import Cell
from digitpad.core.files import PathLike, replacing
from digitpad.core.spreadsheet import write_csv
from digitpad.reading.documents.batch import FileReading
from digitpad.reading.numbers.notation import number_in

_VERDICT_COLUMNS = ("confidence", "sure", "corrected", "error")
_SAFE_NUMBER = re.compile(r"0|[1-9][0-9]{0,10}")  # a longer one is shown as 1.23E+11
_ERROR_WIDTH = 30  # letters: a whole sentence would push the paths out of sight
_UNSURE_SHADE = "#ffe8b8"


def table(results: Iterable[FileReading]) -> list[list[Cell]]:
    """Rows for `csv_text` or `write_csv`, under their headings."""
    rows = [[each.file, _kept_as_written(each.text), *_verdict(each)] for each in results]
    return [["file", "text", *_VERDICT_COLUMNS], *rows]


def export_csv(path: PathLike, results: Iterable[FileReading]) -> None:
    write_csv(path, table(results))


def export_workbook(
    path: PathLike, results: Sequence[FileReading], thousands: bool | None = None
) -> None:
    """Its cells have types, so a text needs no apostrophe and a number suits any locale."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet, headings = book.add_worksheet("Readings"), ["file", "text", "number"]
        headings += [*_VERDICT_COLUMNS, "path"]
        sheet.write_row(0, 0, headings, book.add_format({"bold": True}))
        shaded = book.add_format({"bg_color": _UNSURE_SHADE})
        names = short_names([each.file for each in results])
        for row, (name, each) in enumerate(zip(names, results, strict=True), 1):
            cells = name, each.text, number_in(each.text, thousands), *_verdict(each), each.file
            for column, cell in enumerate(cells):
                style = None if each.sure else shaded
                if cell and isinstance(cell, str):  # `write` would take some texts for formulas
                    text = cell.encode(errors="backslashreplace").decode()
                    sheet.write_string(row, column, text, style)
                else:
                    sheet.write(row, column, cell, style)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(results), len(headings) - 1)
        sheet.autofit()
        errors = headings.index("error")
        sheet.set_column(errors, errors, _ERROR_WIDTH)
    with replacing(path) as file:
        file.write(content.getvalue())


def left_out(results: Iterable[FileReading], thousands: bool | None) -> str:
    """A sentence on the rows that a sum of the workbook's numbers would miss, if there are any."""
    missed = [each for each in results if number_in(each.text, thousands) is None]
    if not missed:
        return ""
    first = Path(missed[0].file).name
    which = first if len(missed) == 1 else f"{first} and {len(missed) - 1:,} more"
    return f"The column 'number' is empty for {which}."


def short_names(files: Sequence[str]) -> list[str]:
    """Each file's name, behind its folder's where another has the same."""
    names = [os.path.basename(file) for file in files]  # noqa: PTH119  # ten times as quick
    counts = Counter(names)
    return [
        name if counts[name] == 1 else str(Path(*Path(file).parts[-2:]))
        for name, file in zip(names, files, strict=True)
    ]


def _verdict(result: FileReading) -> list[Cell]:
    confidence = None if result.confidence is None else round(result.confidence, 4)
    flags = ["yes" if flag else "no" for flag in (result.sure, result.corrected)]
    return [confidence, *flags, result.error]


def _kept_as_written(text: str) -> str:
    """Behind an apostrophe, unless a spreadsheet leaves it alone: not so 007, 12.50 or 3/4."""
    return text if not text or _SAFE_NUMBER.fullmatch(text) else f"'{text}"
