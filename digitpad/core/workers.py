"""Where independent calls run: in this thread, in local processes, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from time import monotonic
from typing import Any, TypeVar

from digitpad import __version__
from digitpad.core.errors import BadSetting, TooLarge
from digitpad.core.progress import Watch, unwatched
from digitpad.core.settings import Setting
from digitpad.core.threads import Tick, no_tick, single_threaded_blas
from digitpad.core.user_code import loaded_sources, share_sources

Result = TypeVar("Result")
Call = Callable[[Watch], Result]

JOBS = Setting("jobs", 1, "How many processes share the work.", 1, 1024)

_POLL_SECONDS = 0.05
_CONNECT_SECONDS = 10
_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


@dataclass(frozen=True)
class Workers:
    executor: Executor | None = None  # None: this thread
    slots: int = 1
    one_thread: bool = True  # sums then round alike, however the work is shared out
    check_alive: Tick = no_tick  # raises if nobody is left to do the work
    caller_works: bool = False  # it takes calls too, being warm while the processes start

    def run(
        self, calls: Iterable[Call[Result]], tick: Callable[[], None]
    ) -> Iterator[tuple[int, Result]]:
        """Each call's position and result, as they finish. `tick` may raise, to cancel.

        Calls are drawn only as workers come free, since each carries its samples with it.
        """
        numbered = enumerate(calls)
        if self.executor is None:
            for position, call in numbered:
                yield position, self._here(call, tick)
            return
        running: dict[Future[Result], int] = {}
        ahead = 2 * self.slots if self.caller_works else self.slots + 1
        sources, last_check = loaded_sources(), monotonic()
        try:
            while True:
                tick()
                if monotonic() - last_check > _CONNECT_SECONDS:
                    self.check_alive()
                    last_check = monotonic()
                for position, call in islice(numbered, ahead - len(running)):
                    running[self.executor.submit(_in_worker, call, sources)] = position
                if own := next(numbered, None) if self.caller_works else None:
                    yield own[0], self._here(own[1], tick)
                elif not running:
                    return
                for future in wait(running, 0 if own else _POLL_SECONDS, FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        finally:
            for future in running:
                future.cancel()

    def _here(self, call: Call[Result], tick: Tick) -> Result:
        with single_threaded_blas() if self.one_thread else nullcontext():
            return call(lambda _: tick())


HERE = Workers(one_thread=False)
"""The calling thread, with every core for each fit."""


@contextmanager
def open_workers(
    jobs: int | None = None, scheduler: str | None = None, *, caller_works: bool = False
) -> Iterator[Workers]:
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
    count -= caller_works
    executor = loky.ProcessPoolExecutor(count, timeout=60, env=dict.fromkeys(_THREAD_LIMITS, "1"))
    try:
        yield Workers(executor, count, caller_works=caller_works)
    except BrokenExecutor as error:
        raise TooLarge(
            "A worker process was stopped, probably for want of memory; try fewer --jobs."
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise BadSetting(
            '--scheduler needs Dask: install with pip install ".[cluster]".'
        ) from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadSetting(f"No Dask scheduler answers at {address}.") from error
    with client:
        check_alive = partial(_require_workers, client, address)
        check_alive()
        _require_digitpad(client.run_on_scheduler, f"The Dask scheduler at {address}")
        _require_digitpad(client.run, f"A worker of the Dask scheduler at {address}")
        slots = max(1, sum(client.nthreads().values()))
        try:
            yield Workers(client.get_executor(pure=False), slots, check_alive=check_alive)
        except KilledWorker as error:
            raise TooLarge("Dask's workers were stopped, probably for want of memory.") from error


def _require_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except TimeoutError as error:
        raise BadSetting(
            f"The Dask scheduler at {address} has no workers; start some with "
            f"'dask worker {address}'."
        ) from error
    except OSError as error:
        raise BadSetting(f"The Dask scheduler at {address} has stopped answering.") from error


def _require_digitpad(run: Callable[..., Any], who: str) -> None:
    """The scheduler needs it too, since it unpacks each call. `run` answers for one or for many."""
    try:
        found = run(resolve_name, "digitpad:__version__")
    except (ImportError, AttributeError) as error:
        raise BadSetting(f"{who} has no digitpad; install {__version__} there.") from error
    for version in found.values() if isinstance(found, dict) else [found]:
        if version != __version__:
            raise BadSetting(f"{who} has digitpad {version}; install {__version__} there.")


def _in_worker(call: Call[Result], sources: dict[Path, bytes]) -> Result:
    share_sources(sources)
    with single_threaded_blas():
        return call(unwatched)
