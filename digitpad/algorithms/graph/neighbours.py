"""Nearest neighbours: exactly, by comparing every pair; or approximately, through cells.

The approximate search is an inverted file. k-means sorts the points into cells, and a query is
compared only with the members of the few cells whose centres are nearest to it.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from digitpad.algorithms.contract import Samples
from digitpad.algorithms.kmeans import KMeans
from digitpad.core.threads import Tick, blocks, no_tick, share_out
from digitpad.features.contract import Layout

_ONE_CELL_UP_TO = 4000  # points
_PROBES = 8  # cells that a query looks in
_PAIRS = 400_000  # measured at once: they stay in the processor's cache
_SPARE_BITS = 13  # of a distance, which then still has three significant figures


class Neighbours(NamedTuple):
    """Two arrays of (queries, count), nearest first."""

    rows: np.ndarray
    squares: np.ndarray  # their squared distances; infinite where too few were found


def nearest(
    queries: np.ndarray, points: np.ndarray, count: int, exact: bool, tick: Tick = no_tick
) -> Neighbours:
    """Compares every pair. Unless it is `exact`, distances are rounded to three figures."""
    # |q - p|^2 in one product: [q, |q|^2, 1] . [-2 p, 1, |p|^2]
    left = np.column_stack([queries, np.vecdot(queries, queries), np.ones_like(queries[:, 0])])
    right = np.column_stack([-2 * points, np.ones_like(points[:, 0]), np.vecdot(points, points)])
    smallest = _smallest if exact else _roughly_smallest
    found = share_out(
        lambda block: smallest(left[block] @ right.T, count),
        blocks(len(queries), max(_PAIRS // len(points), 32)),
        tick,
    )
    return Neighbours(*map(np.concatenate, zip(*found, strict=True)))


@dataclass(frozen=True, eq=False)
class Cells:
    points: np.ndarray
    centres: np.ndarray
    members: np.ndarray  # the points' rows, a cell after another
    starts: np.ndarray  # where each cell's members start, and where the last one's end

    @classmethod
    def of(cls, points: np.ndarray, exact: bool, rng: np.random.Generator, tick: Tick) -> Self:
        if exact or len(points) <= _ONE_CELL_UP_TO:
            return cls(points, points[:1], np.arange(len(points)), np.array([0, len(points)]))
        count = min(int(np.sqrt(len(points))), 1000)
        some = Samples(rng.choice(points, 40 * count, replace=False), Layout(points.shape[1]))
        rough = KMeans(clusters=count, init="random", iterations=4, restarts=0)
        centres = rough.fit(some, rng, lambda *_, **__: tick()).learned["centres"]
        cells = nearest(points, centres, 1, exact, tick).rows[:, 0]
        return cls(points, centres, *_grouped(cells, count))

    def search(
        self, queries: np.ndarray, count: int, exact: bool, tick: Tick = no_tick
    ) -> Neighbours:
        if exact or len(self.centres) == 1:
            return nearest(queries, self.points, count, exact, tick)
        # Each query pays a visit to each of its nearest cells, and each visit finds `count`.
        visited = nearest(queries, self.centres, _PROBES, exact, tick).rows.ravel()
        visits, starts = _grouped(visited, len(self.centres))
        rows = np.zeros((len(visited), count), np.int32)
        squares = np.full((len(visited), count), np.inf, np.float32)

        def receive(cell: int) -> None:
            members = self.members[self.starts[cell] : self.starts[cell + 1]]
            own = visits[starts[cell] : starts[cell + 1]]
            if len(members) and len(own):
                found = nearest(queries[own // _PROBES], self.points[members], count, exact)
                rows[own, : len(members)] = members[found.rows]
                squares[own, : len(members)] = found.squares

        share_out(receive, range(len(self.centres)), tick)
        best, least = _roughly_smallest(squares.reshape(len(queries), -1), count)
        return Neighbours(np.take_along_axis(rows.reshape(len(queries), -1), best, axis=1), least)


def _grouped(cells: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The places of the items, a cell after another; and where each cell starts among them."""
    order = np.argsort(cells.astype(np.int16), kind="stable")
    return order, np.searchsorted(cells[order], np.arange(count + 1))


def _smallest(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of each row's least, in order."""
    columns = np.argpartition(values, min(count, values.shape[1]) - 1)[:, :count]
    least = np.take_along_axis(values, columns, axis=1)
    return np.take_along_axis(columns, least.argsort(), axis=1), np.sort(least).clip(0)


def _roughly_smallest(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """As `_smallest`, three times as fast. The values are used up.

    Positive floats sort as their bits do. With its column written over its lowest bits, a value
    carries that along, and a plain partition does the work of argpartition.
    """
    columns = values.shape[1]
    low_bits = np.int32((1 << max((columns - 1).bit_length(), _SPARE_BITS)) - 1)
    keys = values.view(np.int32)
    keys &= 0x7FFFFFFF & ~low_bits  # and the sign, which rounding may have given a zero
    keys |= np.arange(columns, dtype=np.int32)
    keys.partition(min(count, columns) - 1)
    keys = np.sort(keys[:, :count])
    return keys & low_bits, (keys & ~low_bits).view(np.float32)
