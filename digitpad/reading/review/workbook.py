"""Writing worksheets as an Excel workbook. Its cells have types, so text is never run."""

import io
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from digitpad.reading.review.worksheets import Entry, Worksheet

_UNCHECKED_SHADE = "#ffe8b8"
_NAME_LETTERS = 31  # Excel's limit
_NARROWEST, _WIDEST = 7, 44  # letters: a whole sentence would push other columns out of sight
_LINE_POINTS = 15


def workbook_bytes(worksheets: Iterable[Worksheet]) -> bytes:
    import xlsxwriter

    content, taken = io.BytesIO(), {"history"}  # which Excel keeps for itself
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        style = cache(lambda **looks: book.add_format({"valign": "top", **looks}))
        for worksheet in worksheets:
            _fill(book.add_worksheet(_free_name(worksheet.name, taken)), worksheet, style)
    return content.getvalue()


def _fill(sheet: Any, worksheet: Worksheet, style: Any) -> None:
    rows, heading_rows = worksheet.rows, worksheet.heading_rows
    columns = list(zip(*rows, strict=True))
    numeric = [any(entry.value is not None for entry in column) for column in columns]
    filtered = not worksheet.notes
    # Room after a number parts it from the text beside it, and clears a filter's arrow.
    # LibreOffice draws a right indent unevenly, so it is part of the number's format.
    padding = "_0_0" if filtered else ""
    for row, entries in enumerate(rows):
        for column, entry in enumerate(entries):
            looks = _looks(entry, padding)
            if row < heading_rows:
                looks |= {"bold": True, "bottom": int(row == heading_rows - 1)}
                if numeric[column] and entry.value is None:
                    looks |= {"align": "right", "num_format": f"@{padding}"}
            if entry.value is not None:
                sheet.write_number(row, column, entry.value, style(**looks))
            elif entry.text:  # `write` would take some texts for formulas
                sheet.write_string(row, column, _printable(entry.text), style(**looks))
            else:
                sheet.write_blank(row, column, None, style(**looks))
        if breaks := max(entry.text.count("\n") for entry in entries):
            sheet.set_row(row, _LINE_POINTS * (breaks + 1))
    for row, note in enumerate(worksheet.notes, len(rows) + 1):
        sheet.write_string(row, 0, _printable(note), style(italic=True))
    for column, down in enumerate(columns):
        letters = max(len(line) for entry in down for line in entry.text.split("\n"))
        sheet.set_column(column, column, min(max(letters + len(padding) + 2, _NARROWEST), _WIDEST))
    sheet.freeze_panes(heading_rows, 0)
    sheet.fit_to_pages(1, 0)
    if filtered:
        sheet.autofilter(0, 0, len(rows) - 1, len(columns) - 1)


def _looks(entry: Entry, padding: str) -> dict[str, Any]:
    looks: dict[str, Any] = {"bg_color": _UNCHECKED_SHADE} if entry.unchecked else {}
    if entry.value is None:
        # Without the wrap, 4096 over 2517 shows as one number.
        return looks | ({"text_wrap": True} if "\n" in entry.text else {})
    return looks | {"num_format": f"0.{'0' * entry.decimals}".rstrip(".") + padding}


def _printable(text: str) -> str:
    """A file's name may be in no encoding at all."""
    return text.encode(errors="backslashreplace").decode()


def _free_name(wanted: str, taken: set[str]) -> str:
    stem = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", _printable(wanted)).strip() or "Table"
    name, count = stem[:_NAME_LETTERS], 1
    while name.lower() in taken:
        suffix = f" ({(count := count + 1)})"
        name = stem[: _NAME_LETTERS - len(suffix)] + suffix
    taken.add(name.lower())
    return name
