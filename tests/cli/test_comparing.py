import shlex

from digitpad.algorithms.registry import make_algorithm
from digitpad.lab.evaluation.candidate import as_candidate
from digitpad.lab.evaluation.comparison import Comparison, compare
from digitpad.lab.evaluation.sweep import Sweep, sweep

SMALL = ("--data", "optdigits", "--limit", 200, "--folds", 3, "--repeats", 2)


def test_compare_prints_rows_in_the_order_asked(command):
    asked = ["kmeans:init=random,restarts=0", "naive-bayes"]
    clusterer, classifier = command("compare", *asked, *SMALL, "--json").json
    assert [clusterer["algorithm"], classifier["algorithm"]] == asked
    assert set(classifier["metrics"]["error"]) == {"mean", "median", "sd"}
    assert len(clusterer["metrics"]) == 6 and clusterer["seconds"] > 0


def test_compare_gives_its_verdict_in_words(command):
    printed = command("compare", "naive-bayes", "lda", "kmeans", *SMALL).out
    assert "has the lowest error" in printed and "Purity" in printed


def test_a_copied_command_line_repeats_the_comparison(command):
    comparison = Comparison((make_algorithm("lda"),), "optdigits", 200, "", folds=3, seed=5)
    (printed,) = command(*shlex.split(comparison.command())[1:], "--json").json
    assert printed["metrics"] == compare(comparison).rows[0].outcomes.summary()["metrics"]


def test_a_mistyped_study_is_named(command, tmp_path):
    outcome = command("study", "beyound", "--out", tmp_path)
    assert outcome.status == 1 and "did you mean 'beyond'" in outcome.err


def test_sweep_prints_its_values_in_order_and_saves_a_figure(command, tmp_path):
    words = "sweep", "lda", "--over", "pca=20,5", *SMALL
    rows = command(*words, "--json", "--out", tmp_path / "curve.svg").json
    assert [row["value"] for row in rows] == [20, 5]
    assert set(rows[0]["metrics"]) == {"error", "training_error"}
    assert "Held-out error" in (tmp_path / "curve.svg").read_text(encoding="utf-8")
    assert "underfits at pca=5" in command(*words).out
    refused = command(*words, "--out", tmp_path / "curve.csv")
    assert refused.status == 1 and ".png" in refused.err and not refused.out


def test_a_copied_command_line_repeats_the_sweep(command):
    asked = Sweep(as_candidate("lda:prep=deskew"), "samples", (50, 90), "optdigits", 200, folds=2)
    printed = command(*shlex.split(asked.command())[1:], "--json").json
    assert [row["metrics"] for row in printed] == [row.metrics for row in sweep(asked).rows]
