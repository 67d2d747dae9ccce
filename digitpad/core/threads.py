"""Sharing a pass over the samples between cores, with the same result on any number of them.

Whole blocks go to threads, each with a single-threaded BLAS. That suits thin matrices better than
BLAS's own threads, and the numpy work between the products is shared as well. As many threads are
used as BLAS would have used, so whatever limits BLAS limits this too.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from operator import iadd
from typing import Any, TypeVar

import threadpoolctl

Task = TypeVar("Task")
Result = TypeVar("Result")
Tick = Callable[[], None]
"""Called between pieces of work. It raises on cancel and blocks while paused."""

_RESULTS_HELD = 8

_lock = threading.Lock()
_holders = 0
_usual: list[int] = []  # each BLAS's own number of threads, while it is held to one
_helpers = ThreadPoolExecutor(thread_name_prefix="digitpad")


def no_tick() -> None:
    """The tick that nobody listens to."""


@cache
def _blas_libraries() -> list[Any]:
    import scipy.linalg  # noqa: F401  # it brings a BLAS of its own

    return threadpoolctl.ThreadpoolController().select(user_api="blas").lib_controllers


def _accelerate_threads() -> int:
    """threadpoolctl cannot see Apple's BLAS, which takes its limit from the environment."""
    limit = os.environ.get("VECLIB_MAXIMUM_THREADS", "")
    return max(int(limit), 1) if limit.isdecimal() else os.cpu_count() or 1


def _set_threads(counts: list[int]) -> None:
    for library, count in zip(_blas_libraries(), counts, strict=True):
        library.set_num_threads(count)
        # From threadpoolctl 3.8, OpenBLAS heeds only one thread until that one lets go.
        if hasattr(library, "clear_controlling_thread"):
            library.clear_controlling_thread()


@contextmanager
def single_threaded_blas() -> Iterator[int]:
    """Hold BLAS to one thread, and give the number that it had. Holders may overlap."""
    global _holders
    with _lock:
        if not _holders:
            _usual[:] = [library.get_num_threads() for library in _blas_libraries()]
            _set_threads([1] * len(_usual))
        _holders += 1
    try:
        yield max(_usual) if _usual else _accelerate_threads()
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _set_threads(_usual)


def blocks(count: int, size: int) -> list[slice]:
    """Stretches of nearly equal length, at most `size`, that cover `count` items."""
    parts = max(1, -(-count // max(1, size)))
    return [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def share_out(
    work: Callable[[Task], Result], tasks: Sequence[Task], tick: Tick = no_tick
) -> list[Result]:
    """`work` of each task, in order. The caller works too, and ticks before each task it takes."""
    if len(tasks) < 2:
        tick()
        return [work(task) for task in tasks]
    results: dict[int, Result] = {}
    waiting = enumerate(tasks)

    def take_tasks(tick: Tick) -> None:
        for index, task in waiting:
            tick()
            results[index] = work(task)

    with single_threaded_blas() as threads:
        helping = [_helpers.submit(take_tasks, no_tick) for _ in tasks[1:threads]]
        try:
            take_tasks(tick)
        finally:
            list(waiting)  # after a cancel, nothing is left for the other threads
            started = [future for future in helping if not future.cancel()]
            wait(started)
    for future in started:
        future.result()
    return [results[index] for index in range(len(tasks))]


def totals(
    work: Callable[[Task], Sequence], tasks: Sequence[Task], tick: Tick = no_tick
) -> list[Any]:
    """The sum over the tasks of each thing that `work` returns. It may add to them in place."""
    sums: list[Any] = []
    for batch in blocks(len(tasks), _RESULTS_HELD):
        for parts in share_out(work, tasks[batch], tick):
            sums = list(map(iadd, sums, parts) if sums else parts)
    return sums
