"""A table as it was read, and the totals in it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.tables.grid import Grid
from digitpad.reading.numbers.result import Number

Place = tuple[int, int]
"""A cell's row and column, from 0 and with the headings counted."""
Cells = dict[Place, Number]
Values = Sequence[Sequence[float | None]]


@dataclass(frozen=True)
class Total:
    """A cell that should hold the sum of some others in its row or column."""

    place: Place
    terms: tuple[Place, ...]

    @property
    def places(self) -> tuple[Place, ...]:
        return (*self.terms, self.place)

    def failure(self, values: Values) -> str | None:
        """A sentence, where the sum is wrong. A cell with no value counts as 0."""
        *terms, written = (values[row][column] or 0.0 for row, column in self.places)
        if math.isclose(added := math.fsum(terms), written, rel_tol=1e-12, abs_tol=1e-9):
            return None
        row, column = self.place
        line = f"Row {row + 1}" if self.terms[0][0] == row else f"Column {column + 1}"
        return f"{line} adds up to {round(added, 9):.15g}, not {written:.15g}"


@dataclass(frozen=True)
class Table:
    cells: tuple[tuple[Number, ...], ...]  # rectangular, with headings and blanks in place
    grid: Grid = field(repr=False)
    heading_rows: int = 0
    types: tuple[FieldType | None, ...] = ()  # of each column; None where it has no one shape
    totals: tuple[Total, ...] = field(default=(), repr=False)

    @property
    def failed_checks(self) -> dict[Total, str]:
        """The totals that do not hold, each with a sentence that says so."""
        values = [[cell.value for cell in row] for row in self.cells]
        return {total: text for total in self.totals if (text := total.failure(values))}
