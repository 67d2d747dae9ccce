"""Working out, from a table's first rows, which of its columns are pixels and which labels."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from digitpad.core.errors import BadData
from digitpad.data.formats.contract import flat_shape
from digitpad.data.formats.headings import (
    INDEX_HEADINGS,
    LABEL_HEADINGS,
    WRITER_HEADINGS,
    chosen_column,
)
from digitpad.data.labels import is_one_hot, number
from digitpad.data.options import AUTO, ImportOptions

_DIGITS = 10
_EDGE = 3  # columns at each end that may be something other than pixels or labels


@dataclass(frozen=True)
class Layout:
    pixels: list[int]  # columns, in the order of an image's rows
    shape: tuple[int, int]
    labels: list[int]  # none, one, or several that are one-hot
    undecided: bool = False  # the labels are the first or the last of `pixels`: all rows must tell


def natural_order(text: str) -> list[int | str]:
    """A key that sorts pixel9 before pixel10."""
    pieces = re.split(r"([0-9]{1,18})", text)
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


class Head:
    """A table's header, if it has one, and its first rows, all of one width."""

    def __init__(self, name: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.name, self.header, self._rows = name, header, rows
        self.width = len(rows[0])
        self._headings = [text.lower() for text in header] or [""] * self.width
        self.used = [
            column
            for column, heading in enumerate(self._headings)
            if heading or any(row[column] for row in rows)
        ]
        self.writer = [each for each in self.used if self._headings[each] in WRITER_HEADINGS][:1]
        self._numbers = cache(self._column_numbers)

    def choices(self) -> tuple[str, ...]:
        """What `label_column` can call the columns near the two ends."""
        edges = dict.fromkeys(self.used[:_EDGE] + self.used[-_EDGE:])
        header = self.header or [""] * self.width
        return tuple(header[each] or str(each + 1) for each in edges)

    def is_terse(self) -> bool:
        """Whether most cells have a single character, as those of whole numbers do."""
        return len("".join(self._rows[0])) < 2 * self.width

    def layout(self, options: ImportOptions) -> Layout:
        options = self._with_headed_shape(options)
        asked = options.label_column.lower()
        labels = self._headed_labels() if asked in (AUTO, "none") else self._chosen(options)
        columns = [column for column in self.used if column not in labels + self.writer]
        if not labels and asked in (AUTO, "one-hot", "none"):
            labels = self._one_hot(columns, options)
            columns = [column for column in columns if column not in labels]
        if not labels and asked == "one-hot":
            raise BadData(f"No columns at either end of {self.name} are one-hot labels.")
        columns = self._without_extras(columns, options, labelled=bool(labels))
        if not labels and _spare(len(columns), options) == 1:
            shape = flat_shape(self.name, len(columns) - 1, options)
            return Layout(columns, shape, [], undecided=True)
        shape = flat_shape(self.name, len(columns), options)
        return Layout(self._in_headed_order(columns), shape, labels)

    def _chosen(self, options: ImportOptions) -> list[int]:
        asked = options.label_column.lower()
        if asked == "one-hot":
            return []
        columns = [column for column in self.used if column not in self.writer]
        if asked in ("first", "last"):
            columns = self._without_extras(columns, options, labelled=False)
        return [chosen_column(self.name, options.label_column, self._headings, columns)]

    def _headed_labels(self) -> list[int]:
        headed = [column for column in self.used if self._headings[column] in LABEL_HEADINGS]
        return headed if len(headed) == 1 else []

    def _one_hot(self, columns: list[int], options: ImportOptions) -> list[int]:
        """A run of three or more columns, at either end, that leaves whole images."""
        side, spare, runs = math.isqrt(len(columns)), _spare(len(columns), options), []
        fewest = 2 if options.label_column.lower() == "one-hot" else 3
        if spare < fewest == 3:
            return []
        for size in [math.prod(options.grid)] if options.grid else [side**2, (side - 1) ** 2]:
            for indexes in (1, 0) if self._is_extra(columns[0], sure=False) else (0,):
                if (count := len(columns) - size - indexes) >= fewest:
                    runs += [columns[-count:], columns[indexes : indexes + count]]
        for run in runs:
            # A row that breaks the rule is named later.
            if is_one_hot(np.column_stack([self._numbers(each) for each in run])).mean() > 0.8:
                return run
        return []

    def _without_extras(
        self, columns: list[int], options: ImportOptions, labelled: bool
    ) -> list[int]:
        """Less the columns at the ends that number, name or describe the samples."""
        columns = list(columns)
        while 0 < (spare := _spare(len(columns), options)) <= 2 * _EDGE:
            sure = spare == 1 and not labelled  # it may be the labels themselves
            edges = dict.fromkeys(columns[:spare] + columns[-spare:])
            extras = [each for each in edges if self._is_extra(each, sure)]
            if labelled and not extras:
                extras = [each for each in edges if self._is_no_pixel(each, columns)]
            if not extras:
                break
            columns.remove(extras[0])
        if not labelled and _spare(len(columns), options) == 2:
            raise BadData(
                f"{self.name} has two columns beside its pixels; "
                "say which holds the labels with --label-column and its heading or number."
            )
        return columns

    def _is_extra(self, column: int, sure: bool) -> bool:
        """Whether it is an index: headed as one, or different in every row."""
        if self._headings[column] in INDEX_HEADINGS or (self.header and not self.header[column]):
            return True
        cells, values = [row[column] for row in self._rows], self._numbers(column)
        if len(set(cells)) < len(cells) or len(cells) <= (_DIGITS if sure else 1):
            return False
        if np.isnan(values).all():
            return max(map(len, cells)) > 2  # one sample of each letter is no index
        whole = bool((values == np.rint(values)).all())
        return whole and bool((np.diff(values) > 0).all() or values.max() > 255 or len(cells) > 99)

    def _is_no_pixel(self, column: int, columns: list[int]) -> bool:
        middle = columns[len(columns) // 2]
        unlike = _pattern(self._headings[column]) != _pattern(self._headings[middle])
        outside = any(column < each and each not in columns for each in self.used[1:_EDGE])
        return unlike or outside or bool(np.isnan(self._numbers(column)).all())

    def _with_headed_shape(self, options: ImportOptions) -> ImportOptions:
        """Headings such as 1x1 ... 20x16 give the shape."""
        places = [re.fullmatch(r"([0-9]{1,3})x([0-9]{1,3})", text) for text in self._headings]
        found = [place.groups() for place in places if place]
        rows, columns = (len({place[axis] for place in found}) for axis in (0, 1))
        if options.grid or not found or rows * columns != len(found):
            return options
        return options.updated(shape=f"{rows}x{columns}")

    def _in_headed_order(self, columns: list[int]) -> list[int]:
        """Numbered pixels are put back in order, should a tool have sorted them as text."""
        headings = [self._headings[column] for column in columns]
        if len(set(headings)) < len(columns) or len(set(map(_pattern, headings))) > 1:
            return columns
        if _pattern(headings[0]).count("#") > 1:  # x and y may come in either order
            return columns
        return sorted(columns, key=lambda column: natural_order(self._headings[column]))

    def _column_numbers(self, column: int) -> np.ndarray:
        return np.array([number(row[column]) for row in self._rows], dtype=float)


class _Evidence(NamedTuple):
    """What speaks for a column holding labels, and not a corner pixel."""

    words: bool
    whole: bool
    unlike_pixels: bool
    inked: float  # the share of rows in which it is not bare paper
    small: bool

    @classmethod
    def of(cls, cells: np.ndarray, inner: np.ndarray) -> Self:
        levels, counts = np.unique(inner, return_counts=True)
        tally = Counter(cells.tolist())
        values = np.array([number(cell) for cell in tally], dtype=float)
        shares = np.array(list(tally.values())) / len(cells)
        letters = any(len(cell.strip()) == 1 and cell.strip().isalpha() for cell in tally)
        outside = (values < levels[0]) | (values > levels[-1])
        if len(levels) == 2:
            outside |= ~np.isin(values, levels)
        return cls(
            words=letters or bool(shares[np.isnan(values)].sum() > 0.5),
            whole=not (values > np.floor(values)).any(),
            unlike_pixels=bool(shares[outside].sum() > 0.2),
            inked=shares[values != levels[counts.argmax()]].sum(),
            small=bool(np.nanmax(values, initial=0) < 100),
        )


def labelled_end(name: str, ends: Sequence[np.ndarray], inner: np.ndarray) -> int:
    """Which of the first and the last column (0 or 1) holds the labels, given some other pixels."""
    first, last = (_Evidence.of(cells, inner) for cells in ends)
    if first[:3] != last[:3]:
        return int(last[:3] > first[:3])
    rarer, commoner = sorted([first.inked, last.inked])
    if (rarer == 0 < commoner) or (rarer < 0.25 < commoner and rarer < commoner / 2):
        return int(last.inked > first.inked)
    if first.small != last.small and rarer > 0.5:
        return int(last.small)
    raise BadData(
        f"Either the first or the last column of {name} could hold the labels; "
        "say which with --label-column first or --label-column last."
    )


def _spare(columns: int, options: ImportOptions) -> int:
    return columns - (math.prod(options.grid) if options.grid else math.isqrt(columns) ** 2)


def _pattern(heading: str) -> str:
    return re.sub(r"[0-9]+", "#", heading)
