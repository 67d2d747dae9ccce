"""From what each cell says alone to what it says in its table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.sums import Term, settle_sum
from digitpad.reading.documents.tables.column_shape import FEWEST, shaped
from digitpad.reading.documents.tables.table import Cells, Place, Total
from digitpad.reading.documents.tables.totals import find_totals

_PER_SHAPE = 1.5  # the log-likelihood that a shape gains merely by being fitted
_ROWS_AHEAD = 0.2  # for each number, before the rows are taken to have the shapes


@dataclass(frozen=True)
class Settled:
    cells: Cells
    types: tuple[FieldType | None, ...]
    totals: tuple[Total, ...]


class _Shapes(NamedTuple):
    cells: Cells
    fits: dict[Place, float]
    types: tuple[FieldType | None, ...]
    evidence: float  # that each column has a shape of its own


def settle(read: Cells, rows: int, given: Sequence[FieldType | None]) -> Settled:
    """`read` holds the cells that may be numbers, and `given` each column's type, if it is set."""
    down = _by_column(read, given, set())
    columns = Counter(column for (_, column), number in read.items() if number.value is not None)
    shapeless = any(down.types[c] is None for c, count in columns.items() if count >= FEWEST)
    if shapeless and len(columns) >= FEWEST and not any(given):
        # Each row may be one kind of thing, as where the columns are days.
        turned, untyped = _transposed(read), [None] * rows
        along = _by_column(turned, untyped, set())
        if along.evidence - down.evidence >= _ROWS_AHEAD * columns.total():
            table = _with_totals(turned, len(given), untyped, along)
            totals = (Total(t.place[::-1], tuple(p[::-1] for p in t.terms)) for t in table.totals)
            return Settled(_transposed(table.cells), tuple(given), tuple(totals))
    return _with_totals(read, rows, given, down)


def _transposed(cells: Cells) -> Cells:
    return {(column, row): number for (row, column), number in cells.items()}


def _with_totals(
    read: Cells, rows: int, given: Sequence[FieldType | None], first: _Shapes
) -> Settled:
    cells, fits, types, _ = first
    summed = {total.place for total in find_totals(_values(cells, rows, len(given)))}
    if summed:
        cells, fits, types, _ = _by_column(read, given, summed)
    if odd := _odd_rows(fits, rows):
        apart = {place for place in read if place[0] in odd and given[place[1]] is None}
        usual = {place: number for place, number in read.items() if place not in apart}
        cells, _, types, _ = _by_column(usual, given, summed)
        for row in odd:
            places = sorted(place for place in apart if place[0] == row)
            larger = {index for index, place in enumerate(places) if place in summed}
            cells |= zip(places, shaped([read[p] for p in places], larger).numbers, strict=True)
    totals = find_totals(_values(cells, rows, len(given)))
    for total in totals:
        places = [place for place in total.places if place in cells]
        terms = [
            Term(-1 if place == total.place else 1, cells[place], _adding(types[place[1]], odd))
            for place in places
        ]
        cells |= zip(places, settle_sum(terms), strict=True)
    return Settled(cells, types, totals)


def _adding(kind: FieldType | None, odd: list[int]) -> FieldType:
    return FieldType() if kind is None or odd else kind


def _by_column(read: Cells, given: Sequence[FieldType | None], summed: set[Place]) -> _Shapes:
    cells: Cells = {}
    fits: dict[Place, float] = {}
    types, evidence = list(given), 0.0
    for column, kind in enumerate(given):
        places = sorted(place for place in read if place[1] == column)
        if kind is not None:
            cells |= {place: kind.choose(read[place]) for place in places}
            continue
        larger = {index for index, place in enumerate(places) if place in summed}
        shape = shaped([read[place] for place in places], larger)
        cells |= zip(places, shape.numbers, strict=True)
        clear = [read[place].text and read[place].confidence > 0.8 for place in places]
        fits |= compress(zip(places, shape.fits, strict=True), clear)
        types[column] = shape.type
        evidence += shape.evidence - _PER_SHAPE * bool(places)
    return _Shapes(cells, fits, tuple(types), evidence)


def _odd_rows(fits: dict[Place, float], rows: int) -> list[int]:
    """Those that follow no column, such as a row of years: they have a shape of their own."""
    by_row: list[list[float]] = [[] for _ in range(rows)]
    for (row, _), fit in fits.items():
        by_row[row].append(fit)
    return [
        row for row, each in enumerate(by_row) if len(each) >= 3 and np.quantile(each, 0.7) < 0.15
    ]


def _values(cells: Cells, rows: int, columns: int) -> np.ndarray:
    values = np.full((rows, columns), np.nan)
    for place, number in cells.items():
        values[place] = np.nan if number.value is None else number.value
    return values
