import html
import json
import re
import socket

import numpy as np
import pytest

import digitpad
from digitpad.core import workers
from digitpad.core.errors import BadSetting
from digitpad.core.figures import Bars, Plot
from digitpad.core.progress import Cancelled
from digitpad.core.workers import Workers, open_workers
from digitpad.lab.evaluation.cross_validation import Outcome, Outcomes
from digitpad.lab.studies import experiments
from digitpad.lab.studies.bench import Bench
from digitpad.lab.studies.beyond import shipped_on_test
from digitpad.lab.studies.catalogue import STUDIES
from digitpad.lab.studies.findings import claim_higher, claim_near
from digitpad.lab.studies.ranking import ranked
from digitpad.lab.studies.running import Request, run_study

SMALL = [
    experiments.clustering("nmf", 3, samples=150),
    experiments.cross_validation("lda", 2, samples=150),
]


def bench(folder, pool=None):
    return Bench(digitpad.load_dataset("optdigits"), True, 0, folder, pool or Workers())


def numbers(folder, pool=None):
    return [outcomes.summary()["metrics"] for outcomes in bench(folder, pool).run(SMALL)]


def outcomes(values, seconds=1.0):
    return Outcomes([Outcome(seconds, {"purity": value}) for value in values])


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_writes_a_self_contained_report(name, tmp_path):
    data = digitpad.load_dataset("optdigits")
    train, test = data.limited(100), data.test.limited(30)
    path = tmp_path / "tiny & odd.npz"
    np.savez(
        path, x_train=train.images, y_train=train.labels, x_test=test.images, y_test=test.labels
    )
    findings = run_study(Request(name, tmp_path / "out", str(path), quick=True), jobs=1)

    page = findings.report.read_text(encoding="utf-8")
    assert "Quick version" in page and "tiny &amp; odd" in page and "nan" not in page.split()
    assert all(
        link.startswith(("#", "data:")) for link in re.findall(r'(?:src|href)="([^"]*)', page)
    )
    for section in findings.sections:
        for chart in (each for each in section.figures if isinstance(each, Plot | Bars)):
            assert chart.x_label and chart.y_label and chart.y_label in page
            assert all(
                series.spread is not None for series in chart.series if series.name != "The paper"
            )

    results = json.loads((tmp_path / "out" / "results.json").read_text(encoding="utf-8"))
    assert results["quick"] and results["versions"]["numpy"] == np.__version__ and results["claims"]
    upheld = sum(claim["holds"] is True for claim in results["claims"])
    assert not upheld or f"Claims: {upheld} upheld" in findings.subtitle
    assert results["command"].startswith(f"digitpad study {name} --out {name}-again --data")
    assert results["command"] in html.unescape(page)
    for row in results["results"]:
        assert row["seeds"] and row["seconds"] > 0
        assert all(set(metric) == {"mean", "median", "sd"} for metric in row["metrics"].values())


def test_an_interrupted_study_resumes_from_its_finished_cells(tmp_path):
    def cancel_part_way(done):
        if done >= 0.4:
            raise Cancelled

    interrupted = bench(tmp_path / "cells")
    interrupted.tick = cancel_part_way
    with pytest.raises(Cancelled):
        interrupted.run(SMALL)
    kept = {path: path.stat().st_ino for path in (tmp_path / "cells").iterdir()}
    assert len(kept) == 2
    assert numbers(tmp_path / "cells") == numbers(tmp_path / "afresh")
    assert all(path.stat().st_ino == inode for path, inode in kept.items())


def test_cells_of_other_data_are_not_reused(tmp_path):
    data = digitpad.load_dataset("optdigits")
    relabelled = data.take(np.arange(len(data)))
    relabelled.labels[1] += 1
    for each in (data, relabelled):
        Bench(each, True, 0, tmp_path, Workers()).run(SMALL[1:])
    assert len(list(tmp_path.iterdir())) == 4


def test_the_numbers_do_not_depend_on_the_processes(tmp_path):
    with open_workers(jobs=2) as pool:
        assert numbers(tmp_path / "two", pool) == numbers(tmp_path / "one")


def test_the_numbers_are_the_same_on_a_dask_cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
        ) as cluster,
        open_workers(scheduler=cluster.scheduler_address) as pool,
    ):
        assert numbers(tmp_path / "dask", pool) == numbers(tmp_path / "one")


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(BadSetting, match=address), open_workers(scheduler=address):
            pass


def test_verdicts_follow_the_results():
    low, high = outcomes([0.50, 0.52, 0.51]), outcomes([0.60, 0.63, 0.61])
    assert claim_higher("", high, low, "purity").holds is True
    assert claim_higher("", low, high, "purity").holds is False
    assert claim_higher("", low, outcomes([0.52, 0.50, 0.52]), "purity").holds is None
    assert claim_near("", 0.6, high, "purity", 0.04).holds
    assert claim_near("", 0.6, low, "purity", 0.04).holds is False
    assert claim_near("", 0.6, outcomes([0.45, 0.55, 0.65]), "purity", 0.04).holds is None


def test_time_has_no_say_in_a_ranking():
    for seconds in (0.5, 9):
        named = {
            "poor": outcomes([0.30, 0.31, 0.33], seconds=0.1),
            "close": outcomes([0.60, 0.62, 0.60], seconds=1),
            "best": outcomes([0.62, 0.60, 0.61], seconds=seconds),
        }
        assert ranked(named, "purity") == ["best", "close", "poor"]


def test_the_shipped_model_is_scored_on_the_dataset_that_it_names(tmp_path):
    data = Bench(digitpad.load_dataset("mnist16"), True, 0, tmp_path, Workers())
    (scored,) = data.run([experiments.Experiment(shipped_on_test, "cnn", 1, None, 100, True)])
    assert len(scored.each) == 5 and scored.mean("error") < 0.03
