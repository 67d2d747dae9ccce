"""The samples of one fit: measuring against them, in blocks, and reporting as the work goes."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from digitpad.core.progress import Report, Snapshot, silent
from digitpad.core.threads import blocks, share_out

Task = TypeVar("Task")
Result = TypeVar("Result")

_BLOCK_WORK = 30_000_000  # multiplications: a few milliseconds, and worth a thread's while
_BLOCKS_HELD = 16  # whose results are in memory at once
_THREADED_SIZE, _FEW_TASKS = 3_000_000, 100
_HALF_WAY = 30  # steps; nobody knows beforehand how many a run will take


class Points:
    def __init__(self, x: np.ndarray, report: Report = silent) -> None:
        self.x = x = np.ascontiguousarray(x, dtype=np.float32)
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
        size = _BLOCK_WORK // (max(centres, 10) * max(self.x.shape[1], 256))
        return blocks(len(self) if count is None else count, max(size, 64))

    def in_blocks(self, work: Callable[[slice], Result], centres: int) -> list[Result]:
        return share_out(work, self.blocks(centres), self.tick)

    def for_each(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
        """Tasks that make one pass between them; on threads, if there are samples enough."""
        if self.x.size > _THREADED_SIZE or len(tasks) > _FEW_TASKS:
            return share_out(work, tasks, self.tick)
        self.tick()
        return [work(task) for task in tasks]

    def summed(self, work: Callable[[slice], Sequence], centres: int) -> list[Any]:
        """The totals, over all blocks, of each thing that `work` returns."""
        totals: list[Any] = []
        every = self.blocks(centres)
        for batch in blocks(len(every), _BLOCKS_HELD):
            results = share_out(work, every[batch], self.tick)
            totals = [sum(parts) for parts in zip(*filter(None, [totals]), *results, strict=True)]
        return totals

    def distances(self, rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
        """(centres, rows) Euclidean distances."""
        from digitpad.algorithms.kernels import centres as kernels

        return kernels.euclidean(self.x, self.norms, rows, centres)


def squared_distances(x: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """(centres, samples), by BLAS: for many centres, and to answer without loading numba."""
    squares = (-2 * centres) @ x.T
    squares += np.vecdot(x, x)
    squares += np.vecdot(centres, centres)[:, None]
    return np.maximum(squares, 0, out=squares)
