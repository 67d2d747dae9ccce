"""labels.csv: a table that names each picture, with its label and perhaps its writer."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from digitpad.core.errors import BadData, BadFile
from digitpad.data.formats.contract import Entry
from digitpad.data.formats.headings import (
    INDEX_HEADINGS,
    LABEL_HEADINGS,
    WRITER_HEADINGS,
    chosen_column,
    is_digits,
)
from digitpad.data.options import AUTO, ImportOptions

_NAME = re.compile(r"(.*(label|metadata|annotation).*|(train|test|val)[a-z]*)\.[ct]sv")
_TEXT_HEADINGS = {"text", "truth", "answer", "value", "category", "char", "symbol", "number"}
_HEAD_ROWS = 200

Steps = tuple[str, ...]  # of a path


@dataclass(frozen=True, eq=False)
class LabelList:
    labels: dict[Entry, str]
    writers: dict[Entry, str]
    columns: tuple[str, ...]  # those that could hold the labels
    missing: list[str]  # pictures that it names, and that are not there


def is_label_list(entry: Entry) -> bool:
    return _NAME.fullmatch(entry.place.name.lower()) is not None


def read_label_list(listed: Entry, pictures: Sequence[Entry], options: ImportOptions) -> LabelList:
    """The columns may come in any order. A list of names alone gives no labels."""
    names = _Names(listed, pictures)
    rows, file = _rows(listed, names)
    if file is None:
        if listed.place.stem.lower() == "labels":
            raise BadData(f"No column of {listed.name} names the pictures beside it.")
        return LabelList({}, {}, (), [])
    start = next(at for at, (_, cells) in enumerate(rows) if names.matches(cells[file]))
    above = [cells for _, cells in rows[:start] if not re.search(r"\.\w+$|^\d+$", cells[file])]
    header = max(reversed(above), key=_heading_count, default=[""] * len(rows[0][1]))
    missing, found = [], []
    for number, cells in rows:
        if matches := names.matches(cells[file]):
            found.append((number, cells, matches))
        elif cells not in above and re.search(r"\.\w+$|^\d+$", cells[file]):
            missing.append(cells[file])
    columns = {
        at: {cells[at] for _, cells, _ in found} - {""} for at in range(len(header)) if at != file
    }
    columns = {at: values for at, values in columns.items() if values}
    headings = [text.lower() for text in header]
    writer = next((at for at in columns if headings[at] in WRITER_HEADINGS), None)
    label = _label_column(listed, headings, columns, len(found), options)
    labels: dict[Entry, str] = {}
    writers: dict[Entry, str] = {}
    for number, cells, (picture, *others) in found if label is not None else []:
        where = f"Row {number:,} of {listed.name}"
        if others:
            raise BadData(
                f"{where} could mean {picture.place} or {others[0].place}; "
                "give each picture's folder and suffix with its name."
            )
        if label is not None and labels.setdefault(picture, cells[label]) != cells[label]:
            raise BadData(f"{where} gives {picture.place} a second, different label.")
        if writer is not None:
            writers[picture] = cells[writer]
    return LabelList(labels, writers, tuple(header[at] or str(at + 1) for at in columns), missing)


class _Names:
    """Finds a picture by its path, by the end of that, or by a path from another machine."""

    def __init__(self, listed: Entry, pictures: Sequence[Entry]) -> None:
        folder = _steps(str(listed.place.parent))
        self._whole: dict[Steps, list[Entry]] = defaultdict(list)
        self._ends: dict[Steps, list[Entry]] = defaultdict(list)
        for picture in pictures:
            for place in (picture.place, picture.place.with_suffix("")):
                steps = _steps(str(place))
                inside = steps[: len(folder)] == folder
                self._whole[steps[len(folder) :] if inside else steps].append(picture)
                for start in range(len(steps)):
                    self._ends[steps[start:]].append(picture)
        self._longest = max(map(len, self._ends), default=0)

    def matches(self, cell: str) -> list[Entry]:
        steps = _steps(cell)
        if found := self._whole.get(steps) or self._ends.get(steps):
            return found
        tails = (steps[start:] for start in range(max(1, len(steps) - self._longest), len(steps)))
        return next((self._whole[tail] for tail in tails if tail in self._whole), [])


def _steps(path: str) -> Steps:
    """A Mac stores an accent apart from its letter, and Windows ignores case."""
    plain = unicodedata.normalize("NFC", path).lower().replace("\\", "/")
    return tuple(step for step in plain.split("/") if step not in ("", ".", ".."))


def _rows(listed: Entry, names: _Names) -> tuple[list[tuple[int, list[str]]], int | None]:
    """Numbered rows of one width, and the column that names the pictures if there is one."""
    numbered = [row for block in listed.records() for row in zip(*block, strict=True)]
    if not numbered:
        raise BadFile(f"{listed.name} is empty.")

    def split(delimiter: str, count: int | None) -> list[tuple[int, list[str]]]:
        rows = []
        for number, line in islice(numbered, count):
            try:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            except csv.Error as error:
                raise BadFile(f"Row {number:,} of {listed.name} cannot be read.") from error
            rows.append((number, [cell.strip() for cell in cells]))
        return rows

    def named(delimiter: str, count: int | None) -> tuple[int, int]:
        """The most pictures that one column names, and minus that column's number."""
        found: dict[int, set[object]] = defaultdict(set)
        for _, cells in split(delimiter, count):
            for at, cell in enumerate(cells):
                if matches := names.matches(cell):
                    # An index may happen to spell the pictures' names without their suffixes.
                    found[at] |= {matches[0].place, *([cell] if "." in cell else [])}
        return max(((len(pictures), -at) for at, pictures in found.items()), default=(0, 0))

    for count in (_HEAD_ROWS, None):  # a folder may hold only the last of the listed pictures
        scores = {delimiter: named(delimiter, count) for delimiter in ",;\t| "}
        if (best := max(scores.values()))[0]:
            break
    else:
        return [], None
    delimiter, file = max(scores, key=scores.__getitem__), -best[1]
    rows = split(delimiter, None)
    width = max(len(cells) for _, cells in rows[:_HEAD_ROWS])
    return [(number, (cells + [""] * width)[:width]) for number, cells in rows], file


def _heading_count(cells: list[str]) -> tuple[int, int]:
    known = LABEL_HEADINGS | WRITER_HEADINGS | INDEX_HEADINGS
    return sum(cell.lower() in known for cell in cells), sum(map(bool, cells))


def _label_column(
    listed: Entry,
    headings: list[str],
    columns: dict[int, set[str]],
    count: int,
    options: ImportOptions,
) -> int | None:
    if options.label_column != AUTO:
        return chosen_column(listed.name, options.label_column, headings, list(columns))
    for known in ({"label"}, LABEL_HEADINGS, _TEXT_HEADINGS):
        if len(headed := [at for at in columns if headings[at] in known]) == 1:
            return headed[0]
    open_ = [at for at in columns if headings[at] not in WRITER_HEADINGS | INDEX_HEADINGS]
    if len(open_) > 1 and count > 62:  # more than one sample of each digit and letter
        open_ = [at for at in open_ if len(columns[at]) < count]
    if len(open_) < 2:
        return open_[0] if open_ else None
    short = [at for at in open_ if max(map(len, columns[at])) == 1]
    if len(short) == 1 and len(columns[short[0]]) == 10 and is_digits(columns[short[0]]):
        return short[0]
    raise BadData(
        f"Several columns of {listed.name} could hold the labels; "
        "head one 'label', or say which with --label-column and its heading or number."
    )
