"""Tables of text with one image to a row, as Kaggle, UCI and spreadsheets write them."""

import csv
import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from digitpad.core.errors import BadData, BadFile, TooLarge
from digitpad.core.memory import require_memory
from digitpad.core.progress import Report
from digitpad.data.formats.contract import Entry, Part
from digitpad.data.formats.table_layout import Head, Layout, labelled_end
from digitpad.data.labels import BadLabel, clean_labels, number
from digitpad.data.limits import MAX_SIDE, MIN_SIDE, check_count, check_shape, check_size
from digitpad.data.options import ImportOptions
from digitpad.ink.framing_estimate import sample_of

_FEWEST_CELLS = MIN_SIDE**2
_HEAD_CELLS = 30_000  # of the first rows, from which the layout is judged
_HEAD_ROWS = 200
_NARROW_TO_WIDE = (np.uint8, np.int32, np.float32)  # whole numbers parse several times faster


@dataclass(frozen=True)
class _Dialect:
    delimiter: str | None  # None: any run of spaces

    @classmethod
    def of(cls, line: str) -> "_Dialect":
        """A comma comes last, since it may be a decimal mark."""
        return cls(next((mark for mark in "\t;|," if line.count(mark) >= _FEWEST_CELLS - 1), None))

    def cells(self, line: str) -> list[str]:
        try:
            row = next(csv.reader([line], delimiter=self.delimiter or " ", skipinitialspace=True))
        except csv.Error:
            return [line]
        return [cell.strip() for cell in row if cell or self.delimiter]

    def parse(self, lines: Sequence[str], dtype: np.dtype) -> np.ndarray:
        return np.loadtxt(
            lines, dtype, delimiter=self.delimiter, quotechar='"', comments=None, ndmin=1
        )


def read_table(entry: Entry, options: ImportOptions, report: Report) -> Part:
    dialect, start, head = _head(entry)
    layout = head.layout(options)
    check_shape(entry.name, layout.shape)
    rows = _Rows(entry, dialect, head, layout, _most_rows(entry, start, head, layout, report))
    for numbers, lines in entry.records(start):
        report(rows.count / len(rows.numbers))
        rows.add(numbers, lines)
    pixels, labels, found = rows.finish()
    try:
        wanted = labels is not None and options.label_column != "none"
        labels = clean_labels(entry.name, labels) if labels is not None and wanted else None
    except BadLabel as error:
        row = rows.numbers[error.sample]
        raise BadData(f"Row {row:,} of {entry.name} has {error.fault}.") from None
    found = f"a table with {'no labels' if labels is None else found}"
    return Part(
        pixels.reshape(-1, *layout.shape),
        labels,
        found,
        columns=head.choices(),
        writers=rows.writers(),
    )


def _head(entry: Entry) -> tuple[_Dialect, int, Head]:
    """How cells are separated, the number of the first row of data, and the first rows."""
    lines = (row for block in entry.records() for row in zip(*block, strict=True))
    above: list[str] = []
    for start, line in islice(lines, MAX_SIDE**2 // 16):  # noqa: B007
        dialect = _Dialect.of(line)
        cells = dialect.cells(line)
        if _is_data(cells):
            break
        above = [*above[-4:], line]
    else:
        raise BadFile(
            f"{entry.name} has no rows of pixels: it is not a table of images, "
            "nor any other kind of dataset that digitpad reads."
        )
    if len(cells) > 2 * MAX_SIDE**2:
        check_shape(entry.name, (math.isqrt(len(cells)),) * 2)
    more = islice(lines, min(_HEAD_ROWS, max(12, _HEAD_CELLS // len(cells))))
    rows = [cells, *(dialect.cells(line) for _, line in more)]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    header: list[str] = []
    for line in above:
        headings = dialect.cells(line.lstrip("# "))
        fits = sum(map(bool, headings)) > width / 2 and abs(len(headings) - width) <= 1
        if fits and len(set(headings)) >= len(set(header)):  # not a row of units below it
            # R leaves out the heading of its row names, and a row may end in a delimiter.
            missing = [""] * (width - len(headings))
            header = (missing + headings if cells[-1] else headings + missing)[:width]
    rows = [row for row in rows if len(row) == width]
    return dialect, start, Head(entry.name, header, [row for row in rows if row != header] or rows)


def _is_data(cells: list[str]) -> bool:
    """Mostly numbers, and not the 0, 1, 2, ... that pandas writes for a header."""
    filled = [number(cell) for cell in cells[:1000] if cell]
    values = np.array([value for value in filled if value is not None])
    if len(values) < max(_FEWEST_CELLS, len(filled) / 2):
        return False
    with np.errstate(invalid="ignore", over="ignore"):
        return bool((np.diff(values) != 1).sum() > len(values) // 10)


def _is_remark(cells: list[str]) -> bool:
    """A comment or a footnote: a few words, and hardly a number."""
    filled = [cell for cell in cells if cell]
    numbers = sum(number(cell) is not None for cell in filled)
    return len("".join(filled)) > 2 and len(filled) < 30 and numbers < len(filled) / 2


def _most_rows(entry: Entry, start: int, head: Head, layout: Layout, report: Report) -> int:
    """Counting is much quicker than parsing, so a file past a limit is refused early."""
    if head.is_terse() and not entry.is_gzipped():  # its size alone gives a close bound
        with suppress(TooLarge):
            most = entry.size // (2 * len(layout.pixels) - 2) + 1
            check_size(entry.name, most, layout.shape)
            return most
    count = 0
    for numbers, _ in entry.records(start):
        report(0)
        count += len(numbers)
        check_count(entry.name, count)
    check_size(entry.name, count, layout.shape)
    return count


class _Rows:
    """Parses blocks of rows into one array, of the narrowest type that holds them."""

    def __init__(
        self, entry: Entry, dialect: _Dialect, head: Head, layout: Layout, most: int
    ) -> None:
        self._name, self._dialect, self._head, self._layout = entry.name, dialect, head, layout
        undecided, one_hot = layout.undecided, len(layout.labels) > 1
        self._pixels = layout.pixels[1:-1] if undecided else layout.pixels
        self._texts = [layout.pixels[0], layout.pixels[-1]] if undecided else layout.labels
        self._numeric = sorted(self._pixels + self._texts) if one_hot else sorted(self._pixels)
        self._texts = ([] if one_hot else self._texts) + head.writer
        place = {column: index for index, column in enumerate(self._numeric)}
        self._order = [place[each] for each in self._pixels + (layout.labels if one_hot else [])]
        self._in_order = self._order == sorted(self._order)
        self._runs = [
            (numeric, list(run)) for numeric, run in groupby(range(head.width), place.__contains__)
        ]
        self._values = np.empty((most, len(self._numeric)), np.uint8)
        self._cells = np.empty((most, len(self._texts)), object)
        self.numbers, self.count = np.zeros(most, np.int64), 0

    def add(self, numbers: list[int], lines: list[str]) -> None:
        parsed = self._parsed(lines)
        if parsed is None and self._dialect.delimiter != ",":
            parsed = self._parsed([line.replace(",", ".") for line in lines])
        if parsed is None:
            numbers, lines = self._tidied(numbers, lines)
            if not lines:
                return
            parsed = self._parsed(lines)
        if parsed is None:
            raise BadData(f"{self._name} has a cell that is no number from row {numbers[0]:,} on.")
        if self.count + len(lines) > len(self.numbers):
            raise BadFile(f"{self._name} changed while it was being read.")
        values, cells = parsed
        if values.dtype != np.uint8 and self._values.dtype == np.uint8:
            require_memory(8 * self._values.size, f"Loading {self._name}")
            narrow, self._values = self._values, np.empty(self._values.shape, np.float32)
            self._values[: self.count] = narrow[: self.count]
        rows = slice(self.count, self.count + len(lines))
        self._values[rows] = values if self._in_order else values[:, self._order]
        self._cells[rows], self.numbers[rows], self.count = cells, numbers, rows.stop

    def writers(self) -> np.ndarray | None:
        return self._cells[: self.count, -1].astype(str) if self._head.writer else None

    def finish(self) -> tuple[np.ndarray, np.ndarray | None, str]:
        """The pixels, the labels as they are written, and where those were."""
        values, cells = self._values[: self.count], self._cells[: self.count]
        if not self.count:
            raise BadData(f"{self._name} has no samples.")
        if not self._layout.undecided:
            pixels, marks = np.hsplit(values, [len(self._pixels)])
            if len(self._layout.labels) == 1:
                return pixels, cells[:, 0], f"labels in column {self._texts[0] + 1:,}"
            return pixels, marks if marks.size else None, "one-hot labels"
        end = labelled_end(self._name, list(cells.T[:2]), sample_of(values)[:200])
        corner = np.array([number(cell) for cell in cells[:, 1 - end]], dtype=float)
        if not (fine := np.abs(corner) < 1e30).all():
            at = int(fine.argmin())
            raise self._no_number(self.numbers[at], self._texts[1 - end], cells[at, 1 - end])
        narrow = ((corner >= 0) & (corner <= 255) & (corner % 1 == 0)).all()
        sides = [values, corner.astype(np.uint8 if narrow else np.float32)[:, None]]
        self._values = values = np.hstack(sides[::-1] if end else sides)
        return values, cells[:, end], f"labels in column {self._texts[end] + 1:,}"

    def _parsed(self, lines: list[str]) -> tuple[np.ndarray, np.ndarray] | None:
        for kind in _NARROW_TO_WIDE:
            fields = [
                (str(run[0]), kind if numeric else object, (len(run),))
                for numeric, run in self._runs
            ]
            try:
                table = self._dialect.parse(lines, np.dtype(fields))
            except ValueError:
                continue
            if len(table) != len(lines):  # an open quotation mark has swallowed a row
                break
            values = np.hstack([table[str(run[0])] for numeric, run in self._runs if numeric])
            cells = np.empty((len(table), len(self._texts)), object)
            for _, run in self._runs:
                for index, column in enumerate(self._texts):
                    if run[0] <= column <= run[-1]:
                        cells[:, index] = table[str(run[0])][:, column - run[0]]
            return (
                (values, cells) if values.dtype.kind != "f" or np.isfinite(values).all() else None
            )
        return None

    def _tidied(self, numbers: list[int], lines: list[str]) -> tuple[list[int], list[str]]:
        """The slow way, for a block that would not parse: mend each row, or name its fault."""
        kept, tidy, width = [], [], self._head.width
        for row, line in zip(numbers, lines, strict=True):
            cells = self._dialect.cells(line)
            if cells == self._head.header or _is_remark(cells):
                continue
            if not any(cells[width:]) and len(cells) > self._head.used[-1]:
                cells = (cells + [""] * width)[:width]
            if len(cells) != width:
                raise BadData(
                    f"Row {row:,} of {self._name} has {len(cells):,} cells, "
                    f"where other rows have {width:,}."
                )
            for column in self._numeric:
                value = number(cells[column])
                if value is None or not abs(value) < 1e30:
                    raise self._no_number(row, column, cells[column])
                cells[column] = repr(value)
            kept.append(row)
            quoted = ('"' + cell.replace('"', '""') + '"' for cell in cells)
            tidy.append((self._dialect.delimiter or " ").join(quoted))
        return kept, tidy

    def _no_number(self, row: int, column: int, cell: str) -> BadData:
        found = repr(cell[:20]) if cell.strip() else "nothing"
        return BadData(
            f"Row {row:,} of {self._name} has {found} in column {column + 1:,}, "
            "where a pixel's number should be."
        )
