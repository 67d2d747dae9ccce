"""CSV that a spreadsheet opens without running or altering any text."""

import csv
import io
from collections.abc import Iterable

from digitpad.core.files import PathLike, replacing

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_text_cell(text: str) -> str:
    """Text that a spreadsheet would take for a formula, behind an apostrophe."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """Numbers are written as numbers, and text stays text. A tab suits the clipboard."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    for row in rows:
        writer.writerow(as_text_cell(cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue()


def write_csv(path: PathLike, rows: Iterable[Iterable[object]]) -> None:
    with replacing(path) as file:
        # Excel needs the mark to assume UTF-8. A file's name may be in no encoding at all.
        file.write(csv_text(rows).encode("utf-8-sig", "backslashreplace"))
