from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import BernoulliNB

import digitpad
from digitpad.algorithms.registry import make_algorithm
from digitpad.core.errors import BadData, BadSetting
from digitpad.core.progress import Cancelled
from digitpad.data.dataset import Dataset
from digitpad.features.chain import Preparation
from digitpad.ink.framing import GRID16
from digitpad.lab.evaluation.comparison import Comparison, compare
from digitpad.lab.evaluation.cross_validation import (
    Outcome,
    Outcomes,
    paired_p_value,
    stratified_folds,
)
from digitpad.lab.views.standings import confusion, verdict


def comparison(*texts, **options):
    return Comparison(tuple(map(make_algorithm, texts)), **{"limit": 400, "folds": 4, **options})


@given(st.lists(st.integers(1, 40), min_size=5, max_size=8), st.integers(2, 5), st.integers(0, 9))
def test_folds_are_a_stratified_partition(counts, count, seed):
    labels = np.repeat(np.arange(len(counts)), counts)
    folds = stratified_folds(Dataset("", np.eye(len(labels))[:, None], labels, GRID16), count, seed)
    assert sorted(np.concatenate(folds)) == list(range(len(labels)))
    table = np.array([np.bincount(labels[fold], minlength=len(counts)) for fold in folds])
    assert np.ptp(table, axis=0).max() <= 1 and np.ptp(table.sum(axis=1)) <= 1


def test_held_out_answers_agree_with_scikit_learn():
    standings = compare(comparison("naive-bayes:smoothing=1", repeats=2))
    data, (row,) = standings.data, standings.rows
    splits = [(np.delete(np.arange(400), fold), fold) for fold in stratified_folds(data, 4, 0)]
    expected = cross_val_predict(
        BernoulliNB(), data.images.reshape(400, -1), data.labels, cv=splits
    )
    np.testing.assert_array_equal(row.predicted, expected)
    assert len(row.outcomes.each) == 8
    assert row.outcomes.values("error")[:4].mean() == pytest.approx(
        np.mean(expected != data.labels)
    )
    assert confusion(standings, row).trace() == np.sum(expected == data.labels)


def test_shuffled_labels_give_chance_error(tmp_path):
    data = digitpad.load_dataset("mnist16").limited(400)
    labels = np.random.default_rng(0).permutation(data.labels)
    np.savez(tmp_path / "shuffled.npz", x_train=data.images, y_train=labels)
    shuffled = comparison("svm", "lda", data=str(tmp_path / "shuffled.npz"), prep="pca:60")
    assert all(row.outcomes.mean("error") > 0.85 for row in compare(shuffled).rows)


def test_a_repeated_sample_is_never_scored_against_its_own_copy():
    data = digitpad.load_dataset("mnist16").limited(150)
    twice = data.take(np.tile(np.arange(150), 2))
    (row,) = digitpad.compare(["knn:neighbours=1"], twice, folds=5)
    assert row.outcomes.mean("error") > 0.15
    np.testing.assert_array_equal(row.predicted[:150], row.predicted[150:])


def test_preparation_is_fitted_inside_each_fold(monkeypatch):
    seen, fit = [], Preparation.fit

    def spy(steps, images, *others):
        seen.append(len(images))
        return fit(steps, images, *others)

    monkeypatch.setattr(Preparation, "fit", spy)
    compare(comparison("naive-bayes", prep="pca:10"))
    assert set(seen) == {300}


def test_cancelling_keeps_the_finished_rows():
    partials = []

    def watch(progress):
        if partials:
            raise Cancelled
        if progress.partial:
            partials.append(progress.partial)

    with suppress(Cancelled):
        compare(comparison("kmeans", "naive-bayes", repeats=3), watch)
    ((row,),) = [standings.rows for standings in partials]
    assert row.algorithm.name == "kmeans" and row.outcomes.sd("purity") > 0


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"limit": 12, "folds": 20}, BadData, r"too few samples \(12\) for 20 folds"),
        ({"folds": 1}, BadSetting, "folds"),
        ({"repeats": 0}, BadSetting, "repeats"),
    ],
)
def test_impossible_comparisons_are_refused(options, error, cause):
    with pytest.raises(error, match=cause):
        compare(comparison("naive-bayes", **options))


def test_the_paired_test_is_students_with_a_wider_variance():
    differences = np.random.default_rng(0).normal(0.3, 1, 40)
    plain = stats.ttest_1samp(differences, 0)
    assert paired_p_value(differences) == pytest.approx(plain.pvalue)
    corrected = 2 * stats.t.sf(abs(plain.statistic) / np.sqrt(1 + 40 / 9), 39)
    assert paired_p_value(differences, overlap=1 / 9) == pytest.approx(corrected)


def test_the_verdict_tells_a_real_lead_from_luck():
    def outcomes(errors):
        return Outcomes([Outcome(1, {"error": error}) for error in errors])

    base, noise = np.random.default_rng(1).normal(0, 0.01, (2, 10))
    named = {"near": outcomes(0.102 + base + noise - noise.mean()), "best": outcomes(0.1 + base)}
    assert "best has the lowest error, 0.20 points below near. That could be chance" in verdict(
        named, 10
    )
    named["near"] = outcomes(0.15 + base + noise)
    assert "The lead is real" in verdict(named, 10)
