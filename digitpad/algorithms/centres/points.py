"""The samples of one fit: passes over them, shared between threads, and reports as they go."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from digitpad.core.progress import Report, Snapshot, silent
from digitpad.core.threads import blocks, share_out, totals

Result = TypeVar("Result")

_BLOCK_WORK = 30_000_000  # multiplications: a few milliseconds
_THREADED_WORK = 15_000_000  # below this, waking a thread costs more than it saves
_HALF_WAY = 30  # steps; nobody knows beforehand how many a run will take


class Points:
    def __init__(self, x: np.ndarray, report: Report = silent) -> None:
        self.x = x = read_only(x)
        self._report, self._steps = report, 0
        self.norms = np.concatenate(self.in_blocks(lambda b: np.vecdot(x[b], x[b]), 10))  # |x|^2
        self.sum_of_squares = float(self.norms.sum(dtype=np.float64))

    def __len__(self) -> int:
        return len(self.x)

    def tick(self) -> None:
        self._report(self._steps / (self._steps + _HALF_WAY))

    def step(
        self, objective: float | None = None, snapshot: Callable[[], Snapshot] | None = None
    ) -> None:
        self._steps += 1
        self._report(self._steps / (self._steps + _HALF_WAY), objective, snapshot)

    def in_blocks(self, work: Callable[[slice], Result], centres: int) -> list[Result]:
        """`work` of each block of the samples, in a pass against so many centres."""
        return share_out(work, self._blocks(centres), self.tick)

    def summed(self, work: Callable[[slice], Sequence], centres: int) -> list[Any]:
        """The totals, over all blocks, of each thing that `work` returns."""
        return totals(work, self._blocks(centres), self.tick)

    def each_cluster(self, work: Callable[[int], Result], clusters: int) -> list[Result]:
        if len(self._blocks(clusters)) > 1:
            return share_out(work, range(clusters), self.tick)
        self.tick()
        return [work(cluster) for cluster in range(clusters)]

    def _blocks(self, centres: int) -> list[slice]:
        count = len(self)
        work = count * max(centres, 10) * max(self.x.shape[1], 256)
        pairs = -(-work // (2 * _BLOCK_WORK))  # an even number of blocks suits most machines
        return blocks(count, count if work < _THREADED_WORK else max(-(-count // (2 * pairs)), 64))


def read_only(x: np.ndarray) -> np.ndarray:
    """The samples as one type of array, since numba compiles again for each that it meets."""
    view = np.ascontiguousarray(x, dtype=np.float32).view()
    view.flags.writeable = False
    return view


def squared_distances(
    x: np.ndarray, centres: np.ndarray, norms: np.ndarray | None = None
) -> np.ndarray:
    """(centres, samples), by |x - c|^2 = |x|^2 - 2 x.c + |c|^2. `norms` may hold each |x|^2."""
    squares = (-2 * centres) @ x.T
    squares += np.vecdot(x, x) if norms is None else norms
    squares += np.vecdot(centres, centres)[:, None]
    return np.maximum(squares, 0, out=squares)
