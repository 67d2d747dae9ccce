"""Where independent calls run: in this thread, in local processes, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from digitpad.core.errors import BadSetting, TooLarge
from digitpad.core.progress import Watch, unwatched
from digitpad.core.settings import Setting
from digitpad.core.threads import single_threaded_blas

Result = TypeVar("Result")
Call = Callable[[Watch], Result]

JOBS = Setting("jobs", 1, "How many processes share the work.", 1, 1024)

_POLL_SECONDS = 0.05
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    executor: Executor | None = None  # None: this thread
    slots: int = 1
    one_thread: bool = True  # sums then round alike, however the work is shared out

    def run(
        self, calls: Iterable[Call[Result]], tick: Callable[[], None]
    ) -> Iterator[tuple[int, Result]]:
        """Each call's position and result, as they finish. `tick` may raise, to cancel.

        Calls are drawn only as workers come free, since each carries its samples with it.
        """
        numbered = enumerate(calls)
        if self.executor is None:
            for position, call in numbered:
                with single_threaded_blas() if self.one_thread else nullcontext():
                    result = call(lambda _: tick())
                yield position, result
            return
        running: dict[Future[Result], int] = {}
        try:
            while True:
                tick()
                for position, call in islice(numbered, self.slots + 1 - len(running)):
                    running[self.executor.submit(_on_one_thread, call)] = position
                if not running:
                    return
                for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        finally:
            for future in running:
                future.cancel()


HERE = Workers(one_thread=False)
"""The calling thread, with every core for each fit."""


@contextmanager
def open_workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """`jobs` local processes, by default one for each core; or a Dask scheduler's workers."""
    if scheduler is not None:
        if jobs is not None:
            raise BadSetting("Give either --jobs or --scheduler, not both.")
        with _cluster(scheduler) as workers:
            yield workers
        return
    import loky  # unlike the standard pool, it can stop a call that is running

    count = loky.cpu_count() if jobs is None else int(JOBS.parse(jobs))
    if count == 1:
        yield Workers()
        return
    single = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")
    executor = loky.ProcessPoolExecutor(count, timeout=60, env=single)
    try:
        yield Workers(executor, count)
    except BrokenExecutor as error:
        raise TooLarge(
            "A worker process was stopped, probably for want of memory; try fewer --jobs."
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError as error:
        raise BadSetting(
            '--scheduler needs Dask: install with pip install ".[cluster]".'
        ) from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadSetting(f"No Dask scheduler answers at {address}.") from error
    with client:
        yield Workers(client.get_executor(pure=False), max(1, sum(client.nthreads().values())))


def _on_one_thread(call: Call[Result]) -> Result:
    with single_threaded_blas():
        return call(unwatched)
