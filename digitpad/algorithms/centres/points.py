"""The samples of one fit: measuring against them, in blocks, and reporting as the work goes."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from digitpad.core.progress import Report, Snapshot, silent
from digitpad.core.threads import blocks, share_out, totals

Task = TypeVar("Task")
Result = TypeVar("Result")

_BLOCK_WORK = 30_000_000  # multiplications: a few milliseconds
_THREADED_WORK = 15_000_000  # below this, waking a thread costs more than it saves
_FEW_TASKS = 100
_HALF_WAY = 30  # steps; nobody knows beforehand how many a run will take


class Points:
    def __init__(self, x: np.ndarray, report: Report = silent) -> None:
        self.x = x = for_kernels(x)
        self.rows = np.arange(len(x))
        self._report, self._steps = report, 0
        self.norms = np.concatenate(self.in_blocks(lambda b: np.vecdot(x[b], x[b]), 10))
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

    def blocks(self, centres: int, count: int | None = None) -> Sequence[slice]:
        """Blocks of the samples, or of `count` of them, for a pass against so many centres."""
        count = len(self) if count is None else count
        work = count * max(centres, 10) * max(self.x.shape[1], 256)
        pairs = -(-work // (2 * _BLOCK_WORK))  # an even number of blocks suits most machines
        return blocks(count, count if work < _THREADED_WORK else max(-(-count // (2 * pairs)), 64))

    def in_blocks(self, work: Callable[[slice], Result], centres: int) -> list[Result]:
        return share_out(work, self.blocks(centres), self.tick)

    def for_each(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
        """Tasks that make one pass between them; on threads, if there are samples enough."""
        if 10 * self.x.size > _THREADED_WORK or len(tasks) > _FEW_TASKS:
            return share_out(work, tasks, self.tick)
        self.tick()
        return [work(task) for task in tasks]

    def summed(self, work: Callable[[slice], Sequence], centres: int) -> list[Any]:
        """The totals, over all blocks, of each thing that `work` returns."""
        return totals(work, self.blocks(centres), self.tick)

    def distances(self, rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
        """(centres, rows) Euclidean distances."""
        from digitpad.algorithms.compiled import centres as kernels

        return kernels.euclidean(self.x, self.norms, rows, centres)


def for_kernels(x: np.ndarray) -> np.ndarray:
    """The samples as one type of array, since numba compiles again for each that it meets."""
    view = np.ascontiguousarray(x, dtype=np.float32).view()
    view.flags.writeable = False
    return view


def squared_distances(x: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """(centres, samples), by BLAS: for many centres, and to answer without loading numba."""
    squares = (-2 * centres) @ x.T
    squares += np.vecdot(x, x)
    squares += np.vecdot(centres, centres)[:, None]
    return np.maximum(squares, 0, out=squares)
