"""Telling apart the work of a job from loading compiled code, which a process does only once."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import perf_counter

from digitpad.core.progress import Progress, Watch

STAGE = "Loading fast code (the first run after installing compiles it, for a few seconds)"


@dataclass
class Loading:
    """The loading that one thread has done or waited for."""

    watch: Watch
    seconds: float = 0.0
    depth: int = 0


_current: ContextVar[Loading | None] = ContextVar("loading", default=None)


@contextmanager
def watching_loads(watch: Watch) -> Iterator[Loading]:
    """Within this, `watch` hears of each load, and their time is added up."""
    token = _current.set(loading := Loading(watch))
    try:
        yield loading
    finally:
        _current.reset(token)


def begin_load() -> None:
    if loading := _current.get():
        if not loading.depth:
            started = perf_counter()
            loading.watch(Progress(STAGE, 0))
            loading.seconds -= started
        loading.depth += 1


def end_load() -> None:
    if loading := _current.get():
        loading.depth -= 1
        if not loading.depth:
            loading.seconds += perf_counter()
