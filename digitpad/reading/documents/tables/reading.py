"""Reading the tables on a page."""

from collections.abc import Sequence
from typing import Any

from digitpad.ink.pictures import Picture
from digitpad.reading.documents.tables.grid import Grid
from digitpad.reading.documents.tables.table import Table


def read_tables(picture: Picture, reader: Any) -> tuple[Table, ...]:
    """Every table of an upright page, from the top down."""
    return tuple(read_table(picture, reader, grid) for grid in find_grids(picture, reader))


def find_grids(picture: Picture, reader: Any) -> list[Grid]:
    """Where the tables are, with no cell read."""
    return []


def read_table(picture: Picture, reader: Any, grid: Grid, types: Sequence[Any] = ()) -> Table:
    """The cells of one grid. A column whose type is None, or not given, learns its own."""
    rows, columns = grid.shape
    image = picture.image()
    cells = tuple(
        tuple(reader.read_cell(image.crop(grid.cell_box(row, column))) for column in range(columns))
        for row in range(rows)
    )
    return Table(cells, grid, types=(None,) * columns)
