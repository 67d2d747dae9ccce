"""Results as plain data. The window, the terminal and reports all render these same objects."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from digitpad.core.display import Displayed

Numbers = Sequence[float] | np.ndarray
Cell = str | int | float | None


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    y: Numbers
    x: Numbers = ()  # empty in a bar chart
    spread: Numbers | None = None  # one standard deviation about each y


@dataclass(frozen=True, eq=False)
class Plot(Displayed):
    """Lines through points, or the points alone."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    joined: bool = True
    log_x: bool = False
    marks: Sequence[tuple[float, str]] = ()  # a named upright line at each x, such as an elbow
    note: str = ""  # a sentence on how to read it


@dataclass(frozen=True, eq=False)
class Bars(Displayed):
    """One bar for each series in each category."""

    title: str
    x_label: str
    y_label: str
    categories: Sequence[str]
    series: Sequence[Series]


@dataclass(frozen=True, eq=False)
class ImageGrid(Displayed):
    title: str
    images: np.ndarray  # (n, rows, columns): ink from 0 to 1, or any values about 0 if signed
    captions: Sequence[str] = ()
    signed: bool = False
    note: str = ""  # a sentence on how to read it
    columns: int | None = None  # pictures in a row, where that carries meaning


@dataclass(frozen=True)
class ReceptiveField:
    """The cells of the input that a layer's units see. Each pair is down, then across."""

    size: tuple[int, int]
    stride: tuple[int, int]  # from one unit's field to its neighbour's
    start: tuple[int, int]  # of the first unit's field; negative where the input is padded

    def cells(self, row: int, column: int) -> tuple[slice, slice]:
        top, left = (self.start[0] + row * self.stride[0], self.start[1] + column * self.stride[1])
        bottom, right = top + self.size[0], left + self.size[1]
        return slice(max(top, 0), max(bottom, 0)), slice(max(left, 0), max(right, 0))


@dataclass(frozen=True, eq=False)
class Layer:
    """What one layer of a network makes of one input."""

    name: str
    activations: np.ndarray  # (maps, rows, columns) of a convolution; (units,) of a dense layer
    field: ReceptiveField | None = None  # None: each unit sees the whole input
    captions: Sequence[str] = ()  # one for each unit, as the outputs have: these show as bars
    weights: np.ndarray | None = None  # (units, rows, columns): how each unit weighs the input


@dataclass(frozen=True, eq=False)
class Layers:
    """A network at work, from its input to its answer."""

    title: str
    image: np.ndarray  # (rows, columns): the input
    layers: Sequence[Layer]
    note: str = ""


@dataclass(frozen=True, eq=False)
class Evidence:
    """The few neighbours, centres or units that decided an answer, with how much each counted."""

    title: str
    images: np.ndarray  # (n, rows, columns), as an ImageGrid has them
    captions: Sequence[str]
    weights: Numbers  # one for each picture; a negative one speaks against the answer
    weight_label: str  # what a weight is, such as "Share of the vote"
    weight_format: str = ".2f"
    signed: bool = False  # of the pictures
    note: str = ""


@dataclass(frozen=True, eq=False)
class Race:
    """A few neurons' potentials on their way to their thresholds, each beside its picture."""

    title: str
    x_label: str
    y_label: str
    times: np.ndarray  # (moments,)
    potentials: np.ndarray  # (neurons, moments)
    thresholds: np.ndarray  # (neurons,)
    spikes: Sequence[Numbers]  # for each neuron, the times at which it fired
    images: np.ndarray  # (neurons, rows, columns) from 0 to 1
    captions: Sequence[str]
    note: str = ""


@dataclass(frozen=True, eq=False)
class Table(Displayed):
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
Inside = Figure | Layers | Evidence | Race
"""What an algorithm may show of its work on one sample."""
