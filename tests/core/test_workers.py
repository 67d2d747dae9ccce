import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from digitpad.core import workers
from digitpad.core.errors import BadSetting, TooLarge
from digitpad.core.workers import open_workers


def test_a_worker_that_dies_gets_a_sentence():
    with pytest.raises(TooLarge, match="fewer --jobs"), open_workers(jobs=2) as pool:
        list(pool.run([lambda watch: os._exit(1)], lambda: None))


@pytest.fixture
def cluster(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 1)
    with distributed.LocalCluster(
        n_workers=0, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as own:
        yield own


def test_a_scheduler_without_workers_is_named(cluster):
    address = cluster.scheduler_address
    with pytest.raises(BadSetting, match="has no workers"), open_workers(scheduler=address):
        pass


@pytest.mark.parametrize(
    ("package", "told"), [(None, "has no digitpad"), (Mock(__version__="0.1"), "has digitpad 0.1")]
)
def test_a_scheduler_without_this_digitpad_is_named(cluster, monkeypatch, package, told):
    cluster.scale(1)
    address = cluster.scheduler_address
    monkeypatch.setitem(sys.modules, "digitpad", package)  # the scheduler runs in this process
    with pytest.raises(BadSetting, match=told), open_workers(scheduler=address):
        pass


def test_a_working_caller_shares_the_calls():
    calls = [lambda watch: threading.get_ident()] * 9
    with ThreadPoolExecutor(1) as executor:
        found = dict(workers.Workers(executor, caller_works=True).run(calls, lambda: None))
    assert sorted(found) == list(range(9))
    assert threading.get_ident() in found.values() and len(set(found.values())) == 2
