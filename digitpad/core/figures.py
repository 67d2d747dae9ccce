"""Results as plain data. The window, the terminal and reports all render these same objects."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

Numbers = Sequence[float] | np.ndarray
Cell = str | int | float | None


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    y: Numbers
    x: Numbers = ()  # empty in a bar chart
    spread: Numbers | None = None  # one standard deviation about each y


@dataclass(frozen=True, eq=False)
class Plot:
    """Lines through points, or the points alone."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    joined: bool = True
    log_x: bool = False


@dataclass(frozen=True, eq=False)
class Bars:
    """One bar for each series in each category."""

    title: str
    x_label: str
    y_label: str
    categories: Sequence[str]
    series: Sequence[Series]


@dataclass(frozen=True, eq=False)
class ImageGrid:
    title: str
    images: np.ndarray  # (n, rows, columns): ink from 0 to 1, or any values about 0 if signed
    captions: Sequence[str] = ()
    signed: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    formats: Sequence[str] = ()  # a format specification for each column's numbers

    def text(self, row: int, column: int) -> str:
        cell = self.rows[row][column]
        if cell is None or isinstance(cell, str):
            return cell or ""
        return format(cell, self.formats[column] if self.formats else "")


Figure = Plot | Bars | ImageGrid | Table
