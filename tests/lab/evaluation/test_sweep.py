import numpy as np
import pytest
from sklearn.metrics import silhouette_score
from sklearn.model_selection import learning_curve, validation_curve
from sklearn.naive_bayes import BernoulliNB

import digitpad
from digitpad.algorithms.registry import algorithm_types, make_algorithm
from digitpad.core.errors import BadSetting
from digitpad.lab.evaluation.candidate import as_candidate
from digitpad.lab.evaluation.metrics import silhouette
from digitpad.lab.evaluation.sweep import Sweep, sweep, sweepable, varied
from digitpad.lab.views import sweep as views

DATA = digitpad.load_dataset("mnist16").limited(400)
X, Y = DATA.images.reshape(400, -1), DATA.labels


def assert_errors(result, training_scores, held_out_scores):
    for metric, scores in ("training_error", training_scores), ("error", held_out_scores):
        np.testing.assert_allclose([row.outcomes.values(metric) for row in result], 1 - scores)


def test_a_setting_gives_scikit_learns_validation_curve():
    values = [0.01, 1, 10]
    result = digitpad.sweep("naive-bayes", DATA, over={"smoothing": values}, folds=3)
    options = {"param_name": "alpha", "param_range": values, "cv": result.splits}
    assert_errors(result, *validation_curve(BernoulliNB(), X, Y, **options))


def test_samples_give_scikit_learns_learning_curve():
    sizes, order = [30, 100, 250], DATA.stratified_order(0)
    result = digitpad.sweep("naive-bayes", DATA, over={"samples": sizes}, folds=3, smoothing=1)
    splits = [(order[np.isin(order, fitted)], unseen) for fitted, unseen in result.splits]
    _, *scores = learning_curve(BernoulliNB(), X, Y, train_sizes=sizes, cv=splits)
    assert_errors(result, *scores)
    assert "overfits, and more samples should help" in result.verdict


def test_more_samples_than_the_folds_leave_are_plotted_as_those_there_are():
    result = digitpad.sweep("naive-bayes", DATA, over={"samples": [50, 1000]}, folds=4)
    assert list(views.plots(result.swept)[0].series[0].x) == [50, 300]


def test_clusters_give_scikit_learns_silhouette():
    result = digitpad.sweep("em", DATA, over={"clusters": [2, 5]}, repeats=1)
    for row in result:
        expected = silhouette_score(X, row.outcomes.each[0].arrays["assignment"])
        assert row.outcomes.mean("silhouette") == pytest.approx(expected, abs=1e-6)
        assert row.outcomes.has("bic") and "BIC is lowest" in result.verdict
    lone = np.minimum(np.arange(400), 2)  # two clusters of one sample
    assert silhouette(DATA.images, lone) == pytest.approx(silhouette_score(X, lone), abs=1e-6)
    assert silhouette(DATA.images, np.zeros(400, int)) == 0


def test_the_elbow_is_at_the_true_number_of_clusters():
    rng = np.random.default_rng(0)
    images = np.repeat(DATA.images[:4], 30, axis=0) * rng.uniform(0.9, 1, (120, 16, 16))
    result = digitpad.sweep("kmeans", images, over={"clusters": range(1, 9)}, repeats=1)
    assert result.best.algorithm.clusters == 4
    assert "elbow at clusters=4; the silhouette is highest at clusters=4" in result.verdict


def test_the_sentence_tells_underfitting_from_overfitting():
    result = digitpad.sweep("svm", DATA, over={"gamma": [0.001, 1, 100]}, folds=3)
    best, under, over = result.verdict.split("; ")
    assert "best at gamma=1," in best and "underfits at gamma=0.001," in under
    assert "overfits at gamma=100," in over


def test_a_run_of_values_is_told_as_a_range():
    verdict = digitpad.sweep("lda", DATA, over={"pca": [1, 2, 3, 20]}, folds=2).verdict
    assert "underfits at pca=1 to 3," in verdict


def test_a_sweep_fills_in_as_it_goes():
    seen = []
    asked = Sweep(make_algorithm("svm"), "kernel", ("linear", "rbf"), "optdigits", 100, folds=2)
    sweep(asked, lambda news: news.partial and seen.append(news.partial))
    assert [each.values for each in seen] == [("linear",), ("linear", "rbf")]
    assert views.plots(seen[0])[0].categories == ["linear"]
    assert seen[1].run(0).algorithm.kernel == "linear"


@pytest.mark.parametrize(
    ("prep", "expected"), [("pca:80,binarise", "pca:9,binarise:130"), ("deskew", "deskew,pca:9")]
)
def test_a_step_is_changed_in_place_or_added(prep, expected):
    assert varied(as_candidate("lda"), "pca", 9, prep).prep == expected


def test_every_suggested_value_is_allowed():
    for name in algorithm_types():
        for over, values in sweepable(make_algorithm(name)).items():
            assert len({varied(as_candidate(name), over, value) for value in values}) > 1


@pytest.mark.parametrize(
    "over", [{"cots": [1]}, {"cost": []}, {"cost": [1, -1]}, {"cost": 1}, {"samples": [0]}, "cost"]
)
def test_a_bad_sweep_is_refused(over):
    with pytest.raises(BadSetting):
        digitpad.sweep("svm", DATA, over=over)
