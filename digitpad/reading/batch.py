"""Reading many files, and saving the results for a spreadsheet."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from digitpad.core.errors import BadFile, DigitpadError
from digitpad.core.files import PathLike
from digitpad.core.progress import Progress, Watch, unwatched
from digitpad.core.spreadsheet import write_csv
from digitpad.data.formats.pictures import PICTURE_SUFFIXES
from digitpad.data.formats.table_layout import natural_order
from digitpad.data.options import exists
from digitpad.lab.model import Model
from digitpad.reading.read import read
from digitpad.reading.result import Reading

COLUMNS = ("file", "text", "confidence", "sure", "corrected", "error")

_SAFE_NUMBER = re.compile(r"0|[1-9][0-9]{0,10}")  # a longer one is shown as 1.23E+11


@dataclass(frozen=True)
class FileReading:
    """A reading, or the sentence that says why there is none."""

    file: str
    reading: Reading | None = None
    error: str | None = None
    correction: str | None = None  # what the user says the text is


def list_pictures(paths: Iterable[PathLike]) -> list[Path]:
    """Files as they are given, and for each folder the pictures in it and in its subfolders."""
    listed = []
    for path in map(Path, paths):
        found = sorted(_pictures_under(path), key=_place_in_order) if _is_folder(path) else []
        listed += found or [path]  # a folder with none stays, to be reported in its turn
    return listed


def read_file(path: PathLike, model: Model | None = None) -> FileReading:
    try:
        if _is_folder(path):
            raise BadFile(f"There are no pictures in {path}.")
        return FileReading(str(path), read(path, model).without_ink())
    except DigitpadError as error:
        return FileReading(str(path), error=str(error))


def read_files(
    paths: Sequence[PathLike], model: Model | None = None, watch: Watch = unwatched
) -> list[FileReading]:
    """Each result is also passed to `watch` as it comes. One picture is in memory at a time."""
    results = []
    for done, path in enumerate(paths, 1):
        results.append(read_file(path, model))
        watch(Progress(f"Read {done:,} of {len(paths):,}", done / len(paths), partial=results[-1]))
    return results


def table(results: Iterable[FileReading]) -> list[Sequence[object]]:
    """Rows for `csv_text` or `write_csv`, under their headings."""
    rows: list[Sequence[object]] = [COLUMNS]
    for result in results:
        reading, corrected = result.reading, result.correction is not None
        text = result.correction if corrected else reading and reading.text
        confidence = round(reading.confidence, 4) if reading and not corrected else None
        sure = corrected or bool(reading and reading.sure)
        flags = ["yes" if flag else "no" for flag in (sure, corrected)]
        rows.append([result.file, _kept_as_written(text or ""), confidence, *flags, result.error])
    return rows


def export_csv(path: PathLike, results: Iterable[FileReading]) -> None:
    write_csv(path, table(results))


def _kept_as_written(text: str) -> str:
    """Behind an apostrophe, unless a spreadsheet leaves it alone: not so 007, 12.50 or 3/4."""
    return text if not text or _SAFE_NUMBER.fullmatch(text) else f"'{text}"


def _pictures_under(folder: Path) -> Iterable[Path]:
    for path in folder.rglob("*"):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if (
            path.suffix.lower() in PICTURE_SUFFIXES
            and not hidden
            and exists(str(path))
            and path.is_file()
        ):
            yield path


def _is_folder(path: PathLike) -> bool:
    return exists(str(path)) and Path(path).is_dir()


def _place_in_order(path: Path) -> list[int | str]:
    return natural_order(path.as_posix().casefold())
