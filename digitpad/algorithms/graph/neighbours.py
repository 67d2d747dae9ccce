"""Nearest neighbours without comparing every pair.

Many points are sorted into cells by k-means, and a query looks only in the few cells whose centres
are nearest to it. Few points make one cell, so the search is exact.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from digitpad.algorithms.centres.points import squared_distances
from digitpad.algorithms.contract import Samples
from digitpad.algorithms.kmeans import KMeans
from digitpad.core.threads import Tick, blocks, no_tick, share_out
from digitpad.features.contract import Layout

_EXACT_UP_TO = 4000  # points
_PROBES = 8  # cells that a query looks in
_PAIRS = 200_000  # measured at once: they stay in the processor's cache
_SPARE_BITS = 13  # of a distance, which then still has three significant figures


@dataclass(frozen=True, eq=False)
class Index:
    points: np.ndarray
    centres: np.ndarray
    members: np.ndarray  # the points' rows, a cell after another
    starts: np.ndarray  # where each cell's members start, and where the last one's end

    @classmethod
    def of(cls, points: np.ndarray, rng: np.random.Generator, tick: Tick = no_tick) -> Self:
        if len(points) <= _EXACT_UP_TO:
            return cls(points, points[:1], np.arange(len(points)), np.array([0, len(points)]))
        cells = min(int(np.sqrt(len(points))), 1000)
        some = Samples(rng.choice(points, 40 * cells, replace=False), Layout(points.shape[1]))
        rough = KMeans(clusters=cells, init="random", iterations=4, restarts=0)
        centres = rough.fit(some, rng, lambda *_, **__: tick()).learned["centres"]
        return cls(points, centres, *_grouped(nearest(points, centres, 1, tick)[0][:, 0], cells))

    def search(
        self, queries: np.ndarray, count: int, tick: Tick = no_tick
    ) -> tuple[np.ndarray, np.ndarray]:
        """As `nearest`, but where its cells hold too few, a query's last distances are infinite."""
        if len(self.centres) == 1:
            return nearest(queries, self.points, count, tick)
        probed = nearest(queries, self.centres, _PROBES, tick)[0]
        visits, starts = _grouped(probed.ravel(), len(self.centres))
        rows = np.zeros((probed.size, count), np.int32)
        squares = np.full((probed.size, count), np.inf, np.float32)

        def look_in(task: tuple[np.ndarray, np.ndarray]) -> None:
            members, visitors = task
            found, apart = _nearest(queries[visitors // _PROBES], self.points[members], count)
            rows[visitors, : found.shape[1]] = members[found]
            squares[visitors, : found.shape[1]] = apart

        tasks = []
        for cell in np.flatnonzero(np.diff(starts) * np.diff(self.starts)):
            members = self.members[self.starts[cell] : self.starts[cell + 1]]
            visitors = visits[starts[cell] : starts[cell + 1]]
            tasks += [(members, visitors[part]) for part in _parts(visitors, members)]
        share_out(look_in, tasks, tick)
        best, least = _smallest(squares.reshape(len(queries), -1), count)
        return np.take_along_axis(rows.reshape(len(queries), -1), best, axis=1), least


def nearest(
    queries: np.ndarray, points: np.ndarray, count: int, tick: Tick = no_tick
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of each query's nearest points, nearest first, and their squared distances."""
    found = share_out(
        lambda part: _nearest(queries[part], points, count), _parts(queries, points), tick
    )
    rows, squares = zip(*found, strict=True)
    return np.concatenate(rows), np.concatenate(squares)


def _nearest(queries: np.ndarray, points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    return _smallest(squared_distances(points, queries), count)


def _smallest(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of each row's least. The values are not negative, and are used up.

    Such floats sort as their bits do. With the column written into the lowest bits, a plain
    partition does the work of argpartition, several times as fast.
    """
    columns = values.shape[1]
    low = np.int32((1 << max((columns - 1).bit_length(), _SPARE_BITS)) - 1)
    keys = values.view(np.int32)
    keys &= ~low
    keys |= np.arange(columns, dtype=np.int32)
    keys.partition(min(count, columns) - 1)
    keys = np.sort(keys[:, :count])
    return keys & low, (keys & ~low).view(np.float32)


def _parts(queries: np.ndarray, points: np.ndarray) -> list[slice]:
    return blocks(len(queries), max(_PAIRS // len(points), 32))


def _grouped(cells: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(cells.astype(np.int16), kind="stable")
    return order, np.searchsorted(cells[order], np.arange(count + 1))
