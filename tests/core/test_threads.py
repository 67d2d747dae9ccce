import os
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from digitpad.core import threads
from digitpad.core.progress import Cancelled
from digitpad.core.threads import blocks, share_out, single_threaded_blas, totals


@pytest.fixture
def two_threads():
    with single_threaded_blas():  # loads every BLAS
        pass
    with threadpool_limits(2, "blas"):
        yield


@given(st.integers(0, 500), st.integers(1, 100))
def test_blocks_cover_everything_once(count, size):
    parts = [range(count)[block] for block in blocks(count, size)]
    assert [item for part in parts for item in part] == list(range(count))
    assert max(map(len, parts)) <= size


def test_tasks_run_side_by_side_and_come_back_in_order(two_threads):
    meeting = threading.Barrier(2, timeout=10)
    assert share_out(lambda task: (meeting.wait(), task)[1], range(6)) == list(range(6))


def test_a_cancel_stops_the_work_and_restores_blas(two_threads):
    done, cancelled = [], threading.Event()

    def tick():
        cancelled.set()
        raise Cancelled

    with pytest.raises(Cancelled):
        share_out(lambda task: (cancelled.wait(), done.append(task)), range(100_000), tick)
    assert len(done) < 50_000
    blas = [library for library in threadpool_info() if library["user_api"] == "blas"]
    assert all(library["num_threads"] == 2 for library in blas)


def test_blas_can_be_held_from_any_thread():
    with single_threaded_blas():
        pass
    seen = []

    def look():
        with single_threaded_blas():
            seen.extend(
                each["num_threads"] for each in threadpool_info() if "blas" in each.values()
            )

    thread = threading.Thread(target=look)
    thread.start()
    thread.join()
    assert set(seen) == {1}


def test_another_threads_error_reaches_the_caller(two_threads):
    meeting, caller = threading.Barrier(2, timeout=10), threading.current_thread()

    def work(task):
        meeting.wait()
        if threading.current_thread() is not caller:
            raise MemoryError

    with pytest.raises(MemoryError):
        share_out(work, range(2))


def test_totals_add_up_each_part():
    count, sums = totals(lambda task: (1, np.full(2, task)), range(20))
    assert count == 20 and sums.tolist() == [190, 190]


def test_a_blas_that_cannot_be_seen_leaves_every_core_to_us(monkeypatch):
    monkeypatch.setattr(threads, "_blas_libraries", list)
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    for limit, expected in ("", 8), ("1", 1):
        monkeypatch.setenv("VECLIB_MAXIMUM_THREADS", limit)
        with single_threaded_blas() as count:
            assert count == expected
